import { decode } from 'jpeg-js';
import { type DataFile, decodeOrRefuse, pictureLayout, refuse, requireBytes, viewOf } from './data-file';

const markers = { baseline: 0xc0, progressive: 0xc2, scan: 0xda, end: 0xd9, fill: 0xff } as const;
/** The frame headers of lossless, hierarchical and arithmetic coding. */
const otherFrames = [0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf];

export function openJpeg(bytes: Uint8Array): DataFile {
  const frame = findFrame(bytes);
  const view = viewOf(bytes);
  if (bytes[frame + 4] !== 8) refuse(`has ${bytes[frame + 4]} bits a channel, and only 8 can be read`);
  const isGrey = bytes[frame + 9] === 1;
  const layout = pictureLayout(view.getUint16(frame + 7), view.getUint16(frame + 5), {
    type: 'u8',
    channels: isGrey ? 1 : 3,
  });
  if (bytes.findLastIndex((byte, at) => byte === markers.end && bytes[at - 1] === 0xff) < frame) {
    refuse('is truncated: it ends before the picture does');
  }
  return { layout, isPicture: true, decode: () => [pixelsOf(bytes, isGrey)] };
}

function findFrame(bytes: Uint8Array): number {
  for (let at = 2; ;) {
    requireBytes(bytes, at + 10, 'its header');
    const marker = bytes[at + 1]!;
    if (bytes[at] !== 0xff || marker === markers.scan) refuse('is damaged: it has no frame header');
    if (marker >= markers.baseline && marker <= markers.progressive) return at;
    if (otherFrames.includes(marker))
      refuse('uses lossless or arithmetic coding: save it as a baseline or progressive JPEG');
    at += marker === markers.fill ? 1 : 2 + viewOf(bytes).getUint16(at + 2);
  }
}

function pixelsOf(bytes: Uint8Array, isGrey: boolean): Uint8Array {
  const limits = { maxResolutionInMP: 300, maxMemoryUsageInMB: 4096 };
  const { data } = decodeOrRefuse(() =>
    decode(bytes, { useTArray: true, formatAsRGBA: false, tolerantDecoding: false, ...limits }),
  );
  return isGrey ? new Uint8Array(data.length / 3).map((_, at) => data[at * 3]!) : data;
}
