// Tiles, statistics and differences of images, none of which needs a whole image in memory.
import { volumeOf } from '../../model/launch';
import type { Difference, PlaneStatistics, Tile, TileRequest, TileValues } from '../../model/trace';
import { type Image, valuesOf } from './images';
import { refuse } from './refusals';

const chunkElements = 2 ** 20;
const bins = 256;

function* chunksOf(image: Image, first: number, count: number): Generator<TileValues> {
  for (let done = 0; done < count; done += chunkElements) {
    yield valuesOf(image, first + done, Math.min(chunkElements, count - done));
  }
}

function planeStart({ size }: Image, z: number): number {
  if (!(Number.isInteger(z) && z >= 0 && z < size[2])) refuse(`There is no slice ${z}; the last is ${size[2] - 1}.`);
  return z * size[0] * size[1];
}

/** Gives the stretch of a row that starts at `x`, reading many rows at a time. Rows must be asked for in order. */
function rowReader(image: Image, z: number, x: number, width: number, bottom: number): (y: number) => TileValues {
  const [pitch] = image.size;
  const start = planeStart(image, z);
  let band: TileValues;
  let [top, end] = [0, 0];
  return (y) => {
    if (y >= end) {
      [top, end] = [y, Math.min(bottom, y + Math.ceil(chunkElements / pitch))];
      band = valuesOf(image, start + y * pitch + x, (end - top - 1) * pitch + width);
    }
    const offset = (y - top) * pitch * image.channels;
    return band.subarray(offset, offset + width * image.channels);
  };
}

export function tileOf(image: Image, request: TileRequest): Tile {
  const { channels, size } = image;
  const step = Math.max(1, Math.floor(request.step));
  const [x, y] = [Math.max(0, Math.floor(request.x)), Math.max(0, Math.floor(request.y))];
  const across = Math.max(0, Math.min(size[0], Math.ceil(request.x + request.width)) - x);
  const down = across && Math.max(0, Math.min(size[1], Math.ceil(request.y + request.height)) - y);
  const [width, height] = [Math.ceil(across / step), Math.ceil(down / step)];
  const tile = { x, y, width, height, step, channels };
  if (step === 1 && across === size[0] && down > 0) {
    return { ...tile, values: valuesOf(image, planeStart(image, request.z) + y * across, across * down) };
  }
  const Values = valuesOf(image, 0, 0).constructor as new (length: number) => TileValues;
  const values = new Values(width * height * channels);
  const rowAt = rowReader(image, request.z, x, across, y + down);
  const keepsMost = request.kind === 'reads';
  for (let row = 0; row < down; row += keepsMost ? 1 : step) {
    const source = rowAt(y + row);
    const start = Math.floor(row / step) * width * channels;
    if (step === 1) values.set(source, start);
    else if (keepsMost) foldMost(source, values.subarray(start, start + width), step);
    else pickEvery(source, values.subarray(start, start + width * channels), step, channels);
  }
  return { ...tile, values };
}

function foldMost(source: TileValues, into: TileValues, step: number): void {
  for (let i = 0, at = 0; i < into.length; i++) {
    for (const end = Math.min(at + step, source.length); at < end; at++)
      if (source[at]! > into[i]!) into[i] = source[at]!;
  }
}

function pickEvery(source: TileValues, into: TileValues, step: number, channels: number): void {
  for (let i = 0; i < into.length; i += channels) {
    for (let channel = 0; channel < channels; channel++) into[i + channel] = source[i * step + channel]!;
  }
}

export function statisticsOf(image: Image, z: number): PlaneStatistics {
  const plane = (): Generator<TileValues> => chunksOf(image, planeStart(image, z), image.size[0] * image.size[1]);
  const { channels } = image;
  const [lows, highs] = [new Float64Array(channels).fill(Infinity), new Float64Array(channels).fill(-Infinity)];
  let [nan, infinite, zeros] = [0, 0, 0];
  for (const values of plane()) {
    for (let i = 0, channel = 0; i < values.length; i++, channel = channel + 1 < channels ? channel + 1 : 0) {
      const value = values[i]!;
      if (value === 0) zeros++;
      if (Number.isFinite(value)) {
        if (value < lows[channel]!) lows[channel] = value;
        if (value > highs[channel]!) highs[channel] = value;
      } else if (Number.isNaN(value)) nan++;
      else infinite++;
    }
  }
  let [min, max] = [lows.reduce((a, b) => Math.min(a, b)), highs.reduce((a, b) => Math.max(a, b))];
  if (min > max) min = max = 0;
  const channelRanges = Array.from(lows, (low, channel) => [low, highs[channel]!] as const);
  const histogram = new Float64Array(bins);
  const scale = max > min ? bins / (max - min) : 0;
  for (const values of plane()) {
    for (let i = 0; i < values.length; i++) {
      if (Number.isFinite(values[i])) histogram[Math.min(bins - 1, ((values[i]! - min) * scale) | 0)]!++;
    }
  }
  return { min, max, channelRanges, nan, infinite, zeros, histogram: [...histogram] };
}

function checkAlike(earlier: Image, later: Image): void {
  const [before, after] = [earlier, later].map(({ size, channels }) => `${size.join(' × ')} with ${channels} channels`);
  if (before !== after) refuse(`The two runs cannot be compared value by value: one is ${before}, the other ${after}.`);
}

export function differenceOf(earlier: Image, later: Image): Difference {
  checkAlike(earlier, later);
  const elements = volumeOf(later.size);
  const earlierChunks = chunksOf(earlier, 0, elements);
  let [differing, maxAbsolute] = [0, 0];
  for (const after of chunksOf(later, 0, elements)) {
    const before = earlierChunks.next().value as TileValues;
    for (let i = 0; i < after.length; i++) {
      if (Object.is(before[i], after[i])) continue;
      differing++;
      maxAbsolute = Math.max(maxAbsolute, Math.abs(after[i]! - before[i]!) || 0);
    }
  }
  return { compared: elements * later.channels, differing, maxAbsolute };
}

export function differenceTileOf(earlier: Image, later: Image, request: TileRequest): Tile {
  checkAlike(earlier, later);
  const before = tileOf(earlier, request).values;
  const after = tileOf(later, request);
  const values = new Float32Array(before.length);
  for (let i = 0; i < values.length; i++) {
    if (!Object.is(before[i], after.values[i])) values[i] = after.values[i]! - before[i]!;
  }
  return { ...after, values };
}
