import type { Launch } from '../../model/launch';
import { Engine } from '../../server/engine';
import { planSample } from '../../server/kernel';
import { valueAt } from '../../server/kernel/launch-paths';
import type { SampleRequest } from '../../server/kernel/plan';
import type { ProjectOptions } from '../../server/project/project';
import { projectOf } from '../support/project';

export const file = '/project/main.cu';

export function planOf(fixture: string, request: Partial<SampleRequest> = {}, options?: ProjectOptions) {
  return planSample(new Engine(projectOf(fixture, options)), { file, ...request });
}

export function valuesAt(launch: Launch, paths: string[]) {
  return Object.fromEntries(paths.map((path) => [path, valueAt(launch, path)]));
}

export const position = 'int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;';

/** Host code that leaves a texture of `texel` in the variable `name`. */
export function creation(name: string, texel: string, size: string, sampler = '') {
  return `
  cudaChannelFormatDesc ${name}Format = cudaCreateChannelDesc<${texel}>();
  cudaArray_t ${name}Array;
  cudaMallocArray(&${name}Array, &${name}Format, ${size});
  cudaResourceDesc ${name}Resource = {};
  ${name}Resource.resType = cudaResourceTypeArray;
  ${name}Resource.res.array.array = ${name}Array;
  cudaTextureDesc ${name}Sampler = {};
  ${sampler.replaceAll(/(^|; )(?=\w)/g, `$1${name}Sampler.`)}
  cudaTextureObject_t ${name};
  cudaCreateTextureObject(&${name}, &${name}Resource, &${name}Sampler, nullptr);`;
}
