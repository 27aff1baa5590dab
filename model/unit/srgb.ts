import { clamp } from '../numbers';

/** In the hardware's table, bytes that differ only in these bits share one exponent. */
export const srgbGroup = 7;

function toLinear(byte: number): number {
  const encoded = byte / 255;
  return encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
}

/** The linear value of each byte, in eight bits under its group's exponent. */
export const srgbTable = Float32Array.from({ length: 256 }, (_, byte) => {
  const exponent = Math.max(Math.floor(Math.log2(toLinear(byte | srgbGroup))), -7);
  const step = 2 ** (exponent - 7);
  return Math.round(toLinear(byte) / step) * step;
});

export function linearToSrgbByte(linear: number): number {
  const encoded = linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055;
  return clamp(Math.round(encoded * 255), 0, 255) || 0;
}
