import { decodeBlock, decodedFormat } from '../blocks/decode';
import { bitsOf, blockBytes, blockSide, type BlockType, isBlockType } from '../format';
import { type Layout, levelBytes, levelElements, levelSize } from '../layout';
import { type Lanes, lanesOf } from '../numbers';

/** One level's texels as lanes, a lane for each channel. */
export class MipLevel {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly channels: number;
  readonly lanes: Lanes;
  /** The steps from 0 to 1 of a normalized coordinate: the hardware keeps more bits for larger levels. */
  readonly grid: number;

  constructor(
    layout: Layout,
    readonly index: number,
    texels: Uint8Array,
  ) {
    const { type, channels } = decodedFormat(layout.format);
    // As small integers, which keeps the arithmetic of every fetch out of floating point.
    const [width, height, depth] = levelSize(layout, index);
    this.width = width | 0;
    this.height = height | 0;
    this.depth = depth | 0;
    const longest = Math.max(this.width, this.height, layout.shape === '3D' ? this.depth : 1);
    this.grid = 2 ** (longest <= 8192 ? 21 : longest <= 65536 ? 22 : 23);
    this.channels = channels;
    this.lanes = lanesOf(texels, type);
  }

  /** The index of a texel's first lane. */
  locate(x: number, y: number, z: number): number {
    return ((z * this.height + y) * this.width + x) * this.channels;
  }
}

const blockTexels = new Int32Array(blockSide * blockSide * 4);

/** Decodes each block when it is first read, so that a few fetches of a large texture stay cheap. */
class CompressedLevel extends MipLevel {
  private readonly across: number;
  private readonly down: number;
  private readonly isDecoded: Uint8Array;

  constructor(
    layout: Layout,
    index: number,
    private readonly type: BlockType,
    private readonly blocks: Uint8Array,
  ) {
    const [across, down, depth] = levelElements(layout, index);
    const decoded = decodedFormat(layout.format);
    const texelBytes = (decoded.channels * bitsOf(decoded.type)) / 8;
    super(layout, index, new Uint8Array(across * down * depth * blockSide ** 2 * texelBytes));
    this.across = across;
    this.down = down;
    this.isDecoded = new Uint8Array(across * down * depth);
  }

  override locate(x: number, y: number, z: number): number {
    const block = (z * this.down + (y >> 2)) * this.across + (x >> 2);
    if (this.isDecoded[block] === 0) this.decode(block);
    return (block * 16 + (y & 3) * blockSide + (x & 3)) * this.channels;
  }

  private decode(block: number): void {
    const { channels, lanes } = this;
    const size = blockBytes(this.type);
    decodeBlock(this.type, this.blocks.subarray(block * size, (block + 1) * size), blockTexels);
    for (let texel = 0; texel < 16; texel++) {
      for (let channel = 0; channel < channels; channel++) {
        lanes[(block * 16 + texel) * channels + channel] = blockTexels[texel * 4 + channel]!;
      }
    }
    this.isDecoded[block] = 1;
  }
}

export function mipLevel(layout: Layout, index: number, bytes: Uint8Array = new Uint8Array()): MipLevel {
  const needed = levelBytes(layout, index);
  if (bytes.length < needed) throw new RangeError(`Mip level ${index} needs ${needed} bytes, but has ${bytes.length}.`);
  const { type } = layout.format;
  return isBlockType(type) ? new CompressedLevel(layout, index, type, bytes) : new MipLevel(layout, index, bytes);
}
