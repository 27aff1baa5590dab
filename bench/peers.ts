import { existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { openProject } from '../server/project/load';

export const texelscope = [process.execPath, path.resolve('dist/cli.js')];
export const cppcheck = which.sync('cppcheck', { nothrow: true });

const toolkit = process.env.CUDA_PATH ?? '/usr/local/cuda';
const clangd = which.sync('clangd-19', { nothrow: true }) ?? which.sync('clangd', { nothrow: true });

export const withoutClangd = 'needs clangd and a CUDA toolkit';

/** The command with which clangd reads a CUDA file, and finds the headers that Texelscope does. */
export async function clangdFor(file: string, scratch: string): Promise<string[] | undefined> {
  if (!clangd || !existsSync(toolkit)) return undefined;
  const folder = mkdtempSync(path.join(scratch, 'clangd'));
  // Clang's CUDA wrapper includes these, which CUDA 13 lacks or it cannot read.
  for (const name of ['texture_fetch_functions.h', 'curand_mtgp32_kernel.h'])
    writeFileSync(path.join(folder, name), '');
  const flags = ['-xcuda', `--cuda-path=${toolkit}`, '--cuda-host-only', '-nocudalib', '-Wno-unknown-cuda-version'];
  const includes = [folder, ...(await includePathsOf(file))].map((each) => `-I${each}`);
  writeFileSync(path.join(folder, 'compile_flags.txt'), [...flags, ...includes].join('\n'));
  return [clangd, `--compile-commands-dir=${folder}`];
}

async function includePathsOf(file: string): Promise<Set<string>> {
  const { project } = await openProject([file]);
  const folders = new Set<string>();
  const files = new Set([file]);
  for (const each of files) {
    for (const { header, resolved } of project.source(each)!.includeDirectives()) {
      if (resolved) files.add(resolved);
      if (resolved?.endsWith(header)) folders.add(resolved.slice(0, -header.length));
    }
  }
  return folders;
}
