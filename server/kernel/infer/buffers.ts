// The size of the memory behind a pointer, and the shape in which to show it.
import { type Dimensions, type LaunchBuffer, volumeOf } from '../../../model/launch';
import { scalarBytes } from '../../../model/value-layout';
import type { MemoryFact, StoreFact } from '../../flow/facts';
import { mostGuessedBytes, symbolsOf } from './assumptions';
import { type Geometry, valueAtLastThread, valueAtThread } from './geometry';
import type { Origins } from './origins';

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

/** Whether its address follows from the thread alone, and not from a loop, a choice or data. */
function isPredictable({ target: { offset } }: StoreFact, { assumptions }: Geometry): boolean {
  return !!offset && assumptions.isSettled(offset) && symbolsOf(offset).every(({ role }) => role !== 'counter');
}

/** In elements, the likeliest first: from where neighbouring threads write, from the arguments, and from loops. */
function rowLengths(
  element: number,
  stores: readonly StoreFact[],
  pitches: readonly Pitch[],
  geometry: Geometry,
): number[] {
  const { axes, extent, assumptions } = geometry;
  const step: Dimensions = axes > 1 ? [0, 1, 0] : [1, 0, 0];
  const steps = stores.flatMap(({ target: { offset } }) =>
    offset ? (valueAtThread(geometry, offset, step) - valueAtThread(geometry, offset, [0, 0, 0])) / element : [],
  );
  const turns = stores.flatMap(({ target: { offset } }) =>
    (offset?.terms ?? []).flatMap(({ coefficient, symbols }) =>
      symbols.length === 1 && symbols[0]!.role === 'counter' ? coefficient / element : [],
    ),
  );
  const [shortest, longest] = [
    Math.min(extent[0], assumptions.size[0]) / 4,
    Math.max(extent[0], assumptions.size[0]) * 8,
  ];
  const given = pitches
    .toSorted((a, b) => Number(b.isInBytes) - Number(a.isInBytes))
    .map(({ length, isInBytes }) => (isInBytes ? length / element : length));
  return [...steps, ...given, ...turns].filter(
    (length) => Number.isInteger(length) && length > Math.max(1, shortest - 1) && length <= longest,
  );
}

/** Rows and slices of the first of `widths` that divides it. */
function fold(elements: number, widths: readonly number[], height: number): Dimensions {
  const width = widths.find((length) => Number.isInteger(length) && length > 1 && elements % length === 0);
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
  const { assumptions, extent } = geometry;
  const element = scalarBytes(buffer.type) * buffer.channels;
  const stores = isWritten ? allStores.filter(({ target }) => target.memory === memory) : [];
  const widths = rowLengths(element, stores, pitches, geometry);
  const isFlat = extent[1] === 1 && extent[2] === 1;
  const height = isFlat ? assumptions.size[1] : extent[1];

  const rowBytes = assumptions.settledCount(memory?.pitch ?? memory?.bytes?.amount);
  const rows = memory?.pitch ? assumptions.settledCount(memory.rows) : 1;
  const isKnown = memory?.bytes?.amount.value !== undefined && (!memory.pitch || memory.rows?.value !== undefined);
  origins.record(`buffers.${buffer.name}.size`, isKnown, memory?.call.span);
  if (rowBytes && rows && (isKnown || rowBytes * rows <= mostGuessedBytes)) {
    const elements = Math.max(Math.ceil((rowBytes * rows) / element), leastElements);
    const pitched = memory?.pitch ? [rowBytes / element] : [];
    const isPicture = elements === assumptions.size[0] * assumptions.size[1];
    const usual = isFlat ? (isPicture ? [assumptions.size[0]] : []) : [extent[0]];
    return { ...buffer, size: fold(elements, [...pitched, ...widths, ...usual], height) };
  }

  // Nothing says how much was allocated. Where not every access can be foreseen, it is as large as the data, at least.
  const reaches = stores.map(({ target: { offset } }) => (offset ? valueAtLastThread(geometry, offset) : 0));
  const farthest = Math.max(0, ...reaches.filter((bytes) => bytes < mostGuessedBytes)) / element + 1;
  const isForeseen = stores.length > 0 && stores.every((store) => isPredictable(store, geometry));
  const area = Math.max(widths[0] ?? 0, assumptions.size[0]) * assumptions.size[1];
  const elements = Math.ceil(Math.max(volumeOf(extent), farthest, leastElements, isForeseen ? 0 : area));
  if (isFlat && isForeseen && widths.length === 0) return { ...buffer, size: [elements, 1, 1] };
  const width = widths[0] ?? (isFlat ? assumptions.size[0] : extent[0]);
  const rowCount = Math.ceil(elements / width);
  return { ...buffer, size: extent[2] > 1 ? [width, height, Math.ceil(rowCount / height)] : [width, rowCount, 1] };
}
