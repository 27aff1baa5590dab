import { convertIndexedToRgb, decode, type DecodedPng, encode } from 'fast-png';
import {
  bytesOf,
  type DataFile,
  decodeOrRefuse,
  latin1,
  pictureLayout,
  refuse,
  requireBytes,
  viewOf,
} from './data-file';

const colourTypes = { grey: 0, rgb: 2 } as const;
const signatureBytes = 8;
const chunkFrameBytes = 12;

export function openPng(bytes: Uint8Array): DataFile {
  requireWholeChunks(bytes);
  if (latin1(bytes, 12, 4) !== 'IHDR') refuse('is damaged: it does not start with a header');
  requireBytes(bytes, 33, 'its header');
  const view = viewOf(bytes);
  const [depth = 0, colourType, , , interlaced] = bytes.subarray(24);
  if (interlaced && depth < 8)
    refuse(`is interlaced at ${depth} bits a pixel, which cannot be read: save it without interlacing`);
  const channels = colourType === colourTypes.grey ? 1 : colourType === colourTypes.rgb ? 3 : 4;
  return {
    layout: pictureLayout(view.getUint32(16), view.getUint32(20), { type: depth === 16 ? 'u16' : 'u8', channels }),
    isPicture: true,
    decode: () => [bytesOf(decodeOrRefuse(() => pixelsOf(decode(bytes, { checkCrc: true }), channels)))],
  };
}

function requireWholeChunks(bytes: Uint8Array): void {
  for (let at = signatureBytes, type = ''; type !== 'IEND';) {
    requireBytes(bytes, at + chunkFrameBytes, 'its next chunk');
    type = latin1(bytes, at + 4, 4);
    at += chunkFrameBytes + viewOf(bytes).getUint32(at);
    requireBytes(bytes, at, 'its last chunk');
  }
}

/** Unpacks palettes, grey of under eight bits, and grey with alpha. */
function pixelsOf(png: DecodedPng, channels: number): DecodedPng['data'] {
  if (png.channels === 2) {
    const rgba = new (png.depth === 16 ? Uint16Array : Uint8Array)(png.data.length * 2);
    return rgba.map((_, at) => png.data[(at >> 2) * 2 + Number(at % 4 === 3)]!);
  }
  if (png.channels === channels && png.depth >= 8) return png.data;
  const greys = Array.from({ length: 2 ** png.depth }, (_, grey) => [(grey * 255) / (2 ** png.depth - 1)]);
  const palette = channels === 1 ? greys : png.palette?.map(([r = 0, g = 0, b = 0, a = 255]) => [r, g, b, a]);
  return convertIndexedToRgb({ ...png, palette });
}

export function writePng({ width, height, rgba }: { width: number; height: number; rgba: Uint8Array }): Uint8Array {
  return encode({ width, height, data: rgba });
}
