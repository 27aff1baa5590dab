// The level of detail that a pair of gradients asks for. The hardware works in floats of ten significant bits,
// and estimates each length with shifts and additions.
import { bitsToFloat, clamp, floatToBits } from '../numbers';
import type { TextureDescription } from '../texture';

/** Levels of detail are counted in 256ths. */
export const levelSteps = 256;

/** log2 of 1 + index / 256. The hardware's table is this close to a formula. */
const logarithms = Int32Array.from({ length: 256 }, (_, index) => {
  const correction = index === 0 || index === 255 ? -1 : index >= 112 && index <= 114 ? 1 : 0;
  return Math.round(Math.log2(1 + (index + 0.4) / 256) * levelSteps + 0.06) + correction;
});

function log2(value: number): number {
  const bits = floatToBits(value);
  return ((bits >>> 23) - 127) * levelSteps + logarithms[(bits >> 15) & 255]!;
}

function narrow(value: number): number {
  return bitsToFloat(floatToBits(value) & ~0x3fff);
}

/** The value of the last of a narrow float's ten bits. */
function lastPlace(value: number): number {
  return bitsToFloat(floatToBits(value) & 0x7f800000) / 512;
}

function toTexels(gradient: number, size: number): number {
  const magnitude = narrow(Math.min(Math.abs(gradient) || 0, 2 ** 64));
  return Math.sign(gradient || 0) * narrow(magnitude * size + 448 * lastPlace(magnitude) * lastPlace(size));
}

function elevenSixteenths(magnitude: number): number {
  const unit = lastPlace(magnitude);
  return unit && (Math.floor(((magnitude / unit) * 11 + 4) / 8) * unit) / 2;
}

function length(x: number, y: number, z: number): number {
  const longest = Math.max(x, y, z);
  const shortest = Math.min(x, y, z);
  const middle = elevenSixteenths(Math.max(Math.min(x, y), Math.min(Math.max(x, y), z))) / 2;
  const unit = lastPlace(Math.max(middle, shortest / 4));
  const rest = unit && narrow((Math.floor(middle / unit) + Math.floor(shortest / 4 / unit)) * unit);
  return narrow(longest + rest);
}

/** The pixel's footprint is measured along its two sides and its two diagonals: so much of each gradient. */
const directions = [
  [1, 0],
  [0, 1],
  [11 / 16, 11 / 16],
  [11 / 16, -11 / 16],
] as const;

export class Gradients {
  /** The level of detail, in 256ths. */
  level = 0;
  /** log2 of the footprint's length over its width, in 256ths, as far as the sampler allows. */
  anisotropy = 0;
  /** The footprint's long axis, in the units of the gradients. */
  readonly majorAxis = new Float64Array(3);
  private readonly texels = new Float64Array(4 * 3);
  private readonly lengths = new Int32Array(4);
  /** 0 on an axis that has no gradient. */
  private readonly size: readonly number[];
  private readonly maxAnisotropy: number;

  constructor({ shape, size, sampler }: TextureDescription) {
    this.size = [size[0], shape.startsWith('1D') ? 0 : size[1], shape === '3D' ? size[2] : 0];
    this.maxAnisotropy = log2(clamp(sampler.maxAnisotropy & ~1, 1, 16));
  }

  measure(dPdx: readonly number[], dPdy: readonly number[]): void {
    const { texels, lengths, size } = this;
    for (let axis = 0; axis < 3; axis++) {
      const first = toTexels(dPdx[axis]!, size[axis]!);
      const second = toTexels(dPdy[axis]!, size[axis]!);
      texels[axis] = Math.abs(first);
      texels[3 + axis] = Math.abs(second);
      texels[6 + axis] = narrow(elevenSixteenths(narrow(Math.abs(first + second))));
      texels[9 + axis] = narrow(elevenSixteenths(narrow(Math.abs(first - second))));
    }
    let longest = 0;
    for (let index = 0; index < 4; index++) {
      lengths[index] = log2(length(texels[index * 3]!, texels[index * 3 + 1]!, texels[index * 3 + 2]!));
      if (lengths[index]! > lengths[longest]!) longest = index;
    }
    this.anisotropy = Math.min(lengths[longest]! - lengths[longest ^ 1]!, this.maxAnisotropy);
    this.level = lengths[longest]! - this.anisotropy;
    const [ofFirst, ofSecond] = directions[longest]!;
    for (let axis = 0; axis < 3; axis++) {
      this.majorAxis[axis] = size[axis] === 0 ? 0 : ofFirst * dPdx[axis]! + ofSecond * dPdy[axis]!;
    }
  }
}
