// The size of the memory behind a pointer, and the shape in which to show it.
import { type Dimensions, type LaunchBuffer, volumeOf } from '../../../model/launch';
import { scalarBytes } from '../../../model/value-layout';
import type { MemoryFact, StoreFact } from '../../flow/facts';
import { type Geometry, valueAtLastThread, valueAtThread } from './geometry';
import type { Origins } from './origins';

const mostGuessedBytes = 1 << 28;

export interface BufferNeed extends Omit<LaunchBuffer, 'size'> {
  readonly memory?: MemoryFact;
  /** How many elements its data fills, where it is a table. */
  readonly leastElements: number;
}

/** The bytes between what two threads write, where one is a step further along an axis. */
function stepBetweenThreads(stores: readonly StoreFact[], geometry: Geometry, step: Dimensions): number[] {
  return stores.flatMap(({ target: { offset } }) =>
    offset ? [valueAtThread(geometry, offset, step) - valueAtThread(geometry, offset, [0, 0, 0])] : [],
  );
}

/** Rows and slices of the likeliest lengths that divide it. */
function fold(elements: number, rowLengths: readonly number[], height: number): Dimensions {
  const width = rowLengths.find((length) => Number.isInteger(length) && length > 1 && elements % length === 0);
  if (!width) return [elements, 1, 1];
  const rows = elements / width;
  return height > 1 && rows % height === 0 ? [width, height, rows / height] : [width, rows, 1];
}

export function inferBuffer(
  { memory, leastElements, ...buffer }: BufferNeed,
  allStores: readonly StoreFact[],
  geometry: Geometry,
  origins: Origins,
): LaunchBuffer {
  const { assumptions, extent, axes } = geometry;
  const element = scalarBytes(buffer.type) * buffer.channels;
  const stores = allStores.filter(({ target }) => target.memory === memory);
  const rowSteps = stepBetweenThreads(stores, geometry, axes > 1 ? [0, 1, 0] : [1, 0, 0]);
  const writtenRows = rowSteps
    .filter((bytes) => bytes >= element * assumptions.size[0])
    .map((bytes) => bytes / element);
  const height = axes > 1 ? extent[1] : assumptions.size[1];

  const rowBytes = assumptions.settledCount(memory?.pitch ?? memory?.bytes?.amount);
  const rows = memory?.pitch ? assumptions.settledCount(memory.rows) : 1;
  const isKnown = memory?.bytes?.amount.value !== undefined && (!memory.pitch || memory.rows?.value !== undefined);
  origins.record(`buffers.${buffer.name}.size`, isKnown, memory?.call.span);
  if (rowBytes && rows) {
    const elements = Math.max(Math.ceil((rowBytes * rows) / element), leastElements);
    const pitched = memory?.pitch ? [rowBytes / element] : [];
    return { ...buffer, size: fold(elements, [...pitched, ...writtenRows, ...(axes > 1 ? [extent[0]] : [])], height) };
  }

  // Nothing says how much was allocated: enough for one element a thread, and for the farthest write that is seen.
  const width = Math.ceil(Math.max(axes > 1 ? extent[0] : assumptions.size[0], ...writtenRows));
  const reaches = stores.map(({ target: { offset } }) => (offset ? valueAtLastThread(geometry, offset) : 0));
  const farthest = Math.max(0, ...reaches.filter((bytes) => bytes < mostGuessedBytes)) / element + 1;
  const elements = Math.max(volumeOf(extent), farthest, leastElements);
  return { ...buffer, size: [width, height, Math.ceil(elements / (width * height))] };
}
