// The fetches that go into a report, and the way from an output pixel to them.
import { isDeepStrictEqual } from 'node:util';
import { threadAt } from '../../model/grid-position';
import type { Image } from '../../model/images';
import type { Dimensions } from '../../model/launch';
import { type FetchRecord, threadNumber } from '../../model/trace';
import type { Runner } from '../../native/runner-client';
import type { Run } from '../../webview/messages';
import { argumentCount, type RecordedFetches, writerPosition, type WriterRule } from './recording';

const maxFetches = 2 ** 17;
const pageSize = 2 ** 15;

/** Where in an output, as shares of its sides, a rule has to name the thread that the runner names. */
const probes = [
  [0.5, 0.5, 0.5],
  [0.07, 0.93, 0.3],
  [0.91, 0.11, 0.8],
  [0.33, 0.69, 0.1],
] as const;

/** Every fetch, or else those of the whole threads in a stretch from the middle of the launch. */
export async function recordFetches(runner: Runner, { id, launch, summary }: Run): Promise<RecordedFetches> {
  const total = summary!.sites.reduce((sum, site) => sum + site.fetches, 0);
  const start = Math.max(0, Math.floor((total - maxFetches) / 2));
  const end = Math.min(total, start + maxFetches);
  let records: Omit<FetchRecord, 'footprint'>[] = [];
  for (let offset = start; offset < end; offset += pageSize) {
    const page = await runner.ask(id, 'fetches', [{}, offset, Math.min(pageSize, end - offset)]);
    for (const { footprint: _, ...record } of page.fetches) records.push(record);
  }
  const numberOf = (record: (typeof records)[number]): number => threadNumber(launch, record.thread);
  if (total > maxFetches) {
    const cut = [records[0]!, records.at(-1)!].map(numberOf);
    records = records.filter((record) => !cut.includes(numberOf(record)));
  }
  const columns = {
    total,
    threads: Float64Array.from(records, numberOf),
    sites: Uint32Array.from(records, ({ site }) => site),
    textures: Int32Array.from(records, ({ texture }) => launch.textures.findIndex(({ name }) => name === texture)),
    arguments: new Float64Array(records.length * argumentCount),
    values: new Float64Array(records.length * 4),
    widths: Uint8Array.from(records, ({ value }) => value.length),
    disagrees: Uint8Array.from(records, ({ disagrees }) => Number(disagrees)),
  };
  records.forEach(({ at, value }, i) => {
    columns.arguments.set(
      [at.x, at.y, at.z, at.layer, at.level, at.component, ...at.dPdx, ...at.dPdy],
      i * argumentCount,
    );
    columns.values.set(value, i * 4);
  });
  return columns;
}

/** A report cannot run the kernel to see who wrote a pixel, so it carries a rule that held wherever it was tried. */
export async function findWriterRule(runner: Runner, run: Run, image: Image): Promise<WriterRule | undefined> {
  let rules: WriterRule[] = ['samePosition', 'sameIndex'];
  let confirmed = 0;
  for (const shares of probes) {
    const position = image.size.map((length, axis) => Math.floor(length * shares[axis]!)) as unknown as Dimensions;
    const writer = await runner.ask(run.id, 'writer', [{ kind: image.kind, name: image.name }, position]);
    if (!writer) continue;
    rules = rules.filter((rule) =>
      isDeepStrictEqual(threadAt(run.launch, writerPosition(rule, position, image.size)), writer),
    );
    if (rules.length === 0) break;
    confirmed++;
  }
  return confirmed > 1 ? rules[0] : undefined;
}
