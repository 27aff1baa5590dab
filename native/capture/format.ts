// The .texelcapture format, as docs/capture-format.md describes it: a header, stretches of raw bytes, a manifest.
import * as v from 'valibot';
import { blockTypes, channelCounts, plainTypes } from '../../model/format';
import { addressModes, filterModes, readModes } from '../../model/sampler';
import { resourceKinds, shapes } from '../../model/texture';

export const captureExtension = '.texelcapture';

export function captureFileName(stem: string): string {
  return stem.replaceAll(/\W+/g, '_') + captureExtension;
}

export const formatVersion = 1;
export const magic = Buffer.from('TEXELCAP', 'latin1');

/** Where the header's fields lie. */
export const header = { version: 8, manifestLength: 12, manifestOffset: 16, manifestDigest: 24, bytes: 56 } as const;

export const mebibyte = 2 ** 20;
export const limits = {
  manifestBytes: 64 * mebibyte,
  dataBytes: 4096 * mebibyte,
  overlappingBytes: 64 * mebibyte,
  nameLength: 16_384,
} as const;

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const positive = v.pipe(count, v.minValue(1));
const dimensions = v.pipe(v.tuple([positive, positive, positive]), v.readonly());
const name = v.pipe(v.string(), v.maxLength(limits.nameLength), v.regex(/^\P{Cc}*$/u, 'It holds a control character'));

/** JSON has no word for these, and a border colour may be any of them. */
const oddFloats = ['NaN', 'Infinity', '-Infinity', '-0'] as const;
const float = v.union([v.number(), v.nan(), v.pipe(v.picklist(oddFloats), v.transform(Number))]);

export function spellOddFloats(_key: string, value: unknown): unknown {
  return Object.is(value, -0) ? '-0' : typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}

const stretch = v.object({
  offset: count,
  length: v.pipe(count, v.maxValue(limits.dataBytes)),
  sha256: v.pipe(v.string(), v.length(64), v.hexadecimal()),
});

/** The eight bytes at `offset` pointed `at` bytes into a buffer. */
const pointers = v.array(v.object({ offset: count, buffer: count, at: count }));

const addressMode = v.picklist(addressModes);
const description = v.object({
  resource: v.picklist(resourceKinds),
  shape: v.picklist(shapes),
  format: v.object({ type: v.picklist([...plainTypes, ...blockTypes]), channels: v.picklist(channelCounts) }),
  size: dimensions,
  levels: v.pipe(positive, v.maxValue(32)),
  blockView: v.boolean(),
  sampler: v.object({
    address: v.pipe(v.tuple([addressMode, addressMode, addressMode]), v.readonly()),
    filter: v.picklist(filterModes),
    read: v.picklist(readModes),
    normalizedCoords: v.boolean(),
    sRGB: v.boolean(),
    border: v.pipe(v.tuple([float, float, float, float]), v.readonly()),
    maxAnisotropy: count,
    mipFilter: v.picklist(filterModes),
    mipBias: float,
    minLevel: float,
    maxLevel: float,
    disableTrilinearOptimization: v.boolean(),
    seamlessCubemap: v.boolean(),
  }),
});

const capturedObject = v.object({
  kind: v.picklist(['texture', 'surface']),
  handle: positive,
  description,
  memory: v.variant('kind', [
    v.object({ kind: v.literal('array'), before: stretch, after: v.optional(stretch) }),
    v.object({ kind: v.literal('buffer'), buffer: count, offset: count, pitch: count }),
  ]),
});

export const manifestSchema = v.object({
  program: name,
  device: name,
  /** The demangled name. */
  kernel: name,
  /** Which launch of it, counting from 1. */
  launch: positive,
  /** The name of the file that defines the kernel, if the user gave it. */
  source: v.optional(name),
  grid: dimensions,
  block: dimensions,
  sharedBytes: count,
  arguments: v.array(v.object({ data: stretch, pointers })),
  variables: v.array(v.object({ name, data: stretch, pointers })),
  /** `after` is left out where the launch changed nothing. */
  buffers: v.array(v.object({ before: stretch, after: v.optional(stretch), pointers })),
  objects: v.array(capturedObject),
  /** What the launch referred to but could not be recorded. */
  notes: v.array(name),
});

export type Manifest = v.InferOutput<typeof manifestSchema>;
export type Stretch = v.InferOutput<typeof stretch>;
export type Pointer = v.InferOutput<typeof pointers>[number];
export type CapturedObject = Manifest['objects'][number];
