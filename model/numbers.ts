// Conversions between numbers and the bits of a channel. A "lane" is those bits as an unsigned integer.
import { f16round } from '@petamoriken/float16';
import { bitsOf, kindOf, type PlainType } from './format';

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

export const signBit = 0x80000000;
export const infinityBits = 0x7f800000;
export const smallestNormal = 2 ** -126;

export function floatToBits(value: number): number {
  single[0] = value;
  return singleBits[0]!;
}

export function bitsToFloat(bits: number): number {
  singleBits[0] = bits;
  return single[0]!;
}

/** The float that equals a half, as bits, with a NaN's payload kept. */
export function halfToFloatBits(lane: number): number {
  const sign = (lane & 0x8000) << 16;
  const magnitude = lane & 0x7fff;
  if (magnitude < 0x400) return (sign | floatToBits(magnitude * 2 ** -24)) >>> 0;
  return (sign | ((magnitude << 13) + (magnitude < 0x7c00 ? 0x38000000 : 0x70000000))) >>> 0;
}

/** The lane of the nearest half. The library's `setFloat16` is twenty times slower. */
function toHalf(value: number): number {
  const rounded = f16round(value);
  const bits = floatToBits(rounded);
  const magnitude = bits & ~signBit;
  const sign = (bits >>> 16) & 0x8000;
  if (magnitude < 0x38800000) return sign | (Math.abs(rounded) * 2 ** 24);
  return sign | ((magnitude - (magnitude < infinityBits ? 0x38000000 : 0x70000000)) >> 13);
}

export function clamp(value: number, lowest: number, highest: number): number {
  const capped = value > highest ? highest : value;
  return capped < lowest ? lowest : capped;
}

/** The integer that reads as 1 when normalized. */
export function fullScale(type: PlainType): number {
  return 2 ** (bitsOf(type) - (kindOf(type) === 'signed' ? 1 : 0)) - 1;
}

export function signExtend(value: number, bits: number): number {
  return (value << (32 - bits)) >> (32 - bits);
}

/** A function from a lane to the number that it stores. */
export function laneDecoder(type: PlainType): (lane: number) => number {
  if (type === 'f32') return bitsToFloat;
  if (type === 'f16') return (lane) => bitsToFloat(halfToFloatBits(lane));
  const bits = bitsOf(type);
  return kindOf(type) === 'signed' ? (lane) => signExtend(lane, bits) : (lane) => lane;
}

/** A function from a number to the lane of the nearest value that `type` can store. */
export function laneEncoder(type: PlainType): (value: number) => number {
  if (type === 'f32') return floatToBits;
  if (type === 'f16') return toHalf;
  const highest = fullScale(type);
  const lowest = kindOf(type) === 'signed' ? -highest - 1 : 0;
  const mask = 2 ** bitsOf(type) - 1;
  return (value) => (clamp(Math.round(value), lowest, highest) & mask) >>> 0;
}

export type Lanes = Uint8Array | Uint16Array | Uint32Array;

/** The arguments for a typed array over `bytes`: the same memory or, where that is misaligned, a copy. */
export function placeOf(bytes: Uint8Array, elementSize: number): [ArrayBuffer, number, number] {
  const { buffer, byteOffset, length } = bytes.byteOffset % elementSize === 0 ? bytes : new Uint8Array(bytes);
  return [buffer as ArrayBuffer, byteOffset, Math.floor(length / elementSize)];
}

export function lanesOf(bytes: Uint8Array, type: PlainType): Lanes {
  const size = bitsOf(type) / 8;
  const view = size === 1 ? Uint8Array : size === 2 ? Uint16Array : Uint32Array;
  return new view(...placeOf(bytes, size));
}
