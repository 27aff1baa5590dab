// The size of the memory behind a pointer, and the shape in which to show it.
import { type Dimensions, type LaunchBuffer, volumeOf } from '../../../model/launch';
import { scalarBytes } from '../../../model/value-layout';
import type { MemoryFact, StoreFact } from '../../flow/facts';
import { symbolsOf } from './assumptions';
import { type Geometry, valueAtLastThread, valueAtThread } from './geometry';
import type { Origins } from './origins';

const mostGuessedBytes = 1 << 28;
/** A step of more than this many widths is not from one row to the next. */
const widestRow = 8;

export interface BufferNeed extends Omit<LaunchBuffer, 'size'> {
  readonly memory?: MemoryFact;
  readonly isWritten: boolean;
  /** How many elements its data fills, where it is a table. */
  readonly leastElements: number;
}

/** An argument that is named as the distance between rows. */
export interface Pitch {
  readonly length: number;
  readonly isInBytes: boolean;
}

/** The bytes between what two threads write, where one is a step further along an axis. */
function stepBetweenThreads(stores: readonly StoreFact[], geometry: Geometry, step: Dimensions): number[] {
  return stores.flatMap(({ target: { offset } }) =>
    offset ? [valueAtThread(geometry, offset, step) - valueAtThread(geometry, offset, [0, 0, 0])] : [],
  );
}

function isWithoutLoop({ target: { offset } }: StoreFact): boolean {
  return !!offset && symbolsOf(offset).every(({ role }) => role !== 'counter');
}

/** Rows and slices of the likeliest lengths that divide it. */
function fold(elements: number, rowLengths: readonly number[], height: number): Dimensions {
  const width = rowLengths.find((length) => Number.isInteger(length) && length > 1 && elements % length === 0);
  if (!width) return [elements, 1, 1];
  const rows = elements / width;
  return height > 1 && rows % height === 0 ? [width, height, rows / height] : [width, rows, 1];
}

export function inferBuffer(
  { memory, leastElements, isWritten, ...buffer }: BufferNeed,
  allStores: readonly StoreFact[],
  pitches: readonly Pitch[],
  geometry: Geometry,
  origins: Origins,
): LaunchBuffer {
  const { assumptions, extent, axes } = geometry;
  const element = scalarBytes(buffer.type) * buffer.channels;
  const stores = allStores.filter(({ target }) => target.memory === memory);
  const rowSteps = stepBetweenThreads(stores, geometry, axes > 1 ? [0, 1, 0] : [1, 0, 0]);
  const rowLengths = [
    ...rowSteps.filter((bytes) => bytes >= element * assumptions.size[0]).map((bytes) => bytes / element),
    ...pitches.map(({ length, isInBytes }) => (isInBytes ? length / element : length)),
  ].filter((length) => length <= widestRow * Math.max(extent[0], assumptions.size[0]));
  const height = extent[1] > 1 ? extent[1] : assumptions.size[1];

  const rowBytes = assumptions.settledCount(memory?.pitch ?? memory?.bytes?.amount);
  const rows = memory?.pitch ? assumptions.settledCount(memory.rows) : 1;
  const isKnown = memory?.bytes?.amount.value !== undefined && (!memory.pitch || memory.rows?.value !== undefined);
  origins.record(`buffers.${buffer.name}.size`, isKnown, memory?.call.span);
  if (rowBytes && rows) {
    const elements = Math.max(Math.ceil((rowBytes * rows) / element), leastElements);
    const pitched = memory?.pitch ? [rowBytes / element] : [];
    return { ...buffer, size: fold(elements, [...pitched, ...rowLengths, ...(axes > 1 ? [extent[0]] : [])], height) };
  }

  // Nothing says how much was allocated: enough for one element a thread, and for the farthest write that is seen.
  const reaches = stores.map(({ target: { offset } }) => (offset ? valueAtLastThread(geometry, offset) : 0));
  const farthest = Math.max(0, ...reaches.filter((bytes) => bytes < mostGuessedBytes)) / element + 1;
  const elements = Math.max(volumeOf(extent), farthest, leastElements);
  const isOneForEachThread = axes === 1 && isWritten && stores.length > 0 && stores.every(isWithoutLoop);
  if (isOneForEachThread && rowLengths.length === 0) return { ...buffer, size: [Math.ceil(elements), 1, 1] };
  const width = Math.ceil(Math.max(extent[1] > 1 ? extent[0] : assumptions.size[0], ...rowLengths));
  return { ...buffer, size: [width, height, Math.ceil(elements / (width * height))] };
}
