// Generated programs, so that the benchmark needs no download.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const common = `#pragma once
#include <cstdio>
#include <cuda_runtime.h>
#define CHECK(call) do { cudaError_t status = (call); if (status) printf("%s: %d\\n", #call, status); } while (0)
#define BLOCKS(n) (((n) + 15) / 16)
`;

function kernel(id: string, parameter: string, read: (x: string, y: string) => string): string {
  return `
// Smooths an image, weighting each neighbour by its distance and its likeness.
__global__ void smooth${id}(${parameter}float* out, int width, int height, float sigma) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float centre = ${read('x', 'y')};
  float sum = 0.0f, total = 0.0f;
  for (int dy = -2; dy <= 2; dy++) {
    for (int dx = -2; dx <= 2; dx++) {
      float value = ${read('x + dx', 'y + dy')};
      float weight = __expf(-(dx * dx + dy * dy) / sigma - (value - centre) * (value - centre));
      sum += weight * value;
      total += weight;
    }
  }
  out[y * width + x] = sum / total;
}
`;
}

function host(id: string, input: string, before: string, argument: string, after: string): string {
  return `
void run${id}(${input}, float* result, int width, int height) {
  float* out = nullptr;
  CHECK(cudaMalloc(&out, width * height * sizeof(float)));
${before}
  dim3 block(16, 16), grid(BLOCKS(width), BLOCKS(height));
  smooth${id}<<<grid, block>>>(${argument}out, width, height, 2.0f);
  CHECK(cudaMemcpy(result, out, width * height * sizeof(float), cudaMemcpyDeviceToHost));
${after}
  CHECK(cudaFree(out));
}
`;
}

const upload = `  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  CHECK(cudaMallocArray(&array, &format, width, height));
  size_t pitch = width * sizeof(float);
  CHECK(cudaMemcpy2DToArray(array, 0, 0, pixels, pitch, pitch, height, cudaMemcpyHostToDevice));`;

const createObject = `${upload}
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaTextureDesc sampler = {};
  sampler.filterMode = cudaFilterModePoint;
  cudaTextureObject_t image = 0;
  CHECK(cudaCreateTextureObject(&image, &resource, &sampler, nullptr));`;

const pixels = 'const float* pixels';

const units = {
  plain: (id: string): string =>
    kernel(id, 'const float* in, ', (x, y) => `in[max(${y}, 0) * width + max(${x}, 0)]`) +
    host(id, pixels, '', 'pixels, ', ''),
  object: (id: string): string =>
    kernel(id, 'cudaTextureObject_t image, ', (x, y) => `tex2D<float>(image, ${x} + 0.5f, ${y} + 0.5f)`) +
    host(
      id,
      pixels,
      createObject,
      'image, ',
      '  CHECK(cudaDestroyTextureObject(image));\n  CHECK(cudaFreeArray(array));',
    ),
  reference: (id: string): string =>
    `\ntexture<float, 2> image${id};\n` +
    kernel(id, '', (x, y) => `tex2D(image${id}, ${x} + 0.5f, ${y} + 0.5f)`) +
    host(
      id,
      pixels,
      `${upload}\n  CHECK(cudaBindTextureToArray(image${id}, array));`,
      '',
      '  CHECK(cudaFreeArray(array));',
    ),
};

export function lineCount(text: string): number {
  return text.split('\n').length - 1;
}

function sourceOf(kind: keyof typeof units, name: string, lines: number): string {
  const count = Math.ceil(lines / lineCount(units[kind]('')));
  return `#include "common.h"\n${Array.from({ length: count }, (_, index) => units[kind](`${name}_${index}`)).join('')}`;
}

function writeSource(folder: string, name: string, text: string): string {
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, 'common.h'), common);
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

/** One file in which every kernel reads a texture. */
export function writeLoneFile(folder: string, lines: number, kind: 'object' | 'reference' = 'object'): string {
  return writeSource(folder, 'filters.cu', sourceOf(kind, '', lines));
}

/** Files of 400 lines, 50 to a folder. One in 25 uses textures, as in the public projects that were measured. */
export function writeProject(folder: string, lines: number): string {
  for (let index = 0; index < lines / 400; index++) {
    const kind = index % 50 === 0 ? 'object' : index % 50 === 25 ? 'reference' : 'plain';
    writeSource(path.join(folder, `part${Math.floor(index / 50)}`), `file${index}.cu`, sourceOf(kind, `${index}`, 400));
  }
  return folder;
}
