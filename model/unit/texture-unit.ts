import { getFloat16, f16round } from '@petamoriken/float16';
import type { FetchFunction } from '../fetch-functions';
import { bitsOf, kindOf, type PlainType } from '../format';
import { type AddressMode, effectiveAddress } from '../sampler';
import type { Texture } from '../texture';
import type { FetchArguments } from './fetch-arguments';
import type { AxisFootprint, Footprint, ResultType, Tap } from './footprint';
import { MipLevel } from './mip-level';

const scratch = new DataView(new ArrayBuffer(4));

function fold(index: number, size: number, mode: AddressMode): number {
  if (index >= 0 && index < size) return index;
  if (mode === 'border') return -1;
  if (mode === 'clamp') return index < 0 ? 0 : size - 1;
  const period = mode === 'wrap' ? size : 2 * size;
  const within = ((index % period) + period) % period;
  return within < size ? within : period - 1 - within;
}

/** What the GPU's texture unit returns for one texture object. */
export class TextureUnit {
  readonly resultType: ResultType;
  private readonly bits = new Uint32Array(4);
  private readonly floats = new Float32Array(this.bits.buffer);
  private readonly levels: MipLevel[];
  private readonly type: PlainType;
  private taps: Tap[] = [];
  private axes: AxisFootprint[] = [];

  constructor(readonly texture: Texture) {
    this.type = texture.format.type as PlainType;
    this.levels = texture.data.map((_, level) => new MipLevel(texture, level));
    const kind = kindOf(this.type);
    this.resultType =
      kind === 'float' || texture.sampler.read === 'normalized' ? 'f32' : kind === 'signed' ? 's32' : 'u32';
  }

  /** The four 32-bit registers that the fetch fills. The next fetch overwrites them. */
  fetch(fetch: FetchFunction, at: FetchArguments): Uint32Array {
    const { sampler } = this.texture;
    const index = fetch.variant === 'index';
    const level = Math.max(0, Math.min(Math.round(at.level), sampler.maxLevel, this.levels.length - 1));
    const { width, height, depth } = this.levels[level]!;
    const linear = sampler.filter === 'linear' && !index;
    const sides = [at.x, at.y, at.z].map((given, axis) => {
      const size = [width, height, depth][axis]!;
      if (axis === 2 && fetch.axes < 3) return [Math.min(at.layer >>> 0, depth - 1), 0, 0] as const;
      const mode = index ? 'border' : effectiveAddress(sampler.address[axis]!, sampler.normalizedCoords);
      const texel = (axis < fetch.axes ? given || 0 : 0) * (sampler.normalizedCoords && !index ? size : 1);
      const held = mode === 'clamp' ? Math.min(Math.max(texel, 0.5), size - 0.5) : texel;
      const fixed = linear ? Math.floor((held - 0.5) * 256 + 0.5) : Math.floor(held) * 256;
      const first = Math.floor(fixed / 256);
      const texels = [fold(first, size, mode), fold(first + 1, size, mode)] as const;
      const fraction = fixed & 255;
      this.axes[axis] = {
        coordinate: texel,
        size,
        mode,
        outOfRange: !(texel >= 0 && texel < size),
        texels,
        fraction: fraction / 256,
      };
      return [...texels, fraction] as const;
    });
    const [[x0, x1, a], [y0, y1, b], [z0, z1, c]] = sides as [(typeof sides)[0], (typeof sides)[0], (typeof sides)[0]];
    this.taps = [];
    for (const [z, share] of [
      [z0, 256 - c],
      [z1, c],
    ] as const) {
      const right = (a * share + 128) >> 8;
      const w11 = (right * b + 128) >> 8;
      const w00 = ((share - right) * (256 - b) + 128) >> 8;
      this.tap(level, x0, y0, z, w00);
      this.tap(level, x1, y0, z, right - w11);
      this.tap(level, x0, y1, z, share - right - w00);
      this.tap(level, x1, y1, z, w11);
    }
    for (let channel = 0; channel < 4; channel++) {
      const sum = this.taps.reduce((total, { weight, value }) => total + weight * value[channel]!, 0);
      const scale = kindOf(this.type) === 'signed' ? 32767 : 65535;
      if (this.resultType !== 'f32') this.bits[channel] = sum;
      else if (this.type === 'f32' || !linear) this.floats[channel] = sum;
      else this.floats[channel] = this.type === 'f16' ? f16round(sum) : Math.floor(sum * scale + 0.5) / scale;
    }
    return this.bits;
  }

  /** The same fetch, with the texels and weights that made it. */
  explain(fetch: FetchFunction, at: FetchArguments): Footprint {
    const bits = [...this.fetch(fetch, at)];
    const value =
      this.resultType === 'f32' ? [...this.floats] : bits.map((word) => (this.resultType === 's32' ? word | 0 : word));
    return { taps: this.taps, axes: this.axes.slice(0, fetch.axes), level: this.taps[0]?.level ?? 0, bits, value };
  }

  private tap(level: number, x: number, y: number, z: number, weight: number): void {
    if (weight === 0) return;
    const mip = this.levels[level]!;
    const border = x < 0 || y < 0 || z < 0;
    const value = [0, 1, 2, 3].map((channel) => {
      if (channel >= mip.channels) return 0;
      return border ? this.texture.sampler.border[channel]! : this.decode(mip.lanes[mip.locate(x, y, z) + channel]!);
    });
    this.taps.push({ level, x, y, z, border, weight: weight / 256, value });
  }

  private decode(lane: number): number {
    scratch.setUint32(0, lane, true);
    if (this.type === 'f32') return scratch.getFloat32(0, true);
    if (this.type === 'f16') return getFloat16(scratch, 0, true);
    const bits = bitsOf(this.type);
    const signed = kindOf(this.type) === 'signed';
    const whole = signed ? (lane << (32 - bits)) >> (32 - bits) : lane;
    return this.resultType === 'f32' ? Math.max(-1, whole / (2 ** (signed ? bits - 1 : bits) - 1)) : whole;
  }

  /** A texel's four channels as a point fetch returns them, for display. */
  texel(level: number, x: number, y: number, z: number): number[] {
    this.taps = [];
    this.tap(level, x, y, z, 256);
    return [...this.taps[0]!.value];
  }

  /** A rectangle of one slice as a point fetch returns it, four channels a texel, for display. */
  tile(level: number, z: number, { x, y, width, height }: Rectangle): Float32Array {
    const tile = new Float32Array(width * height * 4);
    for (let i = 0; i < width * height; i++)
      tile.set(this.texel(level, x + (i % width), y + Math.floor(i / width), z), i * 4);
    return tile;
  }
}

export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}
