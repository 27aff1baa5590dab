import { type BlockType, isBlockType, type TexelType } from '../format';
import { type ScalarType, volumeOf } from '../launch';
import { type Layout, levelBytes, levelSize } from '../layout';
import { scalarBytes } from '../value-layout';

/** A `Layout` that also fits buffers and files, which may have 64-bit scalars and any number of channels. */
export interface DataLayout extends Omit<Layout, 'format'> {
  readonly format: { readonly type: ScalarType | BlockType; readonly channels: number };
}

export function isCompressed(type: ScalarType | BlockType): type is BlockType {
  return isBlockType(type as TexelType);
}

/** The channels of a texel before it is stored, or after it is decoded. */
export function channelCount({ format }: DataLayout): number {
  return isCompressed(format.type) ? 4 : format.channels;
}

export function dataBytes(layout: DataLayout, level: number): number {
  const { type, channels } = layout.format;
  if (isCompressed(type)) return levelBytes({ ...layout, format: { type, channels: 4 } }, level);
  return volumeOf(levelSize(layout, level)) * channels * scalarBytes(type);
}

export function eachLevel<T>({ levels }: DataLayout, make: (level: number) => T): T[] {
  return Array.from({ length: levels }, (_, level) => make(level));
}

export function totalBytes(layout: DataLayout): number {
  return eachLevel(layout, (level) => dataBytes(layout, level)).reduce((sum, bytes) => sum + bytes, 0);
}
