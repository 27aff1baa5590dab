import path from 'node:path';
import { appendTo } from '../syntax/multimap';
import type { HeaderName } from '../syntax/preprocess/directive';

/** A project file that happens to have one of these names is not what `#include <...>` means. */
const systemHeader =
  /^(?:sys\/.*|[^./]+|(?:assert|ctype|errno|float|limits|math|memory|signal|std\w+|string|time|unistd|windows)\.h)$/i;

/** The headers that a text seems to include, found without lexing it. Those in comments come too. */
export function headersNamedIn(text: string): HeaderName[] {
  const lines = text.matchAll(/#[ \t]*include(?:_next)?[ \t]*(["<])([^">\r\n]{1,1024})/g);
  return Array.from(lines, ([, opener, header]) => ({ header: header!, isAngled: opener === '<' }));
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
  const [a, b] = [from, to].map((file) => path.dirname(file).split(path.sep)) as [string[], string[]];
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  return (a.length - shared) * 1000 + b.length - shared;
}

/** Finds headers by name where no include path leads to them. Case is ignored, as Windows projects expect. */
export class HeaderSearch {
  private readonly byName = new Map<string, string[]>();

  constructor(paths: Iterable<string>) {
    for (const file of paths) appendTo(this.byName, path.basename(file).toLowerCase(), file);
  }

  /** The files nearest to `from` whose paths end as the include does. */
  nearest(from: string, name: HeaderName): string[] {
    if (isSystemHeader(name)) return [];
    const parts = name.header.split(/[\\/]+/).filter((part) => part !== '.' && part !== '..');
    const ending = path.sep + parts.join(path.sep);
    const named = this.byName.get(parts.at(-1)?.toLowerCase() ?? '') ?? [];
    const matches = named.filter((file) => file !== from && file.toLowerCase().endsWith(ending.toLowerCase()));
    const cost = (file: string): number => distance(from, file) + (file.endsWith(ending) ? 0 : 0.5);
    const least = matches.reduce((best, file) => Math.min(best, cost(file)), Infinity);
    return matches.filter((file) => cost(file) === least).sort();
  }
}
