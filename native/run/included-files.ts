import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { DeviceSource } from '../../model/launch';

const includeLine = /^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm;
/** What each file included when it was last read, so that a rerun only has to look at its time. */
const known = new Map<string, { modified: number; names: string[] }>();

function namesIn(text: string): string[] {
  return Array.from(text.matchAll(includeLine), (match) => match[1]!);
}

/** The project headers that a source may include, with their times: saving one must rebuild the kernel. */
export function includedFiles({ text, includePaths }: DeviceSource): [string, number][] {
  const found = new Map<string, number>();
  const visit = (names: readonly string[], folders: readonly string[]): void => {
    for (const file of names.flatMap((name) => folders.map((folder) => path.resolve(folder, name)))) {
      const status = found.has(file) ? undefined : statSync(file, { throwIfNoEntry: false });
      if (!status?.isFile()) continue;
      const modified = status.mtimeMs;
      found.set(file, modified);
      if (known.get(file)?.modified !== modified)
        known.set(file, { modified, names: namesIn(readFileSync(file, 'latin1')) });
      visit(known.get(file)!.names, [path.dirname(file), ...includePaths]);
    }
  };
  visit(namesIn(text), ['/', ...includePaths]);
  return [...found];
}
