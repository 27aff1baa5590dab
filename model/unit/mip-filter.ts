import { clamp } from '../numbers';
import type { FilterMode, Sampler } from '../sampler';
import { type Gradients, levelSteps } from './gradients';
import type { LevelFilter } from './level-filter';
import type { MipLevel } from './mip-level';
import { fullWeight } from './taps';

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
  private readonly shortensBlend: boolean;
  private readonly centre = new Float64Array(3);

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
    this.shortensBlend = sampler.maxAnisotropy > 1 && !sampler.disableTrilinearOptimization;
  }

  get levelOfDetail(): number {
    return this.level / levelSteps;
  }

  /** `wanted` is in 256ths. */
  choose(wanted: number): void {
    const level = clamp(wanted, this.lowest, this.highest);
    if (!this.blendsLevels) this.level = (level + 128) & ~255;
    else if (!this.shortensBlend) this.level = level;
    // The trilinear optimization reads a single level wherever the other would count for little.
    else this.level = (level & ~255) + clamp(Math.floor(1.75 * (level & 255) - 94.5), 0, levelSteps);
  }

  /** Samples the filter's point. */
  probe(share: number): void {
    const finer = this.level >> 8;
    const fraction = this.level & 255;
    this.filter.sample(this.levels[finer]!, this.mode, fullWeight - fraction, share);
    if (fraction > 0) this.filter.sample(this.levels[finer + 1]!, this.mode, fraction, share);
  }

  /** Probes in pairs along the footprint's long axis, outwards, until all the weight is spent. */
  probeAlong({ majorAxis, anisotropy }: Gradients): void {
    const { point } = this.filter;
    const spacing = Math.round(2 ** (8 - (anisotropy & 255) / levelSteps)) / 2 ** (8 + (anisotropy >> 8));
    const share = Math.min(0.5, Math.floor(spacing * 1024) / 1024);
    this.centre.set(point);
    for (let pair = 0; pair * share < 0.5; pair++) {
      const offset = spacing * (anisotropy <= levelSteps ? 1 - spacing : pair + 0.5);
      for (let side = -1; side <= 1; side += 2) {
        for (let axis = 0; axis < 3; axis++) point[axis] = this.centre[axis]! + side * offset * majorAxis[axis]!;
        this.probe(Math.min(share, 0.5 - pair * share));
      }
    }
    point.set(this.centre);
  }

  /** Leaves the filter's axes as they stand for the fetch's own point, in the finer level. */
  resolveFinerLevel(): void {
    this.filter.resolve(this.levels[this.level >> 8]!, this.mode);
  }
}
