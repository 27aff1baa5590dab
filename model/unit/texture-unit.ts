import type { FetchFunction } from '../fetch-functions';
import { cubeFaces, familyOf, isCubemap } from '../layout';
import type { Shape, Texture } from '../texture';
import { Axis } from './axis';
import { CubeProjection } from './cube';
import type { FetchArguments } from './fetch-arguments';
import type { AxisFootprint, Footprint, ResultType, Tap } from './footprint';
import { Gradients } from './gradients';
import { LevelFilter } from './level-filter';
import { MipFilter, toLevelSteps } from './mip-filter';
import { fullWeight, Taps } from './taps';
import { TexelStore } from './texel-store';

export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** What the GPU's texture unit returns for one texture object. */
export class TextureUnit {
  readonly resultType: ResultType;
  private readonly result = new Uint32Array(4);
  private readonly store: TexelStore;
  private readonly taps: Taps;
  private readonly filter: LevelFilter;
  private readonly mips: MipFilter;
  private readonly gradients: Gradients;
  private readonly cube: CubeProjection | undefined;
  private readonly faceStepX = [0, 0, 0];
  private readonly faceStepY = [0, 0, 0];
  /** The axis of `tex1Dfetch`, which heeds no sampler state. */
  private readonly index = new Axis('border', false);
  private readonly family: Shape | undefined;
  private readonly lastLayer: number;
  private readonly blends: boolean;

  constructor(readonly texture: Texture) {
    const { sampler, shape, size, resource } = texture;
    this.store = new TexelStore(texture);
    this.resultType = this.store.resultType;
    this.taps = new Taps(Uint32Array.from(this.store.channels, (channel, at) => channel.border(sampler.border[at]!)));
    this.filter = new LevelFilter(texture, this.taps);
    this.mips = new MipFilter(sampler, this.store.levels, this.filter);
    this.gradients = new Gradients(texture);
    this.cube = isCubemap(shape) ? new CubeProjection() : undefined;
    this.family = resource === 'linear' ? undefined : familyOf(shape);
    this.lastLayer = size[2] / (this.cube ? cubeFaces : 1) - 1;
    this.blends =
      sampler.filter === 'linear' ||
      (sampler.mipFilter === 'linear' && resource === 'mipmapped') ||
      sampler.maxAnisotropy > 1;
  }

  /** The four 32-bit registers that the fetch fills. The next fetch overwrites them. */
  fetch(fetch: FetchFunction, at: FetchArguments): Uint32Array {
    this.taps.clear();
    if (!this.fits(fetch)) return this.result.fill(0);
    if (fetch.variant === 'index') return this.fetchIndex(at.x | 0);
    this.aim(fetch, at);
    if (fetch.variant === 'gather') return this.gather(at.component & 3);
    if (fetch.variant === 'grad') this.sampleGradients(at);
    // Without a level or gradients, even the bias is ignored.
    else this.mips.sample(fetch.variant === 'lod' ? toLevelSteps(at.level) + this.mips.bias : 0);
    return this.blends ? this.blendTaps() : this.readFirstTap();
  }

  /** The same fetch, with the texels and weights that made it. */
  explain(fetch: FetchFunction, at: FetchArguments): Footprint {
    const bits = [...this.fetch(fetch, at)];
    const value = bits.map((word) => this.store.number(word));
    const taps = this.describeTaps().filter(({ weight }) => weight > 0);
    const usesLevels = taps.length > 0 && fetch.variant !== 'index' && fetch.variant !== 'gather';
    if (usesLevels) this.mips.resolveFinerLevel();
    return { taps, axes: this.describeAxes(fetch), level: usesLevels ? this.mips.levelOfDetail : 0, bits, value };
  }

  /** A texel's four channels as a point fetch returns them, for display. */
  texel(level: number, x: number, y: number, z: number): number[] {
    const mip = this.store.levels[level]!;
    return this.store.numbers(mip.lanes, mip.locate(x, y, z));
  }

  /** A rectangle of one slice as a point fetch returns it, four channels a texel, for display. */
  tile(level: number, z: number, { x, y, width, height }: Rectangle): Float32Array {
    const { store } = this;
    const mip = store.levels[level]!;
    const tile = new Float32Array(width * height * 4);
    for (let row = 0, at = 0; row < height; row++) {
      for (let column = 0; column < width; column++) {
        const first = mip.locate(x + column, y + row, z);
        for (let channel = 0; channel < 4; channel++) tile[at++] = store.number(store.bits(mip.lanes, first, channel));
      }
    }
    return tile;
  }

  private fits({ variant, shape }: FetchFunction): boolean {
    if (variant === 'index') return this.family === undefined || this.family === '1DLayered';
    return familyOf(shape) === this.family;
  }

  private aim({ shape, axes }: FetchFunction, at: FetchArguments): void {
    const { filter, cube } = this;
    const isLayered = shape === '1DLayered' || shape === '2DLayered' || shape === 'cubemapLayered';
    const layer = isLayered ? Math.min(at.layer >>> 0, this.lastLayer) : 0;
    cube?.project(at.x, at.y, at.z);
    filter.axes[0].given = cube ? cube.u : at.x;
    filter.axes[1].given = cube ? cube.v : axes > 1 ? at.y : 0;
    filter.axes[2].given = at.z;
    filter.slice = (cube ? layer * cubeFaces + cube.face : layer) | 0;
  }

  private fetchIndex(x: number): Uint32Array {
    const level = this.store.levels[0]!;
    this.index.given = x;
    this.index.resolve(level.width, 1, 'point');
    if (this.index.first < 0) return this.result.fill(0);
    this.taps.add(level, this.index.first, 0, 0, fullWeight);
    this.taps.endQuad(1);
    return this.readFirstTap();
  }

  private gather(component: number): Uint32Array {
    const { result, store, taps } = this;
    this.filter.gather(store.levels[0]!);
    for (let tap = 0; tap < 4; tap++) {
      result[tap] = store.channels[component]?.gathered(taps.lanes[tap * 4 + component]!) ?? store.absent[component]!;
    }
    return result;
  }

  private sampleGradients({ x, y, z, dPdx, dPdy }: FetchArguments): void {
    const { gradients, cube, faceStepX, faceStepY } = this;
    cube?.stepTo(x + dPdx[0], y + dPdx[1], z + dPdx[2], faceStepX);
    cube?.stepTo(x + dPdy[0], y + dPdy[1], z + dPdy[2], faceStepY);
    gradients.measure(cube ? faceStepX : dPdx, cube ? faceStepY : dPdy);
    this.mips.sampleFootprint(gradients);
  }

  private readFirstTap(): Uint32Array {
    for (let channel = 0; channel < 4; channel++) this.result[channel] = this.store.bits(this.taps.lanes, 0, channel);
    return this.result;
  }

  private blendTaps(): Uint32Array {
    const { channels, absent } = this.store;
    for (let at = 0; at < 4; at++) {
      this.result[at] = at < channels.length ? channels[at]!.blend(this.taps, at) : absent[at]!;
    }
    return this.result;
  }

  private describeTaps(): Tap[] {
    const { count, places, weights, lanes, quadEnds, quadShares } = this.taps;
    return Array.from({ length: count }, (_, tap): Tap => {
      const [x = 0, y = 0, z = 0, level = 0] = places.subarray(tap * 4, tap * 4 + 4);
      const weight = (weights[tap]! / fullWeight) * quadShares[quadEnds.findIndex((end) => end > tap)]!;
      return { level, x, y, z, border: (x | y | z) < 0, weight, value: this.store.numbers(lanes, tap * 4) };
    });
  }

  private describeAxes(fetch: FetchFunction): AxisFootprint[] {
    if (!this.fits(fetch)) return [];
    const axes = fetch.variant === 'index' ? [this.index] : this.filter.axes.slice(0, this.cube ? 2 : fetch.axes);
    return axes.map((axis) => axis.describe());
  }
}
