// Finds CUDA and a C++ compiler in the places that each platform documents.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import which from 'which';
import type { RunnerSettings } from './protocol';

const onWindows = process.platform === 'win32';
const target = process.arch === 'arm64' ? 'sbsa-linux' : 'x86_64-linux';
const multiarch = process.arch === 'arm64' ? 'aarch64-linux-gnu' : 'x86_64-linux-gnu';

/** Names to load the driver by. WSL and container runtimes keep it in folders of their own. */
export const driverLibraries = onWindows
  ? ['nvcuda.dll']
  : ['libcuda.so.1', '/usr/lib/wsl/lib/libcuda.so.1', '/usr/local/nvidia/lib64/libcuda.so.1'];

export interface Toolkit {
  readonly root: string;
  /** The folder with cuda.h; a runtime-only install has none. */
  readonly include?: string;
  readonly libraryFolders: readonly string[];
  readonly nvcc?: string;
}

/** Paths of the entries of a folder whose names match, highest version first. */
function entriesMatching(folder: string, pattern: RegExp): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => pattern.test(name))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => path.join(folder, name));
}

function existing(root: string, candidates: readonly string[]): string[] {
  return candidates.map((candidate) => path.join(root, candidate)).filter((candidate) => existsSync(candidate));
}

function usualRoots(): string[] {
  if (!onWindows) return ['/usr/local/cuda', ...entriesMatching('/usr/local', /^cuda-\d/), '/opt/cuda', '/usr'];
  const programs = process.env.ProgramFiles ?? 'C:\\Program Files';
  return entriesMatching(path.join(programs, 'NVIDIA GPU Computing Toolkit', 'CUDA'), /^v\d/);
}

/** Every folder that may hold a toolkit or part of one, the preferred first. */
export function findToolkits({ cudaPath }: RunnerSettings): Toolkit[] {
  const { CUDA_PATH, CUDA_HOME, CONDA_PREFIX } = process.env;
  const nvcc = which.sync('nvcc', { nothrow: true });
  const besideNvcc = nvcc && path.resolve(realpathSync(nvcc), '../..');
  const conda = CONDA_PREFIX && path.join(CONDA_PREFIX, onWindows ? 'Library' : '');
  const roots = [cudaPath, CUDA_PATH, CUDA_HOME, besideNvcc, conda, ...usualRoots()].flatMap((root) =>
    root && existsSync(root) ? [realpathSync(root)] : [],
  );
  const libraries = onWindows ? ['bin/x64', 'bin'] : ['lib64', 'lib', `targets/${target}/lib`, `lib/${multiarch}`];
  return [...new Set(roots)].map((root) => {
    const [header] = existing(root, ['include/cuda.h', `targets/${target}/include/cuda.h`]);
    return {
      root,
      include: header && path.dirname(header),
      libraryFolders: existing(root, libraries),
      nvcc: existing(root, [onWindows ? 'bin/nvcc.exe' : 'bin/nvcc'])[0],
    };
  });
}

/** Paths of NVRTC in the toolkits, then on the loader's search path. */
export function findNvrtcLibraries(toolkits: readonly Toolkit[]): string[] {
  const searchPath = (process.env[onWindows ? 'PATH' : 'LD_LIBRARY_PATH'] ?? '').split(path.delimiter).filter(Boolean);
  const folders = [...toolkits.flatMap((toolkit) => toolkit.libraryFolders), ...searchPath];
  const found = folders.flatMap((folder) => entriesMatching(folder, /^(libnvrtc\.so\.[\d.]+|nvrtc64_\d+_0\.dll)$/));
  return [...new Set(found.filter((library) => existsSync(library)).map((library) => realpathSync(library)))];
}

/** GCC, Clang, or a compiler that takes their options. */
export function findHostCompiler({ compiler }: RunnerSettings): string | undefined {
  const names = compiler ? [compiler] : [process.env.CXX, 'c++', 'g++', 'clang++'];
  return names.map((name) => name && which.sync(name, { nothrow: true })).find(Boolean) ?? undefined;
}

/** Where what is built on first use is kept. It may not exist yet. */
export function cacheFolder(): string {
  const usual = path.join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  return path.join((onWindows ? process.env.LOCALAPPDATA : process.env.XDG_CACHE_HOME) || usual, 'texelscope');
}
