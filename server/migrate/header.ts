// Creates or completes the binding header, and includes it where it is needed.
import path from 'node:path';
import { isInside } from '../project/find-files';
import { cached } from '../syntax/cached';
import type { ConditionalArm } from '../syntax/ir';
import type { Location, TextEdit } from '../syntax/location';
import type { Code } from './code';
import { distinct } from './collections';
import { armsAround } from './conditions';
import type { FileText } from './file-text';
import bindings from './header/bindings.h?raw';
import fetches from './header/fetches.h?raw';
import mirrors from './header/mirrors.h?raw';
import opencv from './header/opencv.h?raw';
import { shielded } from './macro-shield';

/** A project gets only the sections that it uses. Each is known by its include guard. */
const sections = { bindings, fetches, mirrors, opencv };
export type Section = keyof typeof sections;

function guardOf(section: Section): string {
  return `TEXBIND_${section.toUpperCase()}`;
}

function hasSection(code: Code, file: string, section: Section): boolean {
  return (
    code.sources
      .source(file)
      ?.macros()
      .some(({ name }) => name.text === guardOf(section)) ?? false
  );
}

/** An existing header that lies above all the files, or else a new one in their nearest common folder. */
export function headerFor(code: Code, files: readonly string[], mayEdit: (path: string) => boolean): string {
  const servesAll = (folder: string): boolean => files.every((file) => isInside(folder, file));
  const existing = code
    .mentioning(guardOf('bindings'))
    .filter((file) => hasSection(code, file, 'bindings') && mayEdit(file))
    .find((header) => servesAll(path.dirname(header)) || files.some((file) => code.included(file).has(header)));
  if (existing) return existing;
  let folder = path.dirname(files[0]!);
  while (!servesAll(folder) && path.dirname(folder) !== folder) folder = path.dirname(folder);
  let name = 'texture_binding';
  while (code.sources.source(path.join(folder, `${name}.h`))) name += '_';
  return path.join(folder, `${name}.h`);
}

/** `users` are the files that include the header, or may come to. */
export function headerEdits(
  code: Code,
  header: string,
  wanted: ReadonlySet<Section>,
  users: readonly string[],
): TextEdit[] {
  const missing = (Object.keys(sections) as Section[]).filter(
    (section) => wanted.has(section) && !hasSection(code, header, section),
  );
  if (missing.length === 0) return [];
  const existing = code.sources.source(header);
  const end = existing?.text.length ?? 0;
  const near = new Set(distinct(users).flatMap((file) => [...code.related(file)]));
  const text = (existing ? '\n' : '') + shielded(code, missing.map((section) => sections[section]).join('\n'), near);
  const { lineEnd } = code.text(existing ? header : users[0]!);
  return [{ file: header, start: end, end, text: text.replace(/\r?\n/g, lineEnd) }];
}

interface Opening {
  readonly offset: number;
  readonly followsInclude: boolean;
}

/** The starts of lines before `limit` that follow a directive, and lie between declarations at file scope. */
function openingsBefore(text: FileText, limit: number): Opening[] {
  const directives = new Map(text.directives.map((directive) => [directive.at.start, directive]));
  const openings: Opening[] = [];
  let [depth, last, opensGuard, isPacked] = [0, ';', false, false];
  for (const [index, { text: word, at }] of text.tokens.entries()) {
    if (at.start >= limit) break;
    const directive = directives.get(at.start);
    if (!text.isDirective(at.start)) [depth, last] = [depth + Number(word === '{') - Number(word === '}'), word];
    // Under `#pragma pack` the header's classes would have another layout than in other files.
    if (directive && text.word(index + 2) === 'pack') isPacked = !['pop', ')'].includes(text.word(index + 4));
    if (!directive || isPacked || depth !== 0 || (last !== ';' && last !== '}')) continue;
    const { keyword } = directive;
    const offset = text.nextLineStart(directive.at.end);
    const opens = opensGuard || /^(include|if|el)/.test(keyword) || text.word(index + 2) === 'once';
    opensGuard =
      keyword === 'ifndef' && text.word(index + 4) === 'define' && text.word(index + 5) === text.word(index + 2);
    if (opens && !opensGuard && offset <= limit && !text.isInComment(offset))
      openings.push({ offset, followsInclude: keyword === 'include' });
  }
  return openings;
}

/** After the last `#include` of the innermost `#if` arm that holds every need, so other builds do not get it. */
function includeOffset(text: FileText, needs: readonly number[]): number {
  const first = Math.min(...needs);
  // What is inserted at the end of an arm, before its `#endif`, lands inside it.
  const holds = ({ at }: ConditionalArm, offset: number): boolean => at.start <= offset && offset <= at.end;
  const armsAt = (offset: number): ConditionalArm[] => text.arms.filter((arm) => holds(arm, offset));
  const holdsAll = (arm: ConditionalArm): boolean => needs.every((need) => holds(arm, need));
  const rank = ({ offset, followsInclude }: Opening): number => armsAt(offset).length * 2 + Number(followsInclude);
  const openings = openingsBefore(text, first).filter(({ offset }) => armsAt(offset).every(holdsAll));
  const best = openings.toSorted((one, other) => rank(one) - rank(other)).at(-1);
  return best?.offset ?? topOf(text);
}

/** After the comments that open the file, unless one runs into the first line of code. */
function topOf(text: FileText): number {
  const first = text.tokens[0]!.at.start;
  const start = text.lineStart(first);
  return text.isInComment(start) ? 0 : start;
}

/** Where a file is included inside a namespace or a function, its includer must bring in the header first. */
function withEnclosingIncluders(code: Code, needs: ReadonlyMap<string, number[]>): Map<string, number[]> {
  const all = new Map([...needs].map(([file, offsets]) => [file, [...offsets]]));
  const reached = new Set(needs.keys());
  for (const file of reached) {
    for (const includer of code.sources.includers(file)) {
      reached.add(includer);
      const text = code.text(includer);
      for (const { at } of text.includeDirectives.filter(({ resolved }) => resolved === file)) {
        if (text.braceDepthAt(at.start) > 0) cached(all, includer, () => []).push(at.start);
      }
    }
  }
  return all;
}

/** `needs` are the places that name something of the header. */
export function includeEdits(code: Code, header: string, needs: readonly Location[]): TextEdit[] {
  const offsets = new Map<string, number[]>();
  for (const { file, start } of needs) cached(offsets, file, () => []).push(start);
  return [...withEnclosingIncluders(code, offsets)].flatMap(([file, starts]) => {
    const text = code.text(file);
    const covers = (at: Location): boolean =>
      starts.every((start) => at.start < start && armsAround(text, at.start).every((arm) => start <= arm.at.end));
    if (text.includeDirectives.some(({ resolved, at }) => resolved === header && covers(at))) return [];
    const start = includeOffset(text, starts);
    const relative = path.relative(path.dirname(file), header).split(path.sep).join('/');
    return [{ file, start, end: start, text: `#include "${relative}"${text.lineEnd}` }];
  });
}
