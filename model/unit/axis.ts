import { clamp, smallestNormal } from '../numbers';
import type { AddressMode, FilterMode } from '../sampler';
import type { AxisFootprint } from './footprint';

/** Beyond this, every float is an even number, and so at the start of a period of wrap or mirror. */
const farthest = 2 ** 25;

/** The fractional bits that the hardware keeps of a normalized coordinate. */
function normalizedBits(size: number): number {
  return size <= 8192 ? 21 : size <= 65536 ? 22 : 23;
}

/** The texel that an index stands for under an address mode, or -1 for the border. */
function addressTexel(index: number, size: number, mode: AddressMode): number {
  if (index >= 0 && index < size) return index;
  if (mode === 'border') return -1;
  if (mode === 'clamp') return index < 0 ? 0 : size - 1;
  const period = mode === 'wrap' ? size : 2 * size;
  const within = index - Math.floor(index / period) * period;
  return within < size ? within : period - 1 - within;
}

/** Turns one coordinate into two texels and the weight between them. */
export class Axis {
  first = 0;
  second = 0;
  /** The second texel's weight, of 256. */
  fraction = 0;
  private coordinate = 0;
  private size = 1;
  private readonly grid: number;

  constructor(
    private readonly mode: AddressMode,
    private readonly normalized: boolean,
    baseSize: number,
  ) {
    this.grid = 2 ** normalizedBits(baseSize);
  }

  resolve(given: number, size: number, filter: FilterMode): void {
    const finite = Math.abs(given) >= smallestNormal ? clamp(given, -farthest, farthest) : 0;
    const texel = this.normalized ? this.scale(finite, size) : finite;
    this.coordinate = this.normalized ? given * size : given;
    this.size = size;
    const fixed = filter === 'point' ? Math.floor(texel) * 256 : Math.floor(texel * 256 - 127.5);
    const index = Math.floor(fixed / 256);
    this.first = addressTexel(index, size, this.mode);
    this.second = filter === 'point' ? this.first : addressTexel(index + 1, size, this.mode);
    this.fraction = this.mode === 'clamp' && this.first === this.second ? 0 : fixed - index * 256;
  }

  describe(): AxisFootprint {
    const { coordinate, size, mode } = this;
    const outOfRange = !(coordinate >= 0 && coordinate < size);
    return { coordinate, size, mode, outOfRange, texels: [this.first, this.second], fraction: this.fraction / 256 };
  }

  private scale(coordinate: number, size: number): number {
    const repeats = this.mode === 'wrap' || this.mode === 'mirror';
    const fixed = Math.floor(coordinate * this.grid) / this.grid;
    return (repeats ? fixed - 2 * Math.floor(fixed / 2) : clamp(fixed, -2, 2)) * size;
  }
}
