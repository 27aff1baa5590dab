import { bitsToFloat, floatToBits, halfToFloatBits, infinityBits, laneEncoder, signBit } from '../numbers';
import type { Channel } from './channel';
import { linearToSrgbByte, srgbGroup, srgbTable } from './srgb';
import { fullWeight, type Taps } from './taps';

/** How the hardware holds and filters one kind of float. Exponents are biased, as a 32-bit float stores them. */
interface FloatKind {
  readonly toFloatBits: (lane: number) => number;
  readonly fromBorder: (colour: number) => number;
  /** Lanes that differ only in these bits are held under one exponent, that of the largest. */
  readonly sharedExponent: number;
  /** Significant bits kept of a quad's largest texel. The other three are cut off at the same place. */
  readonly alignedBits: number;
  readonly resultBits: number;
  /** The exponent of the smallest normal value. */
  readonly lowestExponent: number;
  readonly nan: number;
}

export const single: FloatKind = {
  toFloatBits: (lane) => lane,
  fromBorder: floatToBits,
  sharedExponent: 0,
  alignedBits: 28,
  resultBits: 24,
  lowestExponent: 1,
  nan: 0x7fffffff,
};

export const half: FloatKind = {
  toFloatBits: halfToFloatBits,
  fromBorder: truncateToHalf,
  sharedExponent: 0,
  alignedBits: 15,
  resultBits: 11,
  lowestExponent: 113,
  nan: 0x7fffe000,
};

export const srgb: FloatKind = {
  ...half,
  toFloatBits: (lane) => floatToBits(srgbTable[lane]!),
  fromBorder: linearToSrgbByte,
  sharedExponent: srgbGroup,
  alignedBits: 8,
};

function truncateToHalf(value: number): number {
  const nearest = laneEncoder('f16')(value);
  return Math.abs(bitsToFloat(halfToFloatBits(nearest))) > Math.abs(Math.fround(value)) ? nearest - 1 : nearest;
}

const powerOffset = 256;
const powersOfTwo = Float64Array.from({ length: 2 * powerOffset }, (_, index) => 2 ** (index - powerOffset));

/** The value of the last of `bits` significant bits in a float with this exponent. */
function lastPlace(exponent: number, bits: number): number {
  return powersOfTwo[powerOffset + exponent - 126 - bits]!;
}

function exponentOf(bits: number): number {
  return (bits >>> 23) & 0xff;
}

const quadBits = new Int32Array(4);
const quadValues = new Float32Array(quadBits.buffer);

/** Floats are filtered in fixed point, a quad at a time. Denormal 32-bit floats count as zero. */
export class FloatChannel implements Channel {
  readonly resultType = 'f32';

  constructor(private readonly kind: FloatKind) {}

  point(lane: number): number {
    return this.kind.toFloatBits(lane);
  }

  gathered(lane: number): number {
    const bits = this.point(lane);
    return exponentOf(bits) > 0 ? bits : bits & signBit;
  }

  border(colour: number): number {
    return this.kind.fromBorder(colour);
  }

  blend(taps: Taps, index: number): number {
    const { toFloatBits, sharedExponent, alignedBits, lowestExponent } = this.kind;
    const { lanes, weights } = taps;
    let total = 0;
    let totalExponent = 0;
    let sign = signBit;
    for (let quad = 0, start = 0; quad < taps.quads; start = taps.quadEnds[quad++]!) {
      const end = taps.quadEnds[quad]!;
      let exponent = lowestExponent;
      for (let tap = start; tap < end; tap++) {
        const lane = lanes[tap * 4 + index]! | 0;
        const bits = toFloatBits(lane);
        const own = exponentOf(sharedExponent === 0 ? bits : toFloatBits(lane | sharedExponent));
        quadBits[tap - start] = own > 0 ? bits : 0;
        sign &= bits;
        if (own === 0xff) return this.blendNonFinite(taps, index);
        if (own > exponent && weights[tap]! > 0) exponent = own;
      }

      const unit = lastPlace(exponent, alignedBits);
      const perUnit = 1 / unit;
      let sum = 0;
      for (let tap = start; tap < end; tap++) sum += Math.trunc(quadValues[tap - start]! * perUnit) * weights[tap]!;
      sum *= (unit / fullWeight) * taps.quadShares[quad]!;

      // The adder that joins quads shifts in steps of four bits, and drops what falls off its end.
      totalExponent = Math.max(totalExponent, exponent | 3);
      const grain = lastPlace(totalExponent, this.kind.resultBits + 15);
      total = quad === 0 ? sum : (Math.floor(total / grain) + Math.floor(sum / grain)) * grain;
    }
    return total === 0 ? sign : this.roundHalfAway(total);
  }

  private blendNonFinite(taps: Taps, index: number): number {
    let sum = 0;
    for (let tap = 0; tap < taps.count; tap++) sum += bitsToFloat(this.point(taps.lanes[tap * 4 + index]!));
    return Number.isNaN(sum) ? this.kind.nan : sum > 0 ? infinityBits : infinityBits | signBit;
  }

  private roundHalfAway(value: number): number {
    const magnitude = Math.abs(value);
    let exponent = exponentOf(floatToBits(magnitude));
    if (magnitude < lastPlace(exponent, 1)) exponent--;
    const unit = lastPlace(Math.max(exponent, this.kind.lowestExponent), this.kind.resultBits);
    const rounded = exponent < 1 ? 0 : Math.floor(magnitude / unit + 0.5) * unit;
    return floatToBits(value < 0 ? -rounded : rounded);
  }
}
