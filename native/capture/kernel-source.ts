// Finds the kernel of a capture among the user's own files. A capture holds no code, and no path that is followed.
import { createHash } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { glob } from 'tinyglobby';
import { cacheFolder } from '../toolkit';
import { kernelsOfScript } from './python-kernels';
import type { Capture } from './reader';
import { parseSignature } from './signature';

const sourceFiles = '**/*.{cu,cuh,h,hpp,inl,cpp,py}';
const notSources = ['**/node_modules', '**/site-packages'];

function definesKernel(text: string, name: string): boolean {
  return new RegExp(`__global__[^;{}]{0,400}\\b${name}\\s*\\([^;{}]{0,8000}\\{`).test(text);
}

/** The likeliest files under these folders: those of the recorded name, and of them the ones beside the capture. */
export async function findKernelSources(capture: Capture, folders: readonly string[]): Promise<string[]> {
  const [name] = /\w+$/.exec(parseSignature(capture.kernel).name) ?? [];
  if (!name) return [];
  const found = new Set<string>();
  for (const cwd of folders) {
    for (const file of await glob(sourceFiles, {
      cwd,
      ignore: notSources,
      absolute: true,
      followSymbolicLinks: false,
    })) {
      const text = await readFile(file, 'latin1').catch(() => '');
      // A macro may define the kernel, in the file that the user named.
      if (path.basename(file) === capture.source ? text.includes(name) : definesKernel(text, name))
        found.add(path.resolve(file));
    }
  }
  const stemOf = (file: string): string => path.parse(file).name;
  const preferences = [
    (file: string) => path.basename(file) === capture.source,
    (file: string) => path.dirname(file) === path.dirname(capture.path),
    (file: string) => stemOf(file) === stemOf(capture.program),
  ];
  return preferences.reduce(
    (files, prefers) => (files.some(prefers) ? files.filter(prefers) : files),
    [...found].sort(),
  );
}

/**
 * Plans a kernel from a file, which may be a Python script. Its kernels are then planned from a copy,
 * and the plan, which is plain JSON, is made to name the script in its place.
 */
export async function planFrom<Plan>(
  file: string,
  readScript: () => PromiseLike<string>,
  plan: (file: string) => PromiseLike<Plan>,
): Promise<Plan> {
  if (path.extname(file) !== '.py') return plan(file);
  const text = kernelsOfScript(await readScript());
  const copy = path.join(
    cacheFolder(),
    'scripts',
    `${createHash('sha256').update(text).digest('hex').slice(0, 16)}.cu`,
  );
  await mkdir(path.dirname(copy), { recursive: true, mode: 0o700 });
  await writeFile(copy, text);
  const renamed = (_key: string, value: unknown): unknown =>
    typeof value !== 'string'
      ? value
      : value === copy
        ? file
        : value.replaceAll(JSON.stringify(copy), () => JSON.stringify(file));
  return JSON.parse(JSON.stringify(await plan(copy)), renamed) as Plan;
}
