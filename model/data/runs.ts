// Texels move between patterns, files and formats as runs: stretches of one row, with a number for each channel.
import { encodeBlock } from '../blocks/encode';
import { blockBytes, blockSide, type BlockType } from '../format';
import { levelSize } from '../layout';
import { zeroSampler } from '../sampler';
import { TextureUnit } from '../unit/texture-unit';
import { channelCount, dataBytes, type DataLayout, isCompressed } from './data-layout';
import { integerRange, isInteger, Scalars } from './scalars';

/** Fills `values` with the texels from (x, y, z) rightwards. */
export type RunSource = (x: number, y: number, z: number, values: Float64Array) => void;

const longestRun = 4096;

/** The stored value that stands for full brightness. Wide integers count in bytes' steps. */
export function whiteOf({ format: { type } }: DataLayout): number {
  if (isCompressed(type) || !isInteger(type)) return 1;
  const highest = integerRange(type)[1];
  return highest > 0xffff ? 0xff : highest;
}

export function readRuns(layout: DataLayout, level: number, bytes: Uint8Array): RunSource {
  const { type, channels } = layout.format;
  const size = levelSize(layout, level);
  if (!isCompressed(type)) {
    const scalars = new Scalars(type, bytes);
    return (x, y, z, values) => scalars.read(((z * size[1] + y) * size[0] + x) * channels, values);
  }
  const format = { type, channels: 4 } as const;
  const unit = new TextureUnit({
    resource: 'array',
    shape: layout.shape,
    format,
    size,
    levels: 1,
    blockView: false,
    sampler: zeroSampler,
    data: [bytes],
  });
  return (x, y, z, values) => values.set(unit.tile(0, z, { x, y, width: values.length / 4, height: 1 }));
}

/** One level of `layout`, made from `source`. */
export function storeRuns(layout: DataLayout, level: number, source: RunSource): Uint8Array {
  const { type, channels } = layout.format;
  if (isCompressed(type)) return storeBlocks(layout, type, level, source);
  const [width, height, depth] = levelSize(layout, level);
  const bytes = new Uint8Array(dataBytes(layout, level));
  const scalars = new Scalars(type, bytes);
  const whole = new Float64Array(Math.min(width, longestRun) * channels);
  for (let row = 0; row < height * depth; row++) {
    for (let x = 0; x < width; x += longestRun) {
      const values = whole.subarray(0, (width - x) * channels);
      source(x, row % height, Math.floor(row / height), values);
      scalars.write((row * width + x) * channels, values);
    }
  }
  return bytes;
}

function storeBlocks(layout: DataLayout, type: BlockType, level: number, source: RunSource): Uint8Array {
  const [width, height, depth] = levelSize(layout, level);
  const bytes = new Uint8Array(dataBytes(layout, level));
  const rows = Array.from({ length: blockSide }, () => new Float64Array(width * 4));
  const texels = Array.from({ length: blockSide ** 2 }, () => [0, 0, 0, 0]);
  let offset = 0;
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y += blockSide) {
      // A block that overhangs the level repeats its last row and column.
      rows.forEach((row, down) => source(0, Math.min(y + down, height - 1), z, row));
      for (let x = 0; x < width; x += blockSide) {
        texels.forEach((texel, index) => {
          const first = Math.min(x + (index & 3), width - 1) * 4;
          for (let channel = 0; channel < 4; channel++) texel[channel] = rows[index >> 2]![first + channel]!;
        });
        encodeBlock(type, texels, bytes.subarray(offset, (offset += blockBytes(type))));
      }
    }
  }
  return bytes;
}

/** The next mip level after `level`, whose bytes are given: each texel is the mean of those that it covers. */
export function halveLevel(layout: DataLayout, level: number, bytes: Uint8Array): Uint8Array {
  const finer = readRuns(layout, level, bytes);
  const from = levelSize(layout, level);
  const [across = 1, down = 1, deep = 1] = levelSize(layout, level + 1).map((size, axis) =>
    size < from[axis]! ? 2 : 1,
  );
  const channels = channelCount(layout);
  return storeRuns(layout, level + 1, (x, y, z, values) => {
    const run = new Float64Array(values.length * across);
    values.fill(0);
    for (let row = 0; row < down * deep; row++) {
      finer(x * across, y * down + (row % down), z * deep + Math.floor(row / down), run);
      for (let at = 0; at < run.length; at++) {
        values[Math.floor(at / (channels * across)) * channels + (at % channels)]! += run[at]! / (across * down * deep);
      }
    }
  });
}
