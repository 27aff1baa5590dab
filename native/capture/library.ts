// Builds the injected library with the user's toolkit, once.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import type { RunnerSettings } from '../protocol';
import { cacheFolder, findHostCompiler, findToolkits, type Toolkit } from '../toolkit';
import agent from './library/agent.h?raw';
import channel from './library/channel.h?raw';
import describe from './library/describe.h?raw';
import driver from './library/driver.h?raw';
import inject from './library/inject.cpp?raw';
import json from './library/json.h?raw';
import launch from './library/launch.h?raw';
import memory from './library/memory.h?raw';
import objects from './library/objects.h?raw';
import stack from './library/stack.h?raw';

const headers = { agent, channel, describe, driver, json, launch, memory, objects, stack };

/** The first that has `cuFuncGetParamInfo`, as `CUDA_VERSION` counts. */
const oldestToolkit = 12040;

interface Cupti {
  readonly includes: readonly string[];
  readonly library: string;
}

function cuptiOf({ root, include, libraryFolders }: Toolkit): Cupti | undefined {
  if (!include) return undefined;
  const extras = path.join(root, 'extras/CUPTI');
  const ownInclude = [include, path.join(extras, 'include')].find((folder) => existsSync(path.join(folder, 'cupti.h')));
  const library = [...libraryFolders, path.join(extras, 'lib64')]
    .map((folder) => path.join(folder, 'libcupti.so'))
    .find((file) => existsSync(file));
  return ownInclude && library ? { includes: [include, ownInclude], library: realpathSync(library) } : undefined;
}

export function findCupti(settings: RunnerSettings): Cupti | undefined {
  return findToolkits(settings).map(cuptiOf).find(Boolean);
}

async function compile(compiler: string, { includes, library }: Cupti, output: string): Promise<void> {
  await mkdir(path.dirname(output), { recursive: true });
  const folder = await mkdtemp(`${output}-`);
  try {
    await writeFile(path.join(folder, 'inject.cpp'), inject);
    for (const [name, text] of Object.entries(headers)) await writeFile(path.join(folder, `${name}.h`), text);
    const flags = ['-std=c++17', '-O1', '-shared', '-fPIC', '-fvisibility=hidden', '-pthread'];
    const linked = [library, '-ldl', '-Xlinker', `-rpath=${path.dirname(library)}`];
    const searched = includes.map((include) => `-I${include}`);
    await promisify(execFile)(compiler, [...flags, ...searched, 'inject.cpp', ...linked, '-o', 'built'], {
      cwd: folder,
    });
    await rename(path.join(folder, 'built'), output);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The path of the library. */
export async function buildLibrary(settings: RunnerSettings, tell: (news: string) => void): Promise<string> {
  if (process.platform !== 'linux') throw new Error('Capturing works on Linux and WSL only. Captures open anywhere.');
  const cupti = findCupti(settings);
  if (!cupti) throw new Error('Capturing needs a CUDA toolkit with CUPTI, and none was found. Set CUDA_PATH to one.');
  const cudaHeader = await readFile(path.join(cupti.includes[0]!, 'cuda.h'), 'latin1');
  const version = Number(/#define CUDA_VERSION (\d+)/.exec(cudaHeader)?.[1]);
  if (version < oldestToolkit) throw new Error(`Capturing needs CUDA 12.4 or later; ${cupti.library} is older.`);

  const recipe = JSON.stringify([inject, headers, cupti, version, process.arch]);
  const output = path.join(
    cacheFolder(),
    `capture-${createHash('sha256').update(recipe).digest('hex').slice(0, 16)}.so`,
  );
  if (existsSync(output)) return output;
  const compiler = findHostCompiler(settings);
  if (!compiler) throw new Error('Capturing needs a C++ compiler to build its library once. Install g++ or clang++.');
  tell('Building the capture library, once for this toolkit.');
  await compile(compiler, cupti, output);
  return output;
}
