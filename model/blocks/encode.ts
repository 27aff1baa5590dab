// A quick encoder, for test patterns and pictures: one line through colour space for each block.
import type { BlockType } from '../format';
import { clamp, laneEncoder } from '../numbers';
import { BitStream } from './bit-stream';

type Colour = readonly number[];

interface Line {
  readonly ends: readonly [Colour, Colour];
  /** For each texel, its step from the first end. The first texel lies in the first half. */
  readonly steps: readonly number[];
}

function along(colour: Colour, from: Colour, to: Colour): number {
  return colour.reduce((sum, value, channel) => sum + (value - from[channel]!) * (to[channel]! - from[channel]!), 0);
}

function farthest(colours: readonly Colour[], from: Colour): Colour {
  return colours.reduce((best, colour) => (along(colour, from, colour) > along(best, from, best) ? colour : best));
}

function fitLine(colours: readonly Colour[], lastStep: number): Line {
  const to = farthest(colours, colours[0]!);
  const from = farthest(colours, to);
  const length = along(to, from, to) || 1;
  const steps = colours.map((colour) => clamp(Math.round((lastStep * along(colour, from, to)) / length), 0, lastStep));
  const line: Line = { ends: [from, to], steps };
  return steps[0]! * 2 > lastStep ? reversed(line, lastStep) : line;
}

function reversed({ ends, steps }: Line, lastStep: number): Line {
  return { ends: [ends[1], ends[0]], steps: steps.map((step) => lastStep - step) };
}

function quantize(value: number, highest: number, lowest = 0): number {
  return clamp(Math.round(value * highest), lowest, highest) || 0;
}

/** BC1 to BC5 list both ends before the steps between them, and tell their modes apart by the order of the ends. */
function writeLine(
  stream: BitStream,
  line: Line,
  pack: (end: Colour) => number,
  endBits: number,
  indexBits: number,
): void {
  const last = (1 << indexBits) - 1;
  const { ends, steps } = pack(line.ends[0]) < pack(line.ends[1]) ? reversed(line, last) : line;
  const isFlat = pack(ends[0]) === pack(ends[1]);
  for (const end of ends) stream.write(pack(end), endBits);
  for (const step of steps) stream.write(step === 0 || isFlat ? 0 : step === last ? 1 : step + 1, indexBits);
}

function writeColours(stream: BitStream, texels: readonly Colour[]): void {
  const pack = ([r, g, b]: Colour): number => (quantize(r!, 31) << 11) | (quantize(g!, 63) << 5) | quantize(b!, 31);
  const colours = texels.map((texel) => texel.slice(0, 3));
  writeLine(stream, fitLine(colours, 3), pack, 16, 2);
}

function writeRamp(stream: BitStream, texels: readonly Colour[], channel: number, signed: boolean): void {
  const values = texels.map((texel) => [
    signed ? quantize(texel[channel]!, 127, -127) : quantize(texel[channel]!, 255),
  ]);
  writeLine(stream, fitLine(values, 7), ([value]) => value!, 8, 3);
}

function writeFourBitIndices(stream: BitStream, { steps }: Line): void {
  steps.forEach((step, texel) => stream.write(step, texel === 0 ? 3 : 4));
}

const toHalf = laneEncoder('f16');

/** The mode with one subset and ten bits for each end. BC6H interpolates the bits of halves. */
function writeBc6h(stream: BitStream, texels: readonly Colour[], signed: boolean): void {
  const toBits = (value: number): number =>
    value < 0 ? (signed ? -toBits(-value) : 0) : toHalf(Math.min(value || 0, 65504));
  const colours = texels.map((texel) => texel.slice(0, 3).map(toBits));
  const line = fitLine(colours, 15);
  stream.write(0b00011, 5);
  for (const value of line.ends.flat()) stream.write(Math.trunc(value / (signed ? 62 : 31)), 10);
  writeFourBitIndices(stream, line);
}

/** Mode 6: one subset, with seven bits a channel and one shared low bit for each end. */
function writeBc7(stream: BitStream, texels: readonly Colour[]): void {
  const colours = texels.map((texel) => texel.map((value) => quantize(value, 255)));
  const line = fitLine(colours, 15);
  stream.write(1 << 6, 7);
  for (let channel = 0; channel < 4; channel++) for (const end of line.ends) stream.write(end[channel]! >> 1, 7);
  for (const end of line.ends) stream.write(end[3]! & 1, 1);
  writeFourBitIndices(stream, line);
}

/** Writes 16 texels of four channels, row by row, into a zeroed block. Values run from 0 or -1 to 1, except in BC6H. */
export function encodeBlock(type: BlockType, texels: readonly Colour[], block: Uint8Array): void {
  const stream = new BitStream(block);
  const signed = type.endsWith('s');
  if (type === 'bc7') return writeBc7(stream, texels);
  if (type.startsWith('bc6h')) return writeBc6h(stream, texels, signed);
  if (type.startsWith('bc4') || type.startsWith('bc5')) {
    for (let channel = 0; channel < block.length / 8; channel++) writeRamp(stream, texels, channel, signed);
    return;
  }
  if (type === 'bc2') for (const texel of texels) stream.write(quantize(texel[3]!, 15), 4);
  if (type === 'bc3') writeRamp(stream, texels, 3, false);
  writeColours(stream, texels);
}
