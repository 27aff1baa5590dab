// GNU addr2line, up to 2.42 at least, takes the first source of a DWARF 5 line table for the file that was compiled.
// Under nvcc that is a temporary file, and the first source is the user's.
import { spawn } from 'node:child_process';
import path from 'node:path';
import { createInterface } from 'node:readline';

export function isNvccTemporary(file: string): boolean {
  return file.endsWith('.cudafe1.cpp');
}

/** File 1 of the line table whose file 0 is `compiled`. */
export async function firstSourceOf(module: string, compiled: string): Promise<string | undefined> {
  const dump = spawn('readelf', ['--wide', '--debug-dump=rawline', module], {
    env: { ...process.env, LC_ALL: 'C' },
    stdio: ['ignore', 'pipe', 'ignore'],
  }).on('error', () => undefined);
  const folders: string[] = [];
  let follows = false;
  try {
    for await (const line of createInterface({ input: dump.stdout })) {
      const [, entry, folder, name] = /^ +(\d+)\t(?:\(udata\)\t(\d+)\t)?.*?offset: \w+\): (.*)/.exec(line) ?? [];
      if (name === undefined) continue;
      if (folder === undefined) folders[Number(entry)] = name;
      else if (follows) return path.resolve(folders[0]!, folders[Number(folder)]!, name);
      else follows = entry === '0' && path.basename(name) === path.basename(compiled);
    }
    return undefined;
  } finally {
    dump.kill();
  }
}
