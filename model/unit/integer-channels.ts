import { bitsOf, kindOf, type PlainType } from '../format';
import { clamp, floatToBits, fullScale, signExtend } from '../numbers';
import type { Channel } from './channel';
import type { ResultType } from './footprint';
import { fullWeight, type Taps } from './taps';

/** Integers read as they are. CUDA refuses to filter them within a level, but does blend two levels. */
export class IntegerChannel implements Channel {
  readonly resultType: ResultType;
  protected readonly signed: boolean;
  protected readonly bits: number;

  constructor(type: PlainType, resultType?: ResultType) {
    this.signed = kindOf(type) === 'signed';
    this.bits = bitsOf(type);
    this.resultType = resultType ?? (this.signed ? 's32' : 'u32');
  }

  point(lane: number): number {
    return this.integer(lane);
  }

  gathered(lane: number): number {
    return this.integer(lane);
  }

  blend(taps: Taps, index: number): number {
    return Math.floor(this.weightedSum(taps, index) / fullWeight + (this.bits < 32 ? 0.5 : 0));
  }

  /** The colour's own bits, cut to the channel's width. */
  border(colour: number): number {
    return this.lane(floatToBits(colour));
  }

  protected integer(lane: number): number {
    return this.signed ? signExtend(lane, this.bits) : lane;
  }

  protected lane(integer: number): number {
    return (integer << (32 - this.bits)) >>> (32 - this.bits);
  }

  protected weightedSum(taps: Taps, index: number): number {
    const { lanes, weights } = taps;
    let total = 0;
    for (let quad = 0, tap = 0; quad < taps.quads; quad++) {
      let sum = 0;
      for (; tap < taps.quadEnds[quad]!; tap++) sum += this.integer(lanes[tap * 4 + index]!) * weights[tap]!;
      total += sum * taps.quadShares[quad]!;
    }
    return total;
  }
}

/** Integers read as 0 to 1, or -1 to 1. Filtering gives 16 bits, whatever the channel's width. */
export class NormalizedChannel extends IntegerChannel {
  private readonly scale: number;

  constructor(type: PlainType) {
    super(type, 'f32');
    this.scale = fullScale(type);
  }

  override point(lane: number): number {
    return floatToBits(Math.max(-1, this.integer(lane) / this.scale));
  }

  override gathered(lane: number): number {
    return this.normalize(this.integer(lane) * fullWeight);
  }

  override blend(taps: Taps, index: number): number {
    return this.normalize(this.weightedSum(taps, index));
  }

  /** The colour is cut to four bits more than the channel has, then scaled and rounded, halves down. */
  override border(colour: number): number {
    const bounded = clamp(Math.fround(colour), this.signed ? -1 : 0, 1) || 0;
    const fixed = Math.floor(Math.abs(bounded) * (this.scale + 1) * 16);
    return this.lane(Math.sign(bounded) * ((fixed - Math.floor(fixed / (this.scale + 1)) + 7) >> 4));
  }

  private normalize(sum: number): number {
    return floatToBits(Math.max(-1, this.toSixteenBits(sum) / (this.signed ? 0x7fff : 0xffff)));
  }

  private toSixteenBits(sum: number): number {
    if (this.bits === 16) return Math.floor(sum / fullWeight + 0.5);
    // 32767 / 127 is no whole number, and the hardware comes near it with shifts.
    return this.signed ? (sum | 0) + (((sum >> 4) + (sum >> 12) + 4) >> 3) : Math.floor((sum * 257) / fullWeight + 0.5);
  }
}
