import { signExtend } from '../numbers';
import { BitStream } from './bit-stream';
import { anchorsOf, interpolate, subsetOf } from './partitions';

interface Mode {
  readonly subsets: number;
  readonly endpointBits: number;
  /** For each channel, the width of the later endpoints. Where narrower than the first, they are differences. */
  readonly laterBits: readonly number[];
  /** For each stored bit: 16 times the slot in `endpoints`, plus the bit within it. */
  readonly header: readonly number[];
}

/** `g2:4` is bit 4 of the green of endpoint 2, and `r0:0-9` a run of bits in the order stored. */
function mode(layout: string): Mode {
  const header = layout.split(' ').flatMap((field) => {
    const [end = 0, from = 0, to = from] = field.slice(1).split(/[:-]/).map(Number);
    const slot = end * 3 + 'rgb'.indexOf(field[0]!);
    return Array.from({ length: Math.abs(to - from) + 1 }, (_, step) => slot * 16 + from + step * Math.sign(to - from));
  });
  const widthOf = (slot: number): number => header.filter((bit) => bit >> 4 === slot).length;
  return { subsets: widthOf(6) > 0 ? 2 : 1, endpointBits: widthOf(0), laterBits: [3, 4, 5].map(widthOf), header };
}

// prettier-ignore
const modes = new Map<number, Mode>([
  [0x00, mode('g2:4 b2:4 b3:4 r0:0-9 g0:0-9 b0:0-9 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3')],
  [0x01, mode('g2:5 g3:4-5 r0:0-6 b3:0-1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5-4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5')],
  [0x02, mode('r0:0-9 g0:0-9 b0:0-9 r1:0-4 r0:10 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3')],
  [0x06, mode('r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 g3:4 g2:0-3 g1:0-4 g0:10 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-3 b3:0 b3:2 r3:0-3 g2:4 b3:3')],
  [0x0a, mode('r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 b2:4 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-4 b0:10 b2:0-3 r2:0-3 b3:1-2 r3:0-3 b3:4-3')],
  [0x0e, mode('r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3')],
  [0x12, mode('r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3-4 r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-5 r3:0-5')],
  [0x16, mode('r0:0-7 b3:0 b2:4 g0:0-7 g2:5-4 b0:0-7 g3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3')],
  [0x1a, mode('r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5-4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-5 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3')],
  [0x1e, mode('r0:0-5 g3:4 b3:0-1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5-4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5')],
  [0x03, mode('r0:0-9 g0:0-9 b0:0-9 r1:0-9 g1:0-9 b1:0-9')],
  [0x07, mode('r0:0-9 g0:0-9 b0:0-9 r1:0-8 r0:10 g1:0-8 g0:10 b1:0-8 b0:10')],
  [0x0b, mode('r0:0-9 g0:0-9 b0:0-9 r1:0-7 r0:11-10 g1:0-7 g0:11-10 b1:0-7 b0:11-10')],
  [0x0f, mode('r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:15-10 g1:0-3 g0:15-10 b1:0-3 b0:15-10')],
]);

const endpoints = new Int32Array(4 * 3);

/** Gives the bits of halves. */
export function decodeBc6h(block: Uint8Array, texels: Int32Array, signed: boolean): void {
  const stream = new BitStream(block);
  const low = stream.read(2);
  const found = modes.get(low < 2 ? low : low | (stream.read(3) << 2));
  if (!found) return void texels.fill(0);

  readEndpoints(stream, found, signed);
  const { subsets } = found;
  const partition = stream.read(subsets === 2 ? 5 : 0);
  const anchors = anchorsOf(subsets, partition);
  const indexBits = subsets === 2 ? 3 : 4;
  for (let texel = 0; texel < 16; texel++) {
    const index = stream.read(indexBits - ((anchors >> texel) & 1));
    const first = subsetOf(subsets, partition, texel) * 6;
    for (let channel = 0; channel < 3; channel++) {
      const value = interpolate(endpoints[first + channel]!, endpoints[first + 3 + channel]!, index, indexBits);
      const magnitude = (Math.abs(value) * 31) >> (signed ? 5 : 6);
      texels[texel * 4 + channel] = value < 0 && magnitude > 0 ? magnitude | 0x8000 : magnitude;
    }
  }
}

function readEndpoints(stream: BitStream, { header, endpointBits, laterBits }: Mode, signed: boolean): void {
  endpoints.fill(0);
  for (const bit of header) endpoints[bit >> 4]! |= stream.read(1) << (bit & 15);
  // Backwards, so that the first endpoint is still as stored when the differences are added to it.
  for (let slot = endpoints.length - 1; slot >= 0; slot--) {
    const bits = laterBits[slot % 3]!;
    const stored = endpoints[slot]!;
    const isDifference = slot >= 3 && bits < endpointBits;
    const value = isDifference ? (endpoints[slot % 3]! + signExtend(stored, bits)) & ((1 << endpointBits) - 1) : stored;
    endpoints[slot] = signed ? widenSigned(signExtend(value, endpointBits), endpointBits) : widen(value, endpointBits);
  }
}

function widen(value: number, bits: number): number {
  if (bits === 16 || value === 0) return value;
  return value === (1 << bits) - 1 ? 0xffff : ((value << 16) + 0x8000) >> bits;
}

function widenSigned(value: number, bits: number): number {
  if (bits === 16 || value === 0) return value;
  const magnitude = Math.abs(value);
  return Math.sign(value) * (magnitude >= (1 << (bits - 1)) - 1 ? 0x7fff : ((magnitude << 15) + 0x4000) >> (bits - 1));
}
