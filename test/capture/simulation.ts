// Scripts for simulated-program.mjs, and a toolkit that only pretends to build the library.
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../support/scratch';

export const simulatedProgram = path.join(import.meta.dirname, 'simulated-program.mjs');

/** The environment that makes `texelscope capture` use it. */
export function pretendToolkit(folder: string) {
  writeFiles(folder, {
    'include/cuda.h': '#define CUDA_VERSION 13000\n',
    'include/cupti.h': '',
    'lib/libcupti.so': '',
    compiler: '#!/bin/sh\ntouch built\n',
  });
  chmodSync(path.join(folder, 'compiler'), 0o755);
  return { CUDA_PATH: folder, CXX: path.join(folder, 'compiler'), XDG_CACHE_HOME: path.join(folder, 'cache') };
}

const hexOf = (values: ArrayBufferView) => Buffer.from(values.buffer).toString('hex');
export const words = (...values: number[]) => hexOf(BigUint64Array.from(values, BigInt));
export const floats = (...values: number[]) => hexOf(Float32Array.from(values));
export const address = (index: number) => 0x7f00_0000_0000 + index * 0x100_0000;

export const zeroedSampler = {
  address: [0, 0, 0],
  filter: 0,
  border: [0, 0, 0, 0],
  maxAnisotropy: 0,
  mipFilter: 0,
  mipBias: 0,
  minLevel: 0,
  maxLevel: 0,
  switches: { flags: 0 },
};

export function linearResource(pointer: number, bytes: number) {
  return {
    type: 2,
    levels: [],
    pointer,
    format: { code: 0x20, channels: 1 },
    bytes,
    width: bytes,
    height: 0,
    pitch: 0,
  };
}

export function linearTexture(handle: number, pointer: number, bytes: number, state = 'usable') {
  const descriptors = { resource: linearResource(pointer, bytes), sampler: zeroedSampler, view: null };
  const life = { surface: false, handle, state, createdAt: [], endedAt: [] };
  return { life, descriptors: state === 'usable' ? descriptors : null };
}

export function launchOf(signature: string, ...given: string[]) {
  return { symbol: signature, signature, grid: [1, 1, 1], block: [4, 1, 1], sharedBytes: 0, arguments: given };
}

export const copySource = `__global__ void copy(cudaTextureObject_t source, float *out)
{
    out[threadIdx.x] = tex1Dfetch<float>(source, threadIdx.x);
}
`;

export const copyLaunch = launchOf('copy(unsigned long long, float*)', words(1), words(address(1)));
export const copyStep = { launch: copyLaunch, writes: { [address(1)]: floats(1, 2, 3, 4) } };

/** What `copySource` needs. */
export const copyDevice = {
  memory: { [address(0)]: floats(1, 2, 3, 4), [address(1)]: floats(0, 0, 0, 0) },
  objects: [linearTexture(1, address(0), 16)],
};

export const h100 = { name: 'H100', attributes: Object.assign([], { 14: 512, 22: 131072, 51: 32, 70: 131072 }) };

export function refusedTexture(resource: object, sampler: object = zeroedSampler, view: object | null = null, at = []) {
  return {
    function: 'cudaCreateTextureObject',
    status: 1,
    kind: 'texture',
    given: { resource, sampler, view },
    device: h100,
    at,
  };
}

/** Builds a C++ file, and gives a stack that passes through these functions of it. */
export function framesIn(folder: string, source: string, functions: string[]) {
  const program = path.join(folder, 'app');
  execFileSync('g++', ['-g', '-xc++', source, '-o', program], { cwd: folder });
  const symbols = execFileSync('nm', ['--demangle', program], { encoding: 'utf8' });
  return functions.map((name) => [program, parseInt(new RegExp(`(\\w+) [TW] ${name}\\b`).exec(symbols)[1], 16)]);
}
