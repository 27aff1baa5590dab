// The fetches that go into a report, and the way from an output pixel to them.
import { isDeepStrictEqual } from 'node:util';
import { threadAt } from '../../model/grid-position';
import type { Image } from '../../model/images';
import type { Dimensions, Launch } from '../../model/launch';
import { type FetchPage, type FetchRecord, type ThreadId, threadNumber } from '../../model/trace';
import type { Run } from '../../webview/messages';
import type { Answerer } from './answerer';
import { argumentCount, type RecordedFetches, writerPosition, type WriterRule } from './recording';

const maxFetches = 2 ** 17;
const pageSize = 2 ** 15;
const latticeThreads = 81;

type KeptFetch = Omit<FetchRecord, 'footprint'>;

/** Where in an output, as shares of its sides, a rule has to name the thread that the runner names. */
const probes = [
  [0.5, 0.5, 0.5],
  [0.07, 0.93, 0.3],
  [0.91, 0.11, 0.8],
  [0.33, 0.69, 0.1],
] as const;

/** Threads on an even lattice over the grid, in the order of their numbers. */
function latticeOf(launch: Launch): ThreadId[] {
  const sides = launch.grid.map((blocks, axis) => blocks * launch.block[axis]!);
  const perAxis = Math.floor(latticeThreads ** (1 / Math.max(1, sides.filter((side) => side > 1).length)));
  const [xs, ys, zs] = sides.map((side) => {
    const count = Math.min(side, perAxis);
    return Array.from({ length: count }, (_, i) => Math.floor(((i + 0.5) * side) / count));
  });
  const threads = zs!.flatMap((z) => ys!.flatMap((y) => xs!.map((x) => threadAt(launch, [x, y, z]))));
  return threads.sort((a, b) => threadNumber(launch, a) - threadNumber(launch, b));
}

/** Every fetch; or else all those of each thread on a lattice, but for threads that have more than their share. */
async function fetchesToKeep(runner: Answerer, { id, launch }: Run, total: number): Promise<KeptFetch[]> {
  const kept: KeptFetch[] = [];
  const keep = ({ fetches }: FetchPage): void => {
    for (const { footprint: _, ...fetch } of fetches) kept.push(fetch);
  };
  if (total <= maxFetches) {
    for (let from = 0; from < total; from += pageSize)
      keep(await runner.ask(id, 'fetches', [{}, from, pageSize, false]));
    return kept;
  }
  for (const thread of latticeOf(launch)) {
    const page = await runner.ask(id, 'fetches', [{ thread }, 0, Math.floor(maxFetches / latticeThreads)]);
    if (page.fetches.length === page.total) keep(page);
  }
  return kept;
}

export async function recordFetches(runner: Answerer, run: Run): Promise<RecordedFetches> {
  const { launch, summary } = run;
  const total = summary!.sites.reduce((sum, site) => sum + site.fetches, 0);
  const records = await fetchesToKeep(runner, run, total);
  const columns = {
    total,
    threads: Float64Array.from(records, ({ thread }) => threadNumber(launch, thread)),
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
export async function findWriterRule(runner: Answerer, run: Run, image: Image): Promise<WriterRule | undefined> {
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
