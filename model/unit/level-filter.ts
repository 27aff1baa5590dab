import { cubeFaces, isCubemap } from '../layout';
import { effectiveAddress, type FilterMode } from '../sampler';
import type { TextureDescription } from '../texture';
import { Axis } from './axis';
import { CubeProjection } from './cube';
import type { MipLevel } from './mip-level';
import { fullWeight, type Taps } from './taps';

/** `fraction` 256ths of `weight`. Every weight is split like this, one axis at a time, so they add up exactly. */
function part(weight: number, fraction: number): number {
  return (weight * fraction + 128) >> 8;
}

/** Finds the texels and weights of a fetch within one mip level. */
export class LevelFilter {
  readonly axes: readonly [Axis, Axis, Axis];
  /** The layer or face to sample. */
  slice = 0;
  private readonly isVolume: boolean;
  private readonly crossesEdges: boolean;
  private readonly neighbour = new CubeProjection();
  private readonly weights = new Int32Array(4);

  constructor(
    { shape, sampler, resource }: TextureDescription,
    private readonly taps: Taps,
  ) {
    const normalized = sampler.normalizedCoords || isCubemap(shape);
    this.isVolume = shape === '3D';
    const seamless = isCubemap(shape) && sampler.seamlessCubemap;
    this.crossesEdges = seamless && sampler.filter === 'linear';
    const axis = (index: 0 | 1 | 2): Axis => {
      // A layered 1D texture has no second axis. A plain one does, and is read at y = 0.
      const asked = shape === '1DLayered' && index > 0 ? 'clamp' : sampler.address[index];
      const mode = seamless ? (this.crossesEdges ? 'border' : 'clamp') : effectiveAddress(asked, normalized);
      // A mipmapped array takes normalized coordinates whatever the sampler says, yet wraps only if it says so.
      return new Axis(mode, normalized || resource === 'mipmapped', this.crossesEdges);
    };
    this.axes = [axis(0), axis(1), axis(2)];
  }

  /** Moves the point by so many texels of whichever level is sampled. */
  shift(direction: Float64Array, texels: number): void {
    for (let axis = 0; axis < 2; axis++) this.axes[axis]!.shift = Math.round(direction[axis]! * texels * 256);
  }

  resolve(level: MipLevel, filter: FilterMode): void {
    this.axes[0].resolve(level.width, level.grid, filter);
    this.axes[1].resolve(level.height, level.grid, filter);
    if (this.isVolume) this.axes[2].resolve(level.depth, level.grid, filter);
  }

  /** Adds the taps that carry `weight` of the fetch. */
  sample(level: MipLevel, filter: FilterMode, weight: number, share: number): void {
    this.resolve(level, filter);
    if (!this.isVolume) return this.addQuad(level, this.slice, weight, share);
    const z = this.axes[2];
    const near = part(weight, fullWeight - z.fraction);
    this.addQuad(level, z.first, near, share);
    if (z.fraction > 0) this.addQuad(level, z.second, weight - near, share);
  }

  /** Adds the four texels of a gather, in the order of its result. */
  gather(level: MipLevel): void {
    this.resolve(level, 'linear');
    const x = this.axes[0];
    const y = this.axes[1];
    this.taps.add(level, x.first, y.second, this.slice, fullWeight);
    this.taps.add(level, x.second, y.second, this.slice, fullWeight);
    this.taps.add(level, x.second, y.first, this.slice, fullWeight);
    this.taps.add(level, x.first, y.first, this.slice, fullWeight);
    this.taps.endQuad(1);
  }

  private addQuad(level: MipLevel, z: number, weight: number, share: number): void {
    const { taps, weights } = this;
    const x = this.axes[0];
    const y = this.axes[1];
    const right = part(weight, x.fraction);
    weights[0] = part(weight - right, fullWeight - y.fraction);
    weights[2] = weight - right - weights[0];
    weights[3] = part(right, y.fraction);
    weights[1] = right - weights[3];
    if (this.crossesEdges && (x.first | x.second | y.first | y.second) < 0) {
      this.addAcrossEdges(level);
    } else {
      taps.add(level, x.first, y.first, z, weights[0]);
      // A texel whose weight only rounds to 0 is still read, and can make the result NaN.
      if (x.fraction > 0) taps.add(level, x.second, y.first, z, weights[1]);
      if (y.fraction > 0) taps.add(level, x.first, y.second, z, weights[2]);
      if (x.fraction > 0 && y.fraction > 0) taps.add(level, x.second, y.second, z, weights[3]);
    }
    taps.endQuad(share);
  }

  /** Texels over an edge come from the next face. None lies over a corner: the other three share its weight. */
  private addAcrossEdges(level: MipLevel): void {
    const { weights, neighbour } = this;
    const [x, y] = this.axes;
    const size = level.width;
    if ((x.first | x.second) < 0 && (y.first | y.second) < 0) {
      const corner = Number(x.second < 0) + 2 * Number(y.second < 0);
      const third = Math.round(weights[corner]! / 3);
      weights[corner ^ 1]! += third;
      weights[corner ^ 2]! += third;
      weights[corner ^ 3]! += weights[corner]! - 2 * third;
      weights[corner] = 0;
    }
    const face = this.slice % cubeFaces;
    for (let tap = 0; tap < 4; tap++) {
      if (weights[tap] === 0) continue;
      neighbour.projectTexel(face, x.first + (tap & 1), y.first + (tap >> 1), size);
      const z = this.slice - face + neighbour.face;
      this.taps.add(level, Math.floor(neighbour.u * size), Math.floor(neighbour.v * size), z, weights[tap]!);
    }
  }
}
