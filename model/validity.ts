// What CUDA accepts as a texture, and what a fetch then returns. Unknown parts are left out and refuse nothing.
import type { FetchFunction } from './fetch-functions';
import {
  type BlockType,
  type ChannelKind,
  type Format,
  type TexelType,
  bitsOf,
  blockBytes,
  blockSide,
  channelCounts,
  elementBytes,
  isBlockType,
  kindOf,
  plainType,
} from './format';
import { familyOf } from './layout';
import type { FilterMode, ReadMode } from './sampler';
import type { ResourceKind, Shape, TextureDescription } from './texture';

/** The rule that reports a refusal, and its cause in words. */
export interface Refusal {
  readonly rule:
    | 'linear-filter-integer'
    | 'normalized-read-format'
    | 'channel-format'
    | 'bc-view'
    | 'bc-mip-extent'
    | 'resource-alignment'
    | 'size-units';
  readonly reason: string;
}

export interface Alignment {
  readonly base: number;
  readonly pitch: number;
}

/** In bytes, on every GPU since Kepler. A device's own values take their place where it can be asked. */
export const usualAlignment: Alignment = { base: 512, pitch: 32 };

export function describeType(type: TexelType): string {
  if (isBlockType(type)) return type.toUpperCase();
  return `${bitsOf(type)}-bit ${kindOf(type) === 'float' ? 'float' : `${kindOf(type)} integer`}`;
}

/** Whether NormalizedFloat can read this type: only 8- and 16-bit integers. */
export function canNormalize(type: TexelType): boolean {
  return !isBlockType(type) && kindOf(type) !== 'float' && bitsOf(type) < 32;
}

export function returnedKind(type: TexelType, read: ReadMode): ChannelKind {
  return isBlockType(type) || read === 'normalized' ? 'float' : kindOf(type);
}

/** The read mode of a driver-API descriptor, which promotes whatever it can unless told to read integers. */
export function driverReadMode(type: TexelType, readsAsInteger: boolean, blockView: boolean): ReadMode {
  return !readsAsInteger && (isBlockType(type) ? !blockView && !type.startsWith('bc6h') : canNormalize(type))
    ? 'normalized'
    : 'element';
}

export function samplingRefusal(
  type: TexelType,
  blockView: boolean,
  filter: FilterMode | undefined,
  read: ReadMode | undefined,
): Refusal | undefined {
  const data = `${describeType(type)} data`;
  if (blockView) {
    if (filter === 'linear') return { rule: 'bc-view', reason: 'a block-compressed view cannot be filtered' };
    if (read !== 'normalized') return undefined;
    return { rule: 'bc-view', reason: 'a block-compressed view needs cudaReadModeElementType' };
  }
  if (isBlockType(type)) {
    if (read !== 'element' || type.startsWith('bc6h')) return undefined;
    return { rule: 'normalized-read-format', reason: `native ${data} needs cudaReadModeNormalizedFloat` };
  }
  if (read === 'normalized' && !canNormalize(type)) {
    const reason = `cudaReadModeNormalizedFloat reads only 8- and 16-bit integers, not ${data}`;
    return { rule: 'normalized-read-format', reason };
  }
  if (filter !== 'linear' || kindOf(type) === 'float' || (read !== 'element' && canNormalize(type))) return undefined;
  return {
    rule: 'linear-filter-integer',
    reason: `linear filtering needs a float result, but ${data} is read as integers`,
  };
}

/** The format of a `cudaChannelFormatDesc` of a plain kind, or why there is none. */
export function formatOfChannels(kind: ChannelKind, bits: readonly number[]): Format | Refusal {
  const refuse = (reason: string): Refusal => ({ rule: 'channel-format', reason });
  const used = bits.slice(0, bits.findLastIndex((width) => width !== 0) + 1);
  const [first = 0] = used;
  if (used.some((width) => width !== first)) return refuse(`all channels must be as wide, not ${used.join(', ')} bits`);
  const channels = channelCounts.find((count) => count === used.length);
  if (!channels) return refuse(`a texel has 1, 2 or 4 channels, not ${used.length}`);
  const type = plainType(kind, first);
  return type ? { type, channels } : refuse(`there is no ${first}-bit ${kind} channel`);
}

/** `offset` is an address, or a distance from the start of an allocation. */
export function baseRefusal(offset: number, { base }: Alignment = usualAlignment): Refusal | undefined {
  if (offset % base === 0) return undefined;
  return { rule: 'resource-alignment', reason: `the pointer is ${offset % base} bytes past a ${base}-byte boundary` };
}

export function pitchRefusal(pitch: number, alignment: Alignment = usualAlignment): Refusal | undefined {
  if (pitch % alignment.pitch === 0) return undefined;
  return { rule: 'resource-alignment', reason: `pitch ${pitch} is not a multiple of ${alignment.pitch}` };
}

/** The format of the integer array under a block-compressed view: one element for each block. */
export function blockStorage(type: BlockType): Format {
  return { type: 'u32', channels: blockBytes(type) === 8 ? 2 : 4 };
}

export function viewFormatRefusal(type: BlockType, array: Format): Refusal | undefined {
  const needed = blockStorage(type);
  if (array.type === needed.type && array.channels === needed.channels) return undefined;
  const reason = `a ${describeType(type)} view needs an array of uint${needed.channels}, one element for each ${elementBytes(needed)}-byte block`;
  return { rule: 'bc-view', reason };
}

/** Without numbers, the refusal of a view that is as large as its array. */
export function viewSizeRefusal(viewTexels?: number, arrayBlocks?: number): Refusal | undefined {
  const needed = arrayBlocks && arrayBlocks * blockSide;
  if (needed && viewTexels === needed) return undefined;
  const size = needed ? `${needed} across, not ${viewTexels}` : `${blockSide} times as large`;
  const reason = `a block-compressed view is sized in texels and its array in blocks, so the view must be ${size}`;
  return { rule: 'bc-view', reason };
}

/** How many levels CUDA gives an array of this size, however many were asked for. */
export function levelCount(size: readonly number[]): number {
  return Math.floor(Math.log2(Math.max(1, ...size))) + 1;
}

/** How many levels of an array of blocks, counted from the first, halve into whole blocks. */
export function wholeBlockLevels(blocks: readonly number[]): number {
  let levels = 1;
  while (blocks.every((count) => count > 0 && count % 2 ** levels === 0)) levels++;
  return levels;
}

/** Whether a fetch function reads the resource at all; where it does not, the fetch returns 0. */
export function fetchReads(fetch: FetchFunction, resource: ResourceKind, shape: Shape | undefined): boolean {
  if (fetch.variant === 'index' || resource === 'linear') return fetch.variant === 'index' && resource === 'linear';
  return shape === undefined || familyOf(shape) === familyOf(fetch.shape);
}

/** Why CUDA would refuse to create this texture, if it would. */
export function textureRefusal({ format, blockView, sampler, size }: TextureDescription): Refusal | undefined {
  const [width, height] = size;
  const partial = blockView ? [width, height].find((texels) => texels % blockSide !== 0) : undefined;
  if (partial !== undefined) return viewSizeRefusal(partial, Math.ceil(partial / blockSide));
  return samplingRefusal(format.type, blockView, sampler.filter, sampler.read);
}
