// Turns a stack into the line of the user's own code that made the call.
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { firstSourceOf, isNvccTemporary } from './first-source';
import type { Stack } from './protocol';
import { parseSignature } from './signature';

export interface CallSite {
  readonly function: string;
  /** Known where the program was built with `-g`. */
  readonly file?: string;
  readonly line?: number;
}

const foreignModule = /^(libcuda|libcupti|libcudart|libc[.-]|ld-linux|libpython|python|libffi)|[/]site-packages[/]/;
/** The runtime, which is usually linked into the program, and the stubs that nvcc writes for a launch. */
const foreignFunction = /^(\?\?|_start|_*cuda[A-Z]|libcudart|__(wrapper__)?device_stub|std::|__gnu_cxx::)/;

/** Innermost first, with the calls that were inlined. */
async function framesAt(module: string, address: number): Promise<CallSite[]> {
  const flags = ['--functions', '--demangle', '--inlines', `--exe=${module}`, address.toString(16)];
  // A finding without its line is still worth reporting.
  const { stdout } = await promisify(execFile)('addr2line', flags).catch(() => ({ stdout: '' }));
  const frames = [...stdout.matchAll(/(.*)\n(.*):(\d+|\?).*\n/g)].map(async ([, name, named, line]) => {
    const site = { function: parseSignature(name!).name };
    const file = isNvccTemporary(named!) ? await firstSourceOf(module, named!) : named;
    return Number(line) > 0 && file && path.isAbsolute(file)
      ? { ...site, file: path.normalize(file), line: Number(line) }
      : site;
  });
  return Promise.all(frames);
}

export class CallSites {
  private readonly known = new Map<string, Promise<CallSite[]>>();

  /** A launch passes through a host function with the name of its `kernel`, which is no call site either. */
  async of(stack: Stack, kernel?: string): Promise<CallSite | undefined> {
    for (const [module, address] of stack) {
      if (foreignModule.test(path.basename(module)) || foreignModule.test(module)) continue;
      const key = `${address} ${module}`;
      if (!this.known.has(key)) this.known.set(key, framesAt(module, address));
      const frames = await this.known.get(key)!;
      const site = frames.find((frame) => frame.function !== kernel && !foreignFunction.test(frame.function));
      if (site) return site;
    }
    return undefined;
  }
}
