import { clamp } from '../numbers';
import type { TextureDescription } from '../texture';
import { add, elevenSixteenths, length, log2, multiply, narrow } from './narrow-float';

/** The ratios that the hardware supports, each with its log2 in 256ths, which it keeps to four fractional bits. */
const anisotropyLimits = [16, 12, 10, 8, 6, 4, 2, 1].map((ratio) => ({ ratio, log: log2(ratio) & ~15 }));

const largestGradient = 2 ** 40;

/** Measures the footprint that a pair of gradients spans. Logarithms are in 256ths. */
export class Gradients {
  /** log2 of the footprint's length in texels. */
  major = 0;
  /** log2 of its length over its width, as far as the sampler allows. */
  anisotropy = 0;
  /** A unit vector along its length, where it is anisotropic. */
  readonly direction = new Float64Array(2);
  /** The footprint's two sides and two diagonals, in texels. */
  private readonly spans = new Float64Array(4 * 3);
  /** 0 on an axis that has no gradient. */
  private readonly size: readonly number[];
  private readonly anisotropyLimit: number;

  constructor({ shape, size, sampler }: TextureDescription) {
    this.size = [size[0], shape.startsWith('1D') ? 0 : size[1], shape === '3D' ? size[2] : 0].map(narrow);
    const asked = shape === '3D' ? 1 : sampler.maxAnisotropy;
    this.anisotropyLimit = anisotropyLimits.find(({ ratio }) => ratio <= asked)?.log ?? 0;
  }

  measure(dPdx: readonly number[], dPdy: readonly number[]): void {
    const { spans } = this;
    for (let axis = 0; axis < 3; axis++) {
      const first = this.toTexels(dPdx[axis]!, axis);
      const second = this.toTexels(dPdy[axis]!, axis);
      spans[axis] = first;
      spans[3 + axis] = second;
      spans[6 + axis] = narrow(elevenSixteenths(add(first, second, 1)));
      spans[9 + axis] = narrow(elevenSixteenths(add(first, -second, 1)));
    }
    let longest = 0;
    let longestAt = 0;
    for (let at = 0; at < spans.length; at += 3) {
      const candidate = length(spans[at]!, spans[at + 1]!, spans[at + 2]!);
      if (candidate > longest) longestAt = at;
      longest = Math.max(longest, candidate);
    }
    this.major = log2(longest);
    this.anisotropy = this.anisotropyLimit && clamp(2 * this.major - log2(this.area()), 0, this.anisotropyLimit);
    if (this.anisotropy > 0) this.pointAlong(spans[longestAt]!, spans[longestAt + 1]!);
  }

  /** The hardware looks the direction up in a coarse table. This comes within 3/64 of it. */
  private pointAlong(x: number, y: number): void {
    const scale = 64 / Math.sqrt(x * x + y * y);
    this.direction[0] = Math.round(x * scale) / 64;
    this.direction[1] = Math.round(y * scale) / 64;
  }

  private toTexels(gradient: number, axis: number): number {
    return multiply(narrow(clamp(gradient, -largestGradient, largestGradient) || 0), this.size[axis]!);
  }

  private area(): number {
    const { spans } = this;
    return add(multiply(spans[0]!, spans[4]!), -multiply(spans[1]!, spans[3]!), 1);
  }
}
