// The hardware works out levels of detail in floats of ten significant bits, with arithmetic of its own.
import { bitsToFloat, floatToBits, infinityBits } from '../numbers';

/** Logarithms, and so levels of detail, are counted in 256ths. */
export const levelSteps = 256;

export function narrow(value: number): number {
  return bitsToFloat(floatToBits(value) & ~0x3fff);
}

/** The value of the last of the ten bits. */
function lastPlace(value: number): number {
  return bitsToFloat(floatToBits(value) & infinityBits) / 512;
}

/** The smaller operand keeps only `guardBits` beyond the larger one's last place. */
export function add(first: number, second: number, guardBits: number): number {
  const unit = lastPlace(Math.max(Math.abs(first), Math.abs(second))) / (1 << guardBits);
  return unit && narrow((Math.trunc(first / unit) + Math.trunc(second / unit)) * unit);
}

/** Each partial product keeps three bits beyond the last place, and their sum is rounded up. */
export function multiply(first: number, second: number): number {
  const unit = lastPlace(first) * lastPlace(second);
  if (unit === 0) return 0;
  const digits = Math.abs(first) / lastPlace(first);
  const multiplier = Math.abs(second) / lastPlace(second);
  let eighths = 7;
  for (let bit = 0; bit < 10; bit++) eighths += ((multiplier >> bit) & 1) * ((digits << bit) >> 6);
  return Math.sign(first * second) * narrow(eighths * 64 * unit);
}

/** Stands in for 1/√2. */
export function elevenSixteenths(value: number): number {
  const unit = lastPlace(value);
  return unit && (Math.sign(value) * (((Math.abs(value) / unit) * 11 + 4) >> 3) * unit) / 2;
}

/** An estimate of a vector's length, made of shifts and additions. */
export function length(x: number, y: number, z: number): number {
  const a = Math.abs(x);
  const b = Math.abs(y);
  const c = Math.abs(z);
  const middle = Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
  return add(Math.max(a, b, c), add(elevenSixteenths(middle) / 2, Math.min(a, b, c) / 4, 0), 0);
}

/** log2 of 1 + index / 256. The hardware's table is this close to a formula. */
const logarithms = Int32Array.from({ length: 256 }, (_, index) => {
  const correction = index === 0 || index === 255 ? -1 : index >= 112 && index <= 114 ? 1 : 0;
  return Math.round(Math.log2(1 + (index + 0.4) / 256) * levelSteps + 0.06) + correction;
});

/** Of the magnitude. */
export function log2(value: number): number {
  const bits = floatToBits(value);
  return (((bits >>> 23) & 255) - 127) * levelSteps + logarithms[(bits >> 15) & 255]!;
}

/** 256 over the number whose logarithm is `fraction` 256ths. */
export function reciprocalOfLog(fraction: number): number {
  return Math.round(2 ** (8 - fraction / levelSteps));
}
