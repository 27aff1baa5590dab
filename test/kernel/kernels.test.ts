import { expect, it } from 'vitest';
import { listKernels } from '../../server/kernel';
import { projectOf } from '../support/project';
import { file, planOf } from './plans';

const namesIn = (fixture: string) => listKernels(projectOf(fixture), file).map(({ name }) => name);

it('lists the kernels that fetch, however they get there', () => {
  expect(
    namesIn(`
      #include "helpers.cuh"
      #define READ(t) tex1Dfetch<float>(t, 0)
      __device__ float elsewhere(cudaTextureObject_t t);
      __global__ void direct(float *o, cudaTextureObject_t t) { *o = tex2D<float>(t, 0, 0); }
      __global__ void byMacro(float *o, cudaTextureObject_t t) { *o = READ(t); }
      __global__ void byHelper(float *o, cudaTextureObject_t t) { *o = twice(t); }
      __global__ void byMethod(float *o, Image image) { *o = image.at(1); }
      __global__ void linked(float *o, cudaTextureObject_t t) { *o = elsewhere(t); }
      __global__ void writes(cudaSurfaceObject_t s) { surf1Dwrite(1.0f, s, 0); }
      template <class F> __global__ void byFunctor(float *o, F f) { *o = f(1); }
      __global__ void onlyHolds(float *o, Image image) { *o = image.width; }
      __global__ void plain(float *o) { *o = 1; }
      void run(float *o, Lookup lookup) { byFunctor<<<1, 1>>>(o, lookup); }
      //- helpers.cuh
      __device__ float once(cudaTextureObject_t t) { return tex1D<float>(t, 0); }
      __device__ float twice(cudaTextureObject_t t) { return 2 * once(t); }
      struct Image { cudaTextureObject_t t; int width; __device__ float at(int x) { return tex1D<float>(t, x); } };
      struct Lookup { cudaTextureObject_t t; __device__ float operator()(int x) { return tex1D<float>(t, x); } };
      //- other.cu
      __device__ float elsewhere(cudaTextureObject_t t) { return tex1D<float>(t, 0); }`),
  ).toEqual(['direct', 'byMacro', 'byHelper', 'byMethod', 'linked', 'writes', 'byFunctor']);
});

const several = `
  namespace a { __global__ void k(float *o, cudaTextureObject_t t) { *o = tex1D<float>(t, 0); } }
  namespace b { __global__ void k(float *o, cudaTextureObject_t t) { *o = tex1D<float>(t, 1); } }
  __global__ void copy(float *o, cudaTextureObject_t t) { *o = tex1D<float>(t, 2); }
  __global__ void copy(int *o, cudaTextureObject_t t) { *o = tex1D<int>(t, 3); }`;

it('tells namespaces and overloads apart', () => {
  expect(namesIn(several)).toEqual(['a::k', 'b::k', 'copy', 'copy#2']);
  const fetchOf = (kernel: string) => planOf(several, { kernel }).source.sites.map(({ text }) => text);
  expect(['b::k', 'copy#2'].map(fetchOf)).toEqual([['tex1D<float>(t, 1)'], ['tex1D<int>(t, 3)']]);
});

it('lists the choices where the request names no single kernel', () => {
  expect(() => planOf(several)).toThrow('main.cu has several kernels. Choose one of: a::k, b::k, copy, copy#2.');
  expect(() => planOf(several, { kernel: 'k' })).toThrow('no single kernel called k');
  expect(() => planOf('int main() {}')).toThrow('has no kernel that reads a texture');
});

it('finds a kernel in a header that the file includes', () => {
  const plan = planOf(`#include "k.cuh"
    //- k.cuh
    __global__ void k(float *o, cudaTextureObject_t t) { *o = tex1D<float>(t, 0); }`);
  expect(plan.kernel).toMatchObject({ name: 'k', at: { file: '/project/k.cuh' } });
});
