import { setFloat16 } from '@petamoriken/float16';
import { bitsOf, kindOf, type PlainType } from '../format';

const scratch = new DataView(new ArrayBuffer(4));

/** The integer that reads as 1 when normalized. */
export function fullScale(type: PlainType): number {
  return 2 ** (bitsOf(type) - (kindOf(type) === 'signed' ? 1 : 0)) - 1;
}

/** A function from a number to the bits of the nearest value of `type`. */
export function laneEncoder(type: PlainType): (value: number) => number {
  if (type === 'f32') return (value) => (scratch.setFloat32(0, value), scratch.getUint32(0));
  if (type === 'f16') return (value) => (setFloat16(scratch, 0, value), scratch.getUint16(0));
  const highest = fullScale(type);
  const lowest = kindOf(type) === 'signed' ? -highest - 1 : 0;
  return (value) => Math.max(lowest, Math.min(Math.round(value), highest));
}
