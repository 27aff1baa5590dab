// Small device sources and launches, for the runner's tests and its benchmark.
import path from 'node:path';
import { fetchFunctions } from '../../model/fetch-functions';
import {
  type DeviceSource,
  type FetchSite,
  type Launch,
  type LaunchBuffer,
  type LaunchTexture,
  lineMarker,
  type ScalarType,
  siteMarker,
  type Value,
} from '../../model/launch';
import { type Sampler, zeroSampler } from '../../model/sampler';
import { Driver } from '../../native/gpu/driver';
import type { RunnerSettings } from '../../native/protocol';
import { Runner } from '../../native/runner-client';

export const file = path.resolve('/project/my kernel.cu');

/** Marks every fetch in a piece of device code whose kernel is `k`. */
export function sourceOf(code: string, more: Partial<DeviceSource> = {}): DeviceSource {
  const sites: FetchSite[] = [];
  const text = code.replace(/\b(?:tex|surf)\w+(?=[<(])/g, (fetch, offset: number) => {
    if (!fetchFunctions.has(fetch)) return fetch;
    sites.push({ file, line: code.slice(0, offset).split('\n').length, column: 1, fetch, text: fetch });
    return siteMarker(sites.length - 1) + fetch;
  });
  return { text: lineMarker(file, 1) + text, sites, kernel: 'k', includePaths: [], defines: [], ...more };
}

export function textureOf(more: Partial<LaunchTexture> = {}, sampler: Partial<Sampler> = {}): LaunchTexture {
  return {
    name: 'image',
    resource: 'array',
    shape: '2D',
    format: { type: 'f32', channels: 1 },
    size: [8, 8, 1],
    levels: 1,
    blockView: false,
    data: { kind: 'pattern', pattern: 'index' },
    ...more,
    sampler: { ...zeroSampler, ...sampler },
  };
}

export function bufferOf(width: number, height = 1, more: Partial<LaunchBuffer> = {}): LaunchBuffer {
  const data = { kind: 'pattern', pattern: 'zeros' } as const;
  return { name: 'out', type: 'f32', channels: 1, size: [width, height, 1], data, ...more };
}

export const scalar = (type: ScalarType, value: number): Value => ({ kind: 'scalar', type, value });
export const pointer = (name = 'out'): Value => ({ kind: 'pointer', name });
export const handle = (name = 'image'): Value => ({ kind: 'texture', name });

/** By default, 8 x 8 threads in four blocks, for `k(cudaTextureObject_t, float*)`. */
export function launchOf(more: Partial<Launch> = {}, values: Value[] = [handle(), pointer()]): Launch {
  return {
    grid: [2, 2, 1],
    block: [4, 4, 1],
    sharedBytes: 0,
    arguments: values.map((value, i) => ({ name: `argument${i}`, value })),
    symbols: [],
    buffers: [bufferOf(8, 8)],
    textures: [textureOf()],
    origins: {},
    ...more,
  };
}

/** A kernel for the default launch, whose statements start on line 3 and may use `t`, `out`, `x` and `y`. */
export function kernelOf(statements: string): string {
  return `__global__ void k(cudaTextureObject_t t, float* out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    ${statements}
  }`;
}

export function newRunner(settings: RunnerSettings = {}): Runner {
  return new Runner(path.resolve('dist/runner.js'), settings);
}

export async function floatsOf(runner: Runner, run: number, name = 'out'): Promise<number[]> {
  return [...new Float32Array(new Uint8Array(await runner.ask(run, 'bytes', [{ kind: 'buffer', name }])).buffer)];
}

function findsGpu(): boolean {
  try {
    return new Driver().devices().length > 0;
  } catch {
    return false;
  }
}

export const hasGpu = findsGpu();
