// Lists a run's fetches, by running its kernel again with a filter.
import { isSurfaceAccess } from '../../model/fetch-functions';
import { type ScalarType, volumeOf } from '../../model/launch';
import { bitsToFloat } from '../../model/numbers';
import { type FetchFilter, type FetchPage, type FetchRecord, threadNumber, threadOfNumber } from '../../model/trace';
import { fetchArguments } from '../../model/unit/fetch-arguments';
import type { Entries } from '../device/structs';
import { refuse } from './refusals';
import type { Run } from './run';
import { numbersOf } from './scalars';
import type { Selection } from './tracer';
import { unitOf } from './units';

const batchCapacity = 2 ** 18;
const maxParts = 16;

/** Whether the entry's lanes are not the model's registers, cut to the lanes' width. Any NaN equals any other. */
function disagrees(entry: Entries, registers: readonly number[], value: readonly number[]): boolean {
  const bits = entry.laneBytes * 8;
  const bothNan = (i: number): boolean => Number.isNaN(value[i]) && Number.isNaN(bitsToFloat(registers[i]!));
  return numbersOf(`u${bits}` as ScalarType, entry.value).some(
    (lane, i) => lane !== registers[i]! % 2 ** bits && !bothNan(i),
  );
}

export function recordOf(run: Run, entry: Entries): FetchRecord {
  const input = run.bindings.slots[entry.slot]?.input;
  const at = entry.readArguments(fetchArguments());
  const value = [...numbersOf(`${entry.laneKind}${entry.laneBytes * 8}` as ScalarType, entry.value)];
  const footprint =
    input && !isSurfaceAccess(entry.function) ? unitOf(input.texture).explain(entry.function, at) : undefined;
  return {
    site: entry.site,
    thread: threadOfNumber(run.job.inputs.launch, entry.tag),
    texture: input?.launched.name,
    at,
    value,
    footprint,
    disagrees: footprint !== undefined && disagrees(entry, footprint.bits, value),
  };
}

export function selectionOf(
  run: Run,
  { thread, ...rest }: FetchFilter,
): Selection & Required<Pick<Selection, 'threads'>> {
  const { launch } = run.job.inputs;
  if (!thread) return { ...rest, threads: [0, volumeOf(launch.grid) * volumeOf(launch.block) - 1] };
  const inside = (index: readonly number[], size: readonly number[]): boolean =>
    index.every((i, axis) => i >= 0 && i < size[axis]!);
  if (!inside(thread.block, launch.grid) || !inside(thread.thread, launch.block)) {
    refuse(`The launch has no thread (${thread.thread.join(', ')}) in block (${thread.block.join(', ')}).`);
  }
  const number = threadNumber(launch, thread);
  return { ...rest, threads: [number, number] };
}

function* inThreadOrder(run: Run, entries: Entries, skip: number): Generator<FetchRecord> {
  const threads = Float64Array.from({ length: entries.length }, (_, i) => entries.moveTo(i).tag);
  const order = Uint32Array.from(threads.keys()).sort((a, b) => threads[a]! - threads[b]! || a - b);
  for (const index of order.subarray(skip)) yield recordOf(run, entries.moveTo(index));
}

/** Every fetch that passes, from the `skip`th on. Where they do not fit one log, threads are taken a range at a time. */
export function listFetches(
  run: Run,
  filter: FetchFilter,
  skip: number,
): { total: number; records: Generator<FetchRecord> } {
  const selection = selectionOf(run, filter);
  const capacity = Math.max(1, Math.min(batchCapacity, run.accesses));
  type Batch = ReturnType<Run['job']['log']>;
  const log = (first: number, last: number, from = 0): Batch =>
    run.job.log({ ...selection, threads: [first, last] }, { capacity, tiers: 1, skip: from });

  function* walk(first: number, last: number, { total, entries }: Batch): Generator<FetchRecord> {
    if (total <= skip) return void (skip -= total);
    if (total <= capacity) yield* inThreadOrder(run, entries, skip);
    else if (first === last) {
      for (let from = skip; from < total; from += capacity)
        yield* inThreadOrder(run, log(first, last, from).entries, 0);
    } else {
      const span = Math.ceil((last - first + 1) / Math.min(maxParts, Math.ceil((2 * total) / capacity)));
      for (let start = first; start <= last; start += span) {
        const end = Math.min(start + span - 1, last);
        yield* walk(start, end, log(start, end));
      }
    }
    skip = 0;
  }

  const all = log(...selection.threads);
  return { total: all.total, records: walk(...selection.threads, all) };
}

export function pageOfFetches(
  run: Run,
  filter: FetchFilter,
  offset: number,
  limit: number,
  withFootprints = true,
): FetchPage {
  const { total, records } = listFetches(run, filter, offset);
  const fetches: FetchRecord[] = [];
  for (let left = Math.min(limit, total - offset); left > 0; left--) {
    const { value, done } = records.next();
    if (done) break;
    fetches.push(withFootprints ? value : { ...value, footprint: undefined });
  }
  return { total, offset, fetches };
}
