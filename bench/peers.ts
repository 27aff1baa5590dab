import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import which from 'which';

export const texelscope = [process.execPath, path.resolve('dist/cli.js')];
export const cppcheck = which.sync('cppcheck', { nothrow: true });

const toolkit = process.env.CUDA_PATH ?? '/usr/local/cuda';

/** It needs a CUDA toolkit's headers. */
export const clangd =
  existsSync(toolkit) && (which.sync('clangd-19', { nothrow: true }) ?? which.sync('clangd', { nothrow: true }));

/** Lets clangd read the CUDA files of a folder. */
export function prepareForClangd(folder: string): void {
  // Clang's CUDA wrapper includes these, which CUDA 13 lacks or it cannot read.
  for (const name of ['texture_fetch_functions.h', 'curand_mtgp32_kernel.h'])
    writeFileSync(path.join(folder, name), '');
  const flags = ['-xcuda', `--cuda-path=${toolkit}`, '--cuda-host-only', '-nocudalib', '-Wno-unknown-cuda-version'];
  writeFileSync(path.join(folder, 'compile_flags.txt'), [...flags, `-I${folder}`].join('\n'));
}
