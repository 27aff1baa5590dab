import { bitsOf, type PlainType } from '../format';
import { levelBytes, levelSize } from '../layout';
import type { Texture } from '../texture';

export type Lanes = Uint8Array | Uint16Array | Uint32Array;

export function lanesOf(bytes: Uint8Array, type: PlainType): Lanes {
  const bits = bitsOf(type);
  if (bits === 8) return bytes;
  // A typed array must start on a multiple of its element size.
  const { buffer, byteOffset, length } = bytes.byteOffset % (bits / 8) === 0 ? bytes : new Uint8Array(bytes);
  const view = bits === 16 ? Uint16Array : Uint32Array;
  return new view(buffer as ArrayBuffer, byteOffset, Math.floor(length / (bits / 8)));
}

/** One level's texels as unsigned lanes, a lane for each channel. */
export class MipLevel {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly channels: number;
  readonly lanes: Lanes;

  constructor(texture: Texture, level: number) {
    [this.width, this.height, this.depth] = levelSize(texture, level);
    this.channels = texture.format.channels;
    const bytes = texture.data[level];
    const needed = levelBytes(texture, level);
    if (!bytes || bytes.length < needed) {
      throw new RangeError(`Mip level ${level} needs ${needed} bytes, but has ${bytes?.length ?? 0}.`);
    }
    this.lanes = lanesOf(bytes, texture.format.type as PlainType);
  }

  /** The index of a texel's first lane. */
  locate(x: number, y: number, z: number): number {
    return ((z * this.height + y) * this.width + x) * this.channels;
  }
}
