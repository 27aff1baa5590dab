import { decodedFormat } from '../blocks/decode';
import { bitsOf, isBlockType } from '../format';
import { bitsToFloat, floatToBits } from '../numbers';
import type { Texture, TextureDescription } from '../texture';
import type { Channel } from './channel';
import { FloatChannel, half, single, srgb } from './float-channel';
import type { ResultType } from './footprint';
import { IntegerChannel, NormalizedChannel } from './integer-channels';
import { type MipLevel, mipLevel } from './mip-level';

function channelsOf({ format, sampler }: TextureDescription): Channel[] {
  const { type, channels } = decodedFormat(format);
  const normalized = (sampler.read === 'normalized' && bitsOf(type) < 32) || isBlockType(format.type);
  // The last of two or four channels counts as alpha, which is linear.
  const srgbChannels = sampler.sRGB && type === 'u8' ? Math.max(1, channels - 1) : 0;
  return Array.from({ length: channels }, (_, index) => {
    if (type === 'f32' || type === 'f16') return new FloatChannel(type === 'f32' ? single : half);
    if (!normalized) return new IntegerChannel(type);
    return index < srgbChannels ? new FloatChannel(srgb) : new NormalizedChannel(type);
  });
}

/** A texture's texels, and what their channels read as. */
export class TexelStore {
  readonly levels: readonly MipLevel[];
  /** One for each channel that the format has. */
  readonly channels: readonly Channel[];
  /** What the other channels read as. */
  readonly absent: Uint32Array;
  readonly resultType: ResultType;

  constructor(texture: Texture) {
    this.levels = Array.from({ length: texture.levels }, (_, level) => mipLevel(texture, level, texture.data[level]));
    this.channels = channelsOf(texture);
    this.resultType = this.channels[0]!.resultType;
    const isNativeBlocks = isBlockType(texture.format.type) && !texture.blockView;
    this.absent = Uint32Array.of(0, 0, 0, isNativeBlocks ? floatToBits(1) : 0);
  }

  /** The bits of one channel of the texel whose lanes start at `first`, unfiltered. */
  bits(lanes: ArrayLike<number>, first: number, channel: number): number {
    if (channel >= this.channels.length) return this.absent[channel]!;
    return this.channels[channel]!.point(lanes[first + channel]!);
  }

  /** The number that a result's bits stand for. */
  number(bits: number): number {
    return this.resultType === 'f32' ? bitsToFloat(bits) : this.resultType === 's32' ? bits | 0 : bits >>> 0;
  }

  numbers(lanes: ArrayLike<number>, first: number): number[] {
    return [0, 1, 2, 3].map((channel) => this.number(this.bits(lanes, first, channel)));
  }
}
