import { wordsIn } from './lexer';
import { limits } from './limits';
import type { Chunk } from './parse/chunk';
import { splitDeclarations, type Extent } from './parse/split';
import { Assumptions } from './preprocess/assumptions';
import type { Directive } from './preprocess/directive';
import { planFile } from './preprocess/plan';
import type { SourceMap } from './preprocess/source-map';
import { Reading, type ReadingHost } from './reading';

/** `main`, then readings that take the arms it skips: its file's, and those elsewhere that define a macro it uses. */
export function readEveryArm(main: Reading, root: string, host: ReadingHost): Reading[] {
  const { path, text } = main;
  const { surroundings } = host;
  const sharingHost = { ...host, calls: undefined, split: chunkSharing(main, host) };
  const words = wordsIn(text);
  const definesUsedMacro = (arm: Directive): boolean =>
    surroundings
      .directivesOf(arm.file)
      .slice(arm.index + 1, arm.next?.index)
      .some(({ keyword, subject }) => keyword === 'define' && words.has(subject));

  const readings: Reading[] = [];
  /** Each skipped arm, with the assumptions under which it was met. */
  const wanted = new Map<Directive, Assumptions>();
  const taken = new Set<Directive>();
  const visit = (assumptions: Assumptions, known?: Reading): void => {
    const skipped = new Set<Directive>();
    const onArm = (arm: Directive, isTaken: boolean): void => void (isTaken ? taken : skipped).add(arm);
    const plan = planFile({ path, root, assumptions, onArm }, surroundings);
    const reading = known ?? new Reading(path, text, plan, sharingHost);
    if (!readings.some((other) => readAlike(reading, other))) readings.push(reading);
    const macros = new Set(reading.map.expanded.pieces.flatMap((piece) => piece.call?.macros ?? []));
    for (const macro of macros) for (const token of macro.body) words.add(token.text);
    for (const arm of skipped) {
      if (!wanted.has(arm) && !taken.has(arm) && (arm.file === path || definesUsedMacro(arm)))
        wanted.set(arm, assumptions);
    }
  };

  visit(new Assumptions(), main);
  let attempts = 1;
  for (const [arm, assumptions] of wanted) {
    if (!taken.has(arm) && attempts++ < limits.readings) visit(assumptions.taking(arm));
  }
  return readings;
}

function readAlike(a: Reading, b: Reading): boolean {
  const [first, second] = [a.plan.stretches, b.plan.stretches];
  const takeSameArms =
    first.length === second.length && first.every(({ after }, index) => after === second[index]!.after);
  return takeSameArms && a.map.expanded.text === b.map.expanded.text;
}

/** A way to split other readings that reuses a chunk wherever the same source gives the same text. */
function chunkSharing(main: Reading, host: ReadingHost): ReadingHost['split'] {
  const shared = new Map<string, Chunk>();
  const keyOf = (map: SourceMap, extent: Extent): string =>
    `${extent.namespaces.join()};${extent.end - extent.start};${map.origin(extent)}`;
  return (map) => {
    if (shared.size === 0) {
      const extents = splitDeclarations(main.map.expanded.text);
      main.chunks().forEach((chunk, index) => shared.set(keyOf(main.map, extents[index]!), chunk));
    }
    return splitDeclarations(map.expanded.text).map((extent) => {
      const key = keyOf(map, extent);
      if (!shared.has(key)) shared.set(key, host.newChunk(map, extent));
      return shared.get(key)!;
    });
  };
}
