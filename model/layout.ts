import { blockSide, elementBytes, isBlockType } from './format';
import type { Shape, TextureDescription } from './texture';
import { levelCount } from './validity';

/** The part of a description that decides how texels lie in memory. */
export type Layout = Pick<TextureDescription, 'shape' | 'format' | 'size' | 'levels'>;
export type Extent = readonly [number, number, number];

export const cubeFaces = 6;

export function isCubemap(shape: Shape): boolean {
  return shape === 'cubemap' || shape === 'cubemapLayered';
}

/** A fetch function reads every texture of its own shape's family, and returns zeros for the others. */
export function familyOf(shape: Shape): Shape {
  if (shape === '1D' || shape === '2DLayered') return '2D';
  return shape === 'cubemapLayered' ? 'cubemap' : shape;
}

/** A mip level's size in texels. Layers and faces do not shrink. */
export function levelSize({ shape, size }: Pick<Layout, 'shape' | 'size'>, level: number): Extent {
  const shrink = (length: number): number => Math.max(1, Math.floor(length / 2 ** level));
  return [shrink(size[0]), shrink(size[1]), shape === '3D' ? shrink(size[2]) : size[2]];
}

/** A mip level's size in elements: blocks in a compressed format, texels otherwise. */
export function levelElements(layout: Layout, level: number): Extent {
  const [width, height, depth] = levelSize(layout, level);
  const side = isBlockType(layout.format.type) ? blockSide : 1;
  return [Math.ceil(width / side), Math.ceil(height / side), depth];
}

export function levelBytes(layout: Layout, level: number): number {
  const [width, height, depth] = levelElements(layout, level);
  return width * height * depth * elementBytes(layout.format);
}

/** The number of levels in a mip chain that ends at one texel. */
export function fullMipChain({ shape, size }: Pick<Layout, 'shape' | 'size'>): number {
  return levelCount(shape === '3D' ? size : size.slice(0, 2));
}
