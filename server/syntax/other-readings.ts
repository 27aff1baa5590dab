import { wordsIn } from './lexer';
import { limits } from './limits';
import type { Chunk } from './parse/chunk';
import { splitDeclarations, type Extent } from './parse/split';
import { Assumptions } from './preprocess/assumptions';
import type { Directive } from './preprocess/directive';
import { planFile, type Inclusion } from './preprocess/plan';
import type { SourceMap } from './preprocess/source-map';
import { Reading, type ReadingHost } from './reading';

/**
 * `main`, which the first of `inclusions` gave; the file as each includer that sets its macros sees it; and readings
 * that take the arms still skipped: the file's, and those elsewhere that define a macro it uses.
 */
export function readEveryArm(main: Reading, inclusions: readonly Inclusion[], host: ReadingHost): Reading[] {
  const { path, text } = main;
  const { surroundings } = host;
  const sharingHost = { ...host, trail: undefined, split: chunkSharing(main, host) };
  const words = wordsIn(text);
  const definesUsedMacro = (file: string, from: number, to?: number): boolean =>
    surroundings
      .directivesOf(file)
      .slice(from, to)
      .some(({ keyword, subject }) => keyword === 'define' && words.has(subject));

  const readings: Reading[] = [];
  /** Each skipped arm, with how it was met. */
  const wanted = new Map<Directive, { inclusion: Inclusion; assumptions: Assumptions }>();
  const taken = new Set<Directive>();
  const visit = (inclusion: Inclusion, assumptions: Assumptions, known?: Reading): void => {
    const skipped = new Set<Directive>();
    const onArm = (arm: Directive, isTaken: boolean): void => void (isTaken ? taken : skipped).add(arm);
    const plan = planFile({ path, ...inclusion, assumptions, onArm }, surroundings);
    const reading = known ?? new Reading(path, text, () => plan, sharingHost);
    if (!readings.some((other) => readAlike(reading, other))) readings.push(reading);
    const macros = new Set(reading.map.expanded.pieces.flatMap((piece) => piece.call?.macros ?? []));
    for (const macro of macros) for (const token of macro.body) words.add(token.text);
    for (const arm of skipped) {
      if (
        !wanted.has(arm) &&
        !taken.has(arm) &&
        (arm.file === path || definesUsedMacro(arm.file, arm.index, arm.next?.index))
      )
        wanted.set(arm, { inclusion, assumptions });
    }
  };

  const mostAttempts = Math.min(limits.readings, Math.ceil(limits.readingsLength / text.length));
  const [first, ...others] = inclusions;
  visit(first!, new Assumptions(), main);
  const settingMacros = others.filter(({ through }) => through && definesUsedMacro(through.file, 0, through.index));
  for (const inclusion of settingMacros.slice(0, mostAttempts)) visit(inclusion, new Assumptions());
  let attempts = 1;
  for (const [arm, { inclusion, assumptions }] of wanted) {
    if (!taken.has(arm) && attempts++ < mostAttempts) visit(inclusion, assumptions.taking(arm));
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
