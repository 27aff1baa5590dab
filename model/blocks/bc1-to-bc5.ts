// These formats leave the interpolation's rounding to the hardware. The constants here are NVIDIA's.
import { signExtend } from '../numbers';
import { BitStream, widenToByte } from './bit-stream';

const palette = new Int32Array(16);

/** The colour half of BC1 to BC3. Only BC1 has the mode with three colours and a transparent black. */
export function decodeColours(block: Uint8Array, texels: Int32Array, mayBeTransparent: boolean): void {
  const stream = new BitStream(block);
  const first = stream.read(16);
  const second = stream.read(16);
  const fourColours = first > second || !mayBeTransparent;
  palette.fill(255);
  fillFiveBitChannel(0, first >> 11, second >> 11, fourColours);
  fillGreen(widenToByte((first >> 5) & 63, 6), widenToByte((second >> 5) & 63, 6), fourColours);
  fillFiveBitChannel(2, first & 31, second & 31, fourColours);
  if (!fourColours) palette.fill(0, 12);
  for (let texel = 0; texel < 16; texel++) {
    const entry = stream.read(2) * 4;
    for (let channel = 0; channel < 4; channel++) texels[texel * 4 + channel] = palette[entry + channel]!;
  }
}

function fillFiveBitChannel(channel: number, first: number, second: number, fourColours: boolean): void {
  palette[channel] = widenToByte(first, 5);
  palette[4 + channel] = widenToByte(second, 5);
  palette[8 + channel] = fourColours ? ((2 * first + second) * 22) >> 3 : ((first + second) * 33) >> 3;
  palette[12 + channel] = ((first + 2 * second) * 22) >> 3;
}

function fillGreen(first: number, second: number, fourColours: boolean): void {
  const difference = second - first;
  const step = difference * (fourColours ? 80 : 128) + Math.trunc(difference / 4);
  palette[1] = first;
  palette[5] = second;
  palette[9] = (first * 256 + step + 128) >> 8;
  palette[13] = (second * 256 - step + 128) >> 8;
}

/** The alpha half of BC2. */
export function decodeExplicitAlpha(block: Uint8Array, texels: Int32Array): void {
  const stream = new BitStream(block);
  for (let texel = 0; texel < 16; texel++) texels[texel * 4 + 3] = widenToByte(stream.read(4), 4);
}

/** How a channel of two endpoints and 3-bit indices is interpolated, in fixed point. */
export interface Ramp {
  readonly signed: boolean;
  /** What an endpoint is multiplied by. */
  readonly scale: number;
  /** The hardware's idea of a seventh and a fifth of `scale`. */
  readonly seventh: number;
  readonly fifth: number;
  /** What the result is divided by. */
  readonly divisor: number;
}

/** BC3's alpha has 8 bits, while BC4 and BC5 give 16. */
export const alphaRamp: Ramp = { signed: false, scale: 2048, seventh: 289, fifth: 385, divisor: 2048 };
export const unsignedRamp: Ramp = { signed: false, scale: 257, seventh: 36, fifth: 48, divisor: 1 };
export const signedRamp: Ramp = { ...unsignedRamp, signed: true, scale: 32767 / 127 };

// Each index is so many steps from the first endpoint or, where negative, back from the second.
const eightValues = [0, 0, 1, 2, -4, 4, -2, -1];
const sixValues = [0, 0, 1, 2, -2, -1];

export function decodeRamp(block: Uint8Array, texels: Int32Array, channel: number, ramp: Ramp): void {
  const stream = new BitStream(block);
  const endpoint = (): number => (ramp.signed ? Math.max(-127, signExtend(stream.read(8), 8)) : stream.read(8));
  const first = endpoint();
  const second = endpoint();
  const step = (second - first) * (first > second ? ramp.seventh : ramp.fifth);
  const entry = (from: number, steps: number): number =>
    Math.round((Math.round(from * ramp.scale) + steps * step) / ramp.divisor);
  palette[6] = entry(ramp.signed ? -127 : 0, 0);
  palette[7] = entry(ramp.signed ? 127 : 255, 0);
  (first > second ? eightValues : sixValues).forEach((steps, index) => {
    palette[index] = entry(steps < 0 || index === 1 ? second : first, steps);
  });
  for (let texel = 0; texel < 16; texel++) texels[texel * 4 + channel] = palette[stream.read(3)]!;
}
