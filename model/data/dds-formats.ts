// The pixel formats of DDS files, by DXGI_FORMAT number, four-character code and bit masks.
import type { BlockType, PlainType } from '../format';
import type { DataLayout } from './data-layout';

export interface DdsFormat {
  readonly format: DataLayout['format'];
  readonly isPicture: boolean;
  /** For texels packed into one word: where each channel lies in it. */
  readonly packed?: { readonly bytes: number; readonly masks: readonly number[] };
}

function blocks(type: BlockType): DdsFormat {
  return { format: { type, channels: 4 }, isPicture: true };
}

function normalized(type: PlainType, channels: number): DdsFormat {
  return { format: { type, channels }, isPicture: true };
}

function integers(type: PlainType, channels: number): DdsFormat {
  return { format: { type, channels }, isPicture: false };
}

/** Floats in a DDS file are brightnesses too. */
const floats = normalized;

export function packed(bytes: number, masks: readonly number[]): DdsFormat {
  const isWide = masks.some((mask) => mask !== 0 && mask / ((mask & -mask) >>> 0) > 0xff);
  return { ...normalized(isWide ? 'u16' : 'u8', masks.length), packed: { bytes, masks } };
}

function numbered(first: number, ...formats: DdsFormat[]): [number, DdsFormat][] {
  return formats.map((format, index) => [first + index, format]);
}

function wide(channels: number): DdsFormat[] {
  return [floats('f32', channels), integers('u32', channels), integers('s32', channels)];
}

/** UNORM, UINT, SNORM and SINT, the order in which DXGI lists them. */
function narrow(bits: 8 | 16, channels: number): DdsFormat[] {
  return ([`u${bits}`, `s${bits}`] as const).flatMap((type) => [normalized(type, channels), integers(type, channels)]);
}

const bgra = packed(4, [0xff0000, 0xff00, 0xff, 0xff000000]);
const bgrx = packed(4, [0xff0000, 0xff00, 0xff]);
const blockFormats = [
  'bc1',
  'bc1',
  'bc1',
  'bc2',
  'bc2',
  'bc2',
  'bc3',
  'bc3',
  'bc3',
  'bc4',
  'bc4',
  'bc4s',
  'bc5',
  'bc5',
  'bc5s',
] as const;

export const dxgiFormats: ReadonlyMap<number, DdsFormat> = new Map([
  ...numbered(2, ...wide(4)),
  ...numbered(6, ...wide(3)),
  ...numbered(10, floats('f16', 4), ...narrow(16, 4)),
  ...numbered(16, ...wide(2)),
  ...numbered(24, packed(4, [0x3ff, 0xffc00, 0x3ff00000, 0xc0000000])),
  ...numbered(28, normalized('u8', 4), ...narrow(8, 4)),
  ...numbered(34, floats('f16', 2), ...narrow(16, 2)),
  ...numbered(41, ...wide(1)),
  ...numbered(49, ...narrow(8, 2)),
  ...numbered(54, floats('f16', 1)),
  ...numbered(56, ...narrow(16, 1)),
  ...numbered(61, ...narrow(8, 1), normalized('u8', 1)),
  ...numbered(70, ...blockFormats.map(blocks)),
  ...numbered(85, packed(2, [0xf800, 0x7e0, 0x1f]), packed(2, [0x7c00, 0x3e0, 0x1f, 0x8000]), bgra, bgrx),
  ...numbered(90, bgra, bgra, bgrx, bgrx),
  ...numbered(94, ...(['bc6h', 'bc6h', 'bc6hs', 'bc7', 'bc7', 'bc7'] as const).map(blocks)),
]);

/** By four-character code, or by the D3DFORMAT number that stands in its place. */
export const legacyFormats: ReadonlyMap<string | number, DdsFormat> = new Map<string | number, DdsFormat>([
  ['DXT1', blocks('bc1')],
  ['DXT2', blocks('bc2')],
  ['DXT3', blocks('bc2')],
  ['DXT4', blocks('bc3')],
  ['DXT5', blocks('bc3')],
  ['ATI1', blocks('bc4')],
  ['BC4U', blocks('bc4')],
  ['BC4S', blocks('bc4s')],
  ['ATI2', blocks('bc5')],
  ['BC5U', blocks('bc5')],
  ['BC5S', blocks('bc5s')],
  [36, normalized('u16', 4)],
  [110, normalized('s16', 4)],
  ...numbered(111, ...(['f16', 'f32'] as const).flatMap((type) => [1, 2, 4].map((channels) => floats(type, channels)))),
]);
