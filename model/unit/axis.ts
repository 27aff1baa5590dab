import { clamp, smallestNormal } from '../numbers';
import type { AddressMode, FilterMode } from '../sampler';
import type { AxisFootprint } from './footprint';

/** Past the end of the longest texture, and at the start of a period of wrap or mirror, like every float so large. */
const farthest = 2 ** 30;

/** The texel that an index stands for under an address mode, or -1 for the border. */
function addressTexel(index: number, size: number, mode: AddressMode): number {
  if (index >= 0 && index < size) return index;
  if (mode === 'border') return -1;
  if (mode === 'clamp') return index < 0 ? 0 : size - 1;
  const period = mode === 'wrap' ? size : 2 * size;
  const within = (index - Math.floor(index / period) * period) | 0;
  return within < size ? within : period - 1 - within;
}

/** Turns one coordinate into two texels and the weight between them. */
export class Axis {
  /** The coordinate to resolve. A field, since passing a float to a method allocates. */
  given = 0;
  first = 0;
  second = 0;
  /** The second texel's weight, of 256. */
  fraction = 0;
  /** How far an anisotropic probe lies from the fetch's point, in 256ths of a texel. */
  shift = 0;
  private size = 1;

  constructor(
    private readonly mode: AddressMode,
    private readonly normalized: boolean,
    /** No probe leaves the texture, though a filter may reach over its edge. */
    private readonly confined = false,
  ) {}

  /** A normalized coordinate is first cut to a multiple of 1 / `grid`. */
  resolve(size: number, grid: number, filter: FilterMode): void {
    const { given } = this;
    const finite = Math.abs(given) >= smallestNormal ? clamp(given, -farthest, farthest) : 0;
    const texel = this.normalized ? this.scale(finite, size, grid) : finite;
    this.size = size;
    let fixed =
      filter === 'point' ? Math.floor(texel + this.shift / 256) * 256 : Math.floor(texel * 256 - 127.5) + this.shift;
    if (this.confined) fixed = clamp(fixed, -128, size * 256 - 128);
    const index = Math.floor(fixed / 256) | 0;
    this.first = addressTexel(index, size, this.mode);
    this.second = filter === 'point' ? this.first : addressTexel(index + 1, size, this.mode);
    this.fraction = this.first === this.second && this.mode === 'clamp' ? 0 : fixed & 255;
  }

  describe(): AxisFootprint {
    const { size, mode } = this;
    const coordinate = this.normalized ? this.given * size : this.given;
    const outOfRange = !(coordinate >= 0 && coordinate < size);
    return { coordinate, size, mode, outOfRange, texels: [this.first, this.second], fraction: this.fraction / 256 };
  }

  private scale(coordinate: number, size: number, grid: number): number {
    const repeats = this.mode === 'wrap' || this.mode === 'mirror';
    const fixed = Math.floor(coordinate * grid) / grid;
    return (repeats ? fixed - 2 * Math.floor(fixed / 2) : clamp(fixed, -2, 2)) * size;
  }
}
