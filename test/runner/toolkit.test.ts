// Finding CUDA on machines unlike this one: folders laid out as its installers do, and a driver that only lists GPUs.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../support/scratch';
import { lacks, toolsFolder } from '../tools';
import { kernelOf, launchOf, newRunner, sourceOf } from './launches';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

async function lookUp(platform: NodeJS.Platform, files: string[], variables: Record<string, string>) {
  const folder = scratchFolder(Object.fromEntries(files.map((file) => [file, ''])));
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, path.join(folder, value));
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  vi.resetModules();
  const { driverLibraries, findNvrtcLibraries, findToolkits } = await import('../../native/toolkit');
  const toolkits = findToolkits({});
  const own = (found: (string | undefined)[]) =>
    found.flatMap((file) => (file?.startsWith(folder) ? path.relative(folder, file) : []));
  return {
    driver: driverLibraries[0],
    nvrtc: own(findNvrtcLibraries(toolkits)),
    nvcc: own(toolkits.map(({ nvcc }) => nvcc)),
  };
}

test('on Windows, the newest toolkit comes first, with its libraries in bin or bin/x64', async () => {
  const cuda = 'NVIDIA GPU Computing Toolkit/CUDA';
  const nvrtc = [`${cuda}/v13.0/bin/x64/nvrtc64_130_0.dll`, `${cuda}/v9.2/bin/nvrtc64_92_0.dll`];
  const nvcc = [`${cuda}/v13.0/bin/nvcc.exe`];
  const files = [...nvrtc, ...nvcc, `${cuda}/v13.0/bin/x64/nvrtc-builtins64_130.dll`];
  expect(await lookUp('win32', files, { ProgramFiles: '' })).toEqual({ driver: 'nvcuda.dll', nvrtc, nvcc });
});

test("on Linux, CUDA_HOME comes before conda, and the loader's path last", async () => {
  const nvrtc = ['home/lib64/libnvrtc.so.12', 'conda/lib/libnvrtc.so.13', 'loose/libnvrtc.so.11.2'];
  const variables = { CUDA_HOME: 'home', CONDA_PREFIX: 'conda', LD_LIBRARY_PATH: 'loose' };
  const found = await lookUp('linux', [...nvrtc, 'conda/bin/nvcc'], variables);
  expect(found).toEqual({ driver: 'libcuda.so.1', nvrtc, nvcc: ['conda/bin/nvcc'] });
});

function runnerWithDriver(version: number, device?: number) {
  const folder = scratchFolder({
    'driver.cpp': `#include <stdio.h>
      extern "C" {
      int cuInit(unsigned) { return 0; }
      int cuDriverGetVersion(int* version) { *version = ${version}; return 0; }
      int cuDeviceGetCount(int* count) { *count = 2; return 0; }
      int cuDeviceGet(int* device, int ordinal) { *device = ordinal; return 0; }
      int cuDeviceGetName(char* name, int size, int device) { snprintf(name, size, device ? "Large" : "Small"); return 0; }
      int cuDeviceGetAttribute(int* value, int which, int device) { *value = which != 75 ? 0 : device ? 9 : 3; return 0; }
      int cuDevicePrimaryCtxRetain(void*, int) { return 2; }
      }`,
  });
  execFileSync('c++', ['-shared', '-fPIC', 'driver.cpp', '-o', 'libcuda.so.1'], { cwd: folder });
  vi.stubEnv('LD_LIBRARY_PATH', folder);
  const runner = newRunner({ cudaPath, device });
  onTestFinished(() => runner.dispose());
  return runner;
}

const cudaPath = path.join(toolsFolder, 'nvrtc');
const request = { source: sourceOf(kernelOf('out[x] = 1;')), launch: launchOf(), backend: 'auto' } as const;

describe.skipIf(process.platform !== 'linux' || lacks('NVRTC', existsSync(cudaPath)))('with two GPUs', () => {
  test('both are listed, and the chosen one is judged', async () => {
    const { gpus, obstacles } = await runnerWithDriver(99000, 1).survey();
    expect(gpus).toEqual(['0: Small (compute capability 3.0)', '1: Large (compute capability 9.0)']);
    expect(obstacles.gpu).toBeUndefined();
  });

  test.each([
    ['a driver that is older than every compiler', 10020, 1, /supports CUDA 10\.2.*Update the driver/],
    ['a GPU that is too old for them', 99000, 0, /this GPU cannot run what NVRTC/],
    ['a GPU whose memory is full', 99000, 1, /out of memory/],
    ['a GPU that is not there', 99000, 2, /no GPU 2\. The driver lists 0 \(Small\), 1 \(Large\)/],
  ])('%s leaves the kernel to the CPU, with the reason', async (_, version, device, reason) => {
    const { backend, notes } = await runnerWithDriver(version, device).run(request);
    expect([backend, ...notes]).toEqual(['cpu', expect.stringMatching(reason)]);
  });
});
