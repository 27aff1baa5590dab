import type { FetchFunction } from '../fetch-functions';
import { elementBytes } from '../format';
import type { Layout } from '../layout';
import { clamp } from '../numbers';
import type { FetchArguments } from './fetch-arguments';

/** In the order of `cudaSurfaceBoundaryMode`. */
export const boundaryModes = ['zero', 'clamp', 'trap'] as const;
export type BoundaryMode = (typeof boundaryModes)[number];

/** `ignored`: a read gives zeros and a write is dropped. The other two end the kernel with an error. */
export type SurfaceMiss = 'ignored' | 'outOfRange' | 'misaligned';

/** Where a surface read or write of `bytes` bytes lands in the tightly packed texels, as a byte offset. */
export function surfaceOffset(
  { size, format }: Pick<Layout, 'size' | 'format'>,
  access: FetchFunction,
  at: FetchArguments,
  bytes: number,
  boundary: BoundaryMode,
): number | SurfaceMiss {
  const rowBytes = size[0] * elementBytes(format);
  const row = access.axes > 1 ? at.y : 0;
  const slice = access.axes > 2 ? at.z : access.shape === '1D' || access.shape === '2D' ? 0 : at.layer;
  if (at.x % bytes !== 0) return 'misaligned';
  const x = clamp(at.x, 0, rowBytes - (rowBytes % bytes) - bytes);
  const y = clamp(row, 0, size[1] - 1);
  // A layer is unsigned, so a negative one lies past the last.
  const z = clamp(access.axes > 2 ? slice : slice >>> 0, 0, size[2] - 1);
  if (bytes > rowBytes || (boundary !== 'clamp' && (x !== at.x || y !== row || z !== slice))) {
    return boundary === 'trap' ? 'outOfRange' : 'ignored';
  }
  return (z * size[1] + y) * rowBytes + x;
}
