import { BitStream, widenToByte } from './bit-stream';
import { anchorsOf, interpolate, subsetOf } from './partitions';

interface Mode {
  readonly subsets: number;
  readonly partitionBits: number;
  readonly colourBits: number;
  readonly alphaBits: number;
  /** How many low bits extend the endpoints of a subset: one that both share, or one each. */
  readonly parityBits: number;
  readonly indexBits: number;
  /** A second set of indices sets one channel apart from the other three. */
  readonly secondIndexBits: number;
}

// prettier-ignore
const modes: readonly Mode[] = [
  { subsets: 3, partitionBits: 4, colourBits: 4, alphaBits: 0, parityBits: 2, indexBits: 3, secondIndexBits: 0 },
  { subsets: 2, partitionBits: 6, colourBits: 6, alphaBits: 0, parityBits: 1, indexBits: 3, secondIndexBits: 0 },
  { subsets: 3, partitionBits: 6, colourBits: 5, alphaBits: 0, parityBits: 0, indexBits: 2, secondIndexBits: 0 },
  { subsets: 2, partitionBits: 6, colourBits: 7, alphaBits: 0, parityBits: 2, indexBits: 2, secondIndexBits: 0 },
  { subsets: 1, partitionBits: 0, colourBits: 5, alphaBits: 6, parityBits: 0, indexBits: 2, secondIndexBits: 3 },
  { subsets: 1, partitionBits: 0, colourBits: 7, alphaBits: 8, parityBits: 0, indexBits: 2, secondIndexBits: 2 },
  { subsets: 1, partitionBits: 0, colourBits: 7, alphaBits: 7, parityBits: 2, indexBits: 4, secondIndexBits: 0 },
  { subsets: 2, partitionBits: 6, colourBits: 5, alphaBits: 5, parityBits: 2, indexBits: 2, secondIndexBits: 0 },
];

const alpha = 3;
const endpoints = new Uint8Array(6 * 4);
const firstIndices = new Uint8Array(16);
const secondIndices = new Uint8Array(16);

export function decodeBc7(block: Uint8Array, texels: Int32Array): void {
  const stream = new BitStream(block);
  const mode = modes.find(() => stream.read(1) === 1);
  if (!mode) return void texels.fill(0);

  const { subsets, indexBits, secondIndexBits } = mode;
  const partition = stream.read(mode.partitionBits);
  const rotation = stream.read(secondIndexBits > 0 ? 2 : 0);
  const swapped = stream.read(secondIndexBits > indexBits ? 1 : 0) === 1;
  readEndpoints(stream, mode);
  const anchors = anchorsOf(subsets, partition);
  for (let texel = 0; texel < 16; texel++) firstIndices[texel] = stream.read(indexBits - ((anchors >> texel) & 1));
  for (let texel = 0; texel < 16 && secondIndexBits > 0; texel++) {
    secondIndices[texel] = stream.read(secondIndexBits - ((anchors >> texel) & 1));
  }

  for (let channel = 0; channel < 4; channel++) {
    const useSecond = secondIndexBits > 0 && (channel === alpha) !== swapped;
    const indices = useSecond ? secondIndices : firstIndices;
    const bits = useSecond ? secondIndexBits : indexBits;
    const target = channel === alpha && rotation > 0 ? rotation - 1 : channel === rotation - 1 ? alpha : channel;
    for (let texel = 0; texel < 16; texel++) {
      const at = subsetOf(subsets, partition, texel) * 8 + channel;
      texels[texel * 4 + target] = interpolate(endpoints[at]!, endpoints[at + 4]!, indices[texel]!, bits);
    }
  }
}

function readEndpoints(stream: BitStream, { subsets, colourBits, alphaBits, parityBits }: Mode): void {
  for (let channel = 0; channel < 4; channel++) {
    for (let end = 0; end < 2 * subsets; end++) {
      endpoints[end * 4 + channel] = stream.read(channel === alpha ? alphaBits : colourBits);
    }
  }
  const extra = Math.sign(parityBits);
  let parity = 0;
  for (let end = 0; end < 2 * subsets; end++) {
    if (end % 2 < parityBits) parity = stream.read(1);
    for (let channel = 0; channel < 4; channel++) {
      const bits = channel === alpha ? alphaBits : colourBits;
      const value = (endpoints[end * 4 + channel]! << extra) | parity;
      endpoints[end * 4 + channel] = bits === 0 ? 255 : widenToByte(value, bits + extra);
    }
  }
}
