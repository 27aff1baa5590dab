import { clamp } from '../numbers';
import type { FilterMode, Sampler } from '../sampler';
import type { Gradients } from './gradients';
import type { LevelFilter } from './level-filter';
import type { MipLevel } from './mip-level';
import { levelSteps, reciprocalOfLog } from './narrow-float';
import { fullWeight } from './taps';

/** The trilinear optimization: with anisotropy, the blend between levels is steeper, and often reads only one. */
const blendRamps = [
  { anisotropy: 8, slope: 2, flatPart: 128 },
  { anisotropy: 4, slope: 1.75, flatPart: 94.5 },
  { anisotropy: 2, slope: 1.5, flatPart: 63 },
  { anisotropy: -Infinity, slope: 1, flatPart: 0 },
];

/** Levels of detail lose their finer bits, towards zero. */
export function toLevelSteps(level: number): number {
  return Math.trunc(clamp(level, -1024, 1024) * levelSteps) || 0;
}

/** Chooses the mip levels of a fetch, and spreads anisotropic probes over them. */
export class MipFilter {
  readonly bias: number;
  /** The level of detail chosen last, in 256ths. */
  private level = 0;
  private readonly lowest: number;
  private readonly highest: number;
  private readonly mode: FilterMode;
  private readonly blendsLevels: boolean;
  private readonly slope: number;
  private readonly flatPart: number;

  constructor(
    sampler: Sampler,
    private readonly levels: readonly MipLevel[],
    private readonly filter: LevelFilter,
  ) {
    const last = (levels.length - 1) * levelSteps;
    this.bias = toLevelSteps(sampler.mipBias);
    this.lowest = clamp(toLevelSteps(sampler.minLevel), 0, last);
    this.highest = Math.min(toLevelSteps(sampler.maxLevel), last);
    this.mode = sampler.filter;
    this.blendsLevels = sampler.mipFilter === 'linear';
    const optimizedFor = this.blendsLevels && !sampler.disableTrilinearOptimization ? sampler.maxAnisotropy : 0;
    ({ slope: this.slope, flatPart: this.flatPart } = blendRamps.find(({ anisotropy }) => anisotropy <= optimizedFor)!);
  }

  get levelOfDetail(): number {
    return this.level / levelSteps;
  }

  /** Samples the filter's point at a level of detail, given in 256ths. */
  sample(level: number): void {
    this.choose(level);
    const finer = this.level >> 8;
    const fraction = this.level & 255;
    this.filter.sample(this.levels[finer]!, this.mode, fullWeight - fraction, 1);
    if (fraction > 0) this.filter.sample(this.levels[finer + 1]!, this.mode, fraction, 1);
  }

  /** Probes in pairs along the footprint's length, a texel apart and outwards, until all the weight is spent. */
  sampleFootprint({ major, anisotropy, direction }: Gradients): void {
    // A footprint under a texel wide needs fewer probes.
    const ratio = clamp(major, 0, anisotropy);
    if (ratio === 0) return this.sample(major + this.bias);
    this.choose(major + this.bias - ratio);
    // Each probe weighs `weight` 256ths of `share`. Below a ratio of 2 there are two, which move apart instead.
    const octave = Math.max(1, ratio >> 8);
    const reciprocal = reciprocalOfLog(ratio & 255);
    const weight = ratio < levelSteps ? fullWeight : octave < 3 ? reciprocal : reciprocal & ~1;
    for (let pair = 0, left = (fullWeight / 2) << octave; left > 0; pair++, left -= weight) {
      const distance = ratio < levelSteps ? 1 - (reciprocal & ~1) / 256 : pair + 0.5;
      for (let side = -1; side <= 1; side += 2) {
        this.filter.shift(direction, side * distance);
        this.probe(Math.min(weight, left), 1 / (1 << octave));
      }
    }
    this.filter.shift(direction, 0);
  }

  /** Leaves the filter's axes as they stand for the fetch's own point, in the finer level. */
  resolveFinerLevel(): void {
    this.filter.resolve(this.levels[this.level >> 8]!, this.mode);
  }

  private choose(wanted: number): void {
    const steepened = Math.floor(this.slope * (wanted & 255) - this.flatPart);
    const level = clamp((wanted & ~255) + clamp(steepened, 0, levelSteps), this.lowest, this.highest);
    this.level = this.blendsLevels ? level : (level + 128) & ~255;
  }

  /** One anisotropic probe. Here the levels' shares scale the weights, rather than split them. */
  private probe(weight: number, share: number): void {
    const finer = this.level >> 8;
    const fraction = (this.level & 255) / levelSteps;
    this.filter.sample(this.levels[finer]!, this.mode, weight, share * (1 - fraction));
    if (fraction > 0) this.filter.sample(this.levels[finer + 1]!, this.mode, weight, share * fraction);
  }
}
