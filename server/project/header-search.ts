import path from 'node:path';
import { appendTo } from '../syntax/multimap';
import type { HeaderName } from '../syntax/preprocess/directive';

/** A project file that happens to have one of these names is not what `#include <...>` means. */
const systemHeader =
  /^(?:sys\/.*|[^./]+|(?:assert|ctype|errno|float|limits|math|memory|signal|std\w+|string|time|unistd|windows)\.h)$/i;

/** The last part of a path, in either kind of slashes, without its case. */
export function fileNameOf(header: string): string {
  return header.slice(Math.max(header.lastIndexOf('/'), header.lastIndexOf('\\')) + 1).toLowerCase();
}

export function isSystemHeader({ header, isAngled }: HeaderName): boolean {
  return isAngled && systemHeader.test(header);
}

/** The places that a compiler tries for an include, in order. */
export function compilerCandidates(
  from: string,
  { header, isAngled }: HeaderName,
  includePaths: readonly string[],
): string[] {
  const folders = isAngled ? includePaths : [path.dirname(from), ...includePaths];
  return folders.map((folder) => path.resolve(folder, header.replaceAll('\\', '/')));
}

/** How many steps lead from the folder of one file to that of another. A step up outweighs any number down. */
export function distance(from: string, to: string): number {
  let shared = 0;
  for (let at = 0; at < from.length && from[at] === to[at]; at++) if (from[at] === path.sep) shared = at + 1;
  return foldersAfter(from, shared) * 1000 + foldersAfter(to, shared);
}

function foldersAfter(file: string, offset: number): number {
  let count = 0;
  for (let at = file.indexOf(path.sep, offset); at >= 0; at = file.indexOf(path.sep, at + 1)) count++;
  return count;
}

/** Finds headers by name where no include path leads to them. Case is ignored, as Windows projects expect. */
export class HeaderSearch {
  private readonly byName = new Map<string, string[]>();

  constructor(paths: Iterable<string>) {
    for (const file of paths) appendTo(this.byName, fileNameOf(file), file);
  }

  /** The files nearest to `from` whose paths end as the include does. */
  nearest(from: string, name: HeaderName): string[] {
    const named = this.byName.get(fileNameOf(name.header));
    if (!named || isSystemHeader(name)) return [];
    const parts = name.header.split(/[\\/]+/).filter((part) => part !== '.' && part !== '..');
    const ending = path.sep + parts.join(path.sep);
    const matches = named.filter((file) => file !== from && file.toLowerCase().endsWith(ending.toLowerCase()));
    if (matches.length < 2) return matches;
    const costs = matches.map((file) => distance(from, file) + (file.endsWith(ending) ? 0 : 0.5));
    const least = costs.reduce((best, cost) => Math.min(best, cost));
    return matches.filter((_, index) => costs[index] === least).sort();
  }
}
