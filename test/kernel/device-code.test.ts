// Each program is cut, run on the CPU and, where NVRTC is at hand, compiled for a GPU.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { Builder } from '../../native/gpu/builder';
import { RunFailure } from '../../native/protocol';
import type { SamplePlan } from '../../server/kernel/plan';
import { newRunner } from '../runner/launches';
import { lacks, toolsFolder } from '../tools';
import { creation, planOf } from './plans';

const runner = newRunner();
afterAll(() => runner.dispose());

const launched = (values = '') => `\nvoid run(float *o, cudaTextureObject_t t) { k<<<1, 4>>>(o, t${values}); }`;
const kernel = (body: string, parameters = '') =>
  `__global__ void k(float *o, cudaTextureObject_t t${parameters}) { ${body} }`;

/** The program, then `file:line fetches` for each site. */
const programs: Record<string, [string, string[]]> = {
  'host code all around': [
    `#include <thrust/sort.h>
     #include <GL/glew.h>
     using namespace std;
     using std::vector;
     static vector<int> scale;
     const std::string gain = "high";
     inline int twice(int x) { return atoi("2") * x; }
     __device__ float twice(float x) { return 2 * x; }
     ${kernel('float scale = 1, gain = 2; *o = twice(gain * scale * tex1D<float>(t, 0));')}${launched()}`,
    ['main.cu:9 4'],
  ],
  'headers, namespaces and operators': [
    `#include "math.cuh"
     namespace v = geometry::vectors;
     using namespace geometry;
     ${kernel('float2 p = make_float2(1, 2) * v::scale; *o = look(t, p);')}${launched()}
     //- math.cuh
     #pragma once
     __device__ inline float2 operator*(float2 a, float b) { return make_float2(a.x * b, a.y * b); }
     namespace geometry { namespace vectors { constexpr float scale = 2; }
     __device__ float look(cudaTextureObject_t t, float2 p) { return tex2D<float>(t, p.x, p.y); } }`,
    ['math.cuh:4 4'],
  ],
  'a class with host members': [
    `class Image {
     public:
       Image(const char *name) : label(name) { cudaMalloc(&scratch, 4); }
       ~Image() { cudaFree(scratch); }
       std::vector<float> download() const;
       __device__ float at(int x) const;
       __device__ Eigen::Vector3f unused() const { return {}; }
     private:
       std::string label; FILE *log; float *scratch; char flag; cudaTextureObject_t handle;
     };
     __device__ float Image::at(int x) const { return tex1D<float>(handle, x); }
     __global__ void k(float *o, Image image) { *o = image.at(threadIdx.x); }
     void run(float *o, const Image &image) { k<<<1, 4>>>(o, image); }`,
    ['main.cu:11 4'],
  ],
  'fetches in macros': [
    `#define TAP(x) ::tex1D<float>(t, x)
     #define FETCH tex1D<float>
     #define APPLY(f, x) f(t, x)
     ${kernel('*o = TAP(0) + TAP(1) + FETCH(t, 2) + APPLY(tex1D<float>, 3);')}${launched()}`,
    ['main.cu:1 8', 'main.cu:2 4', 'main.cu:4 4'],
  ],
  'a pasted fetch': [
    `#define SAMPLE(n, ...) tex##n##D<float>(t, __VA_ARGS__)
     ${kernel('*o = SAMPLE(2, 0, 1);')}${launched()}`,
    ['main.cu:2 4'],
  ],
  'a kernel that a macro defines along with host code': [
    `#define DEFINE(T) __global__ void k(T *o, cudaTextureObject_t t) { *o = tex1D<T>(t, 0); } \\
       void run(T *o, cudaTextureObject_t t) { k<<<1, 4>>>(o, t); cudaDeviceSynchronize(); }
     DEFINE(float)`,
    ['main.cu:3 4'],
  ],
  'conditions across the head of a kernel, and macros that change': [
    `#define N 1
     __device__ int first() { return N; }
     #undef N
     #define N 3
     #ifdef WIDE
     __global__ void k(double *o, cudaTextureObject_t t) {
     #else
     __global__ void k(float *o, cudaTextureObject_t t) {
     #endif
       for (int i = first(); i < N; i++) *o += tex1D<float>(t, i);
     }${launched()}`,
    ['main.cu:10 8'],
  ],
  'a table that is included': [
    `__constant__ int turns[] = {
     #include "turns.inc"
     };
     ${kernel('for (int i = 0; i < turns[1]; i++) *o += tex1D<float>(t, i);')}${launched()}
     //- turns.inc
     1, 5, 2`,
    ['main.cu:4 20'],
  ],
  'a helper in another translation unit': [
    `__device__ float look(cudaTextureObject_t t);
     ${kernel('*o = look(t);')}${launched()}
     //- look.cu
     static __device__ float where() { return 1; }
     __device__ float look(cudaTextureObject_t t) { return tex1D<float>(t, where()); }`,
    ['look.cu:2 4'],
  ],
  'shared memory, groups and a removed intrinsic': [
    `#include <cooperative_groups.h>
     namespace cg = cooperative_groups;
     extern __shared__ float tile[];
     ${kernel('tile[threadIdx.x] = tex1D<float>(t, 0); cg::sync(cg::this_thread_block()); *o = __shfl(tile[3], 0);')}
     void run(float *o, cudaTextureObject_t t) { k<<<1, 4, 16>>>(o, t); }`,
    ['main.cu:4 4'],
  ],
  references: [
    `typedef texture<uchar4, cudaTextureType2D, cudaReadModeNormalizedFloat> Colours;
     static Colours photo(0, cudaFilterModeLinear), sketch;
     texture<int> table;
     surface<void, 2> canvas;
     __device__ float4 look(Colours from) { return tex2D(from, 0.5f, 0.5f); }
     __global__ void k() {
       int i = tex1Dfetch(table, threadIdx.x);
       float4 four = tex2Dgather(sketch, 1, 1, 0);
       surf2Dwrite(look(photo).w + four.x + i, canvas, 0, 0); }
     void run() { k<<<1, 4>>>(); }`,
    ['main.cu:5 4', 'main.cu:7 4', 'main.cu:8 4', 'main.cu:9 4'],
  ],
  'a helper for the vector that a reference returns': [
    `texture<uchar4, 2, cudaReadModeNormalizedFloat> photo;
     __device__ float grey(float3 colour) { return colour.y; }
     __device__ float grey(float4 colour) { return colour.y; }
     __global__ void k(float *o) { *o = grey(tex2D(photo, 0, 0)); }
     void run(float *o) { k<<<1, 4>>>(o); }`,
    ['main.cu:4 4'],
  ],
  'a reference for each type': [
    `template <class T> struct Source { static texture<T, 1> values; };
     template <class T> texture<T, 1> Source<T>::values;
     template <class T> __global__ void k(T *o) { *o = tex1Dfetch(Source<T>::values, threadIdx.x); }
     void run(short *in, short *o) { cudaBindTexture(0, Source<short>::values, in, 64); k<<<1, 4>>>(o); }`,
    ['main.cu:3 4'],
  ],
  'padded structs, bases, unions and enumerations': [
    `enum Mode { nearest, smooth };
     struct Base { double d; char c; };
     typedef struct __align__(16) { float3 v; union { int i; double wide; }; } Aligned;
     struct Options : Base { Aligned a[2]; bool on; Mode mode; unsigned low : 3, high : 5; short2 s; };
     ${kernel('*o = options.a[1].v.x + tex1D<float>(t, options.mode == smooth);', ', Options options')}
     void run(float *o, cudaTextureObject_t t, Options options) { k<<<1, 4>>>(o, t, options); }`,
    ['main.cu:5 4'],
  ],
  'code for the host alone inside a device function': [
    `__host__ __device__ int turns() {
     #ifndef __CUDA_ARCH__
       return 1;
     #endif
       return 3; }
     ${kernel('for (int i = 0; i < turns(); i++) *o += tex1D<float>(t, i);')}${launched()}`,
    ['main.cu:6 12'],
  ],
  'variables that another translation unit defines': [
    `extern __constant__ int turns[];
     extern __constant__ float gain;
     extern __constant__ float gain;
     extern texture<float> table;
     __global__ void k(float *o) { for (int i = 0; i < turns[1]; i++) *o += gain * tex1Dfetch(table, i); }
     void run(float *o) { k<<<1, 4>>>(o); }
     //- data.cu
     __constant__ int turns[] = {1, 5};
     __constant__ float gain;`,
    ['main.cu:5 20'],
  ],
  'arrays and references as parameters, and a handle in an integer': [
    `struct Job { int turns; };
     __global__ void k(float o[], unsigned long long t, const Job &job) {
       for (int i = 0; i < job.turns; i++) o[i] = tex2D<float>(t, i, 0); }
     void run(float *o, Job *job) { ${creation('image', 'float', '8, 8').replaceAll('\n', '')}
       job->turns = 3; k<<<1, 4>>>(o, image, *job); }`,
    ['main.cu:3 12'],
  ],
  'narrow enumerations and standard arrays in a struct': [
    `#include <array>
     enum class Edge : std::uint8_t { skip, keep };
     struct Options { Edge edge; char turns; std::array<short, 2> more; };
     ${kernel('for (int i = 0; i < options.turns + options.more[1] + int(edge); i++) tex1D<float>(t, i);', ', Options options, Edge edge')}
     void run(float *o, cudaTextureObject_t t) {
       Options options; options.edge = Edge::keep; options.turns = 2; options.more[0] = 9; options.more[1] = 3;
       k<<<1, 4>>>(o, t, options, Edge::keep); }`,
    ['main.cu:4 24'],
  ],
  'names from libraries and from old toolkits': [
    `#ifdef M_PI
     #undef M_PI
     #endif
     __device__ const float M_PI = 3;
     __device__ __managed__ int done;
     __device__ float2 saturate(float2 v) { return make_float2(saturate(v.x), 0); }
     ${kernel('for (GLuint i = 0; i < turns * saturate(make_float2(M_PI, 0)).x; i++) done += cuCrealf(make_cuComplex(tex1D<float>(t, i), 0));', ', DWORD turns, cufftComplex *spectrum')}${launched(', 2, 0')}`,
    ['main.cu:7 8'],
  ],
  'a function as a template argument, and a loop over a range': [
    `struct Taps { int at[2]; __device__ const int *begin() const { return at; } __device__ const int *end() const { return at + 2; } };
     __device__ float twice(float x) { return 2 * x; }
     template <float (*apply)(float)> ${kernel('for (int i : Taps{{1, 2}}) *o += apply(tex1D<float>(t, i));')}
     void run(float *o, cudaTextureObject_t t) { k<twice><<<1, 4>>>(o, t); }`,
    ['main.cu:3 8'],
  ],
  'indices that reach outside buffers of unknown size': [
    `${kernel('int i = 100000 + tex1D<float>(t, 0); o[i > 0 ? 1 : 2] = o[-3] + o[i];')}${launched()}`,
    ['main.cu:1 4'],
  ],
  'bfloat16 and an assumption': [
    `#include <cuda_bf16.h>
     ${kernel('__builtin_assume(o); *o = __bfloat162float(__float2bfloat16(tex1D<float>(t, 0)));')}${launched()}`,
    ['main.cu:2 4'],
  ],
  'more rows and handles than are guessed': [
    `__global__ void k(float **rows, const cudaTextureObject_t *frames) {
       rows[threadIdx.x][0] = tex1D<float>(frames[threadIdx.x], 0); }
     void run(float **rows) {
       cudaTextureObject_t *frames; cudaMalloc(&frames, 20 * sizeof *frames); k<<<1, 20>>>(rows, frames); }`,
    ['main.cu:2 20'],
  ],
  'a concept of C++20': [
    `template <class T> concept Word = sizeof(T) == 4; template <Word T> __device__ T look(cudaTextureObject_t t) { return tex1D<T>(t, 0); }
     ${kernel('*o = look<float>(t);')}${launched()}`,
    ['main.cu:1 4'],
  ],
};

async function sitesOf({ source, launch }: SamplePlan) {
  const { sites } = await runner.run({ source, launch, backend: 'cpu' });
  expect(sites.map(({ misfits }) => misfits)).toEqual(sites.map(() => 0));
  return sites.map(({ file, line, fetches }) => `${path.basename(file)}:${line} ${fetches}`);
}

it.each(Object.entries(programs))('runs %s', async (_, [program, sites]) => {
  expect(await sitesOf(planOf(program))).toEqual(sites);
});

const cudaPath = path.join(toolsFolder, 'nvrtc');
describe.skipIf(lacks('NVRTC', existsSync(cudaPath)))('NVRTC', () => {
  it.each(Object.entries(programs))('compiles %s', (_, [program]) => {
    const { source, launch } = planOf(program);
    const symbols = launch.symbols.map(({ name }) => name);
    expect(new Builder({ cudaPath }, 99000, 90).build(source, symbols, true).compiler).toMatch(/^NVRTC/);
  });
});

it('gives the same code for CRLF', () => {
  for (const [program] of Object.values(programs)) {
    expect(planOf(program.replaceAll('\n', '\r\n')).source).toEqual(planOf(program).source);
  }
});

it('points a compile error at the line that has it', async () => {
  const plan = planOf(`#include "look.cuh"
    ${kernel('*o = look(t);')}
    //- look.cuh
    struct Step { void log() {
      puts("host"); }
      __device__ float size() { return missing; } };
    __device__ float look(cudaTextureObject_t t) { return tex1D<float>(t, Step().size()); }`);
  const failure = await sitesOf(plan).catch((error: unknown) => error);
  expect(failure).toBeInstanceOf(RunFailure);
  expect((failure as RunFailure).messages[0]?.at).toMatchObject({ file: '/project/look.cuh', line: 3 });
});

it('names the headers that were not found when the kernel does not compile', async () => {
  const includes = '#include <cstdio>\n#include <cuda_runtime.h>\n#include <colour_helpers.hpp>\n#include "config.h"\n';
  const plan = planOf(includes + kernel('*o = tex1D<real>(t, 0);'));
  await expect(sitesOf(plan)).rejects.toThrow(/real.*\nThese headers were not found: colour_helpers\.hpp, config\.h\./);
});

it('says that a kernel which launches another cannot run', async () => {
  const program = `__global__ void child() {}\n${kernel('if (tex1D<float>(t, 0)) child<<<1, 1>>>();')}`;
  await expect(sitesOf(planOf(program))).rejects.toThrow('launches other kernels');
});

it("builds with the file's own defines", async () => {
  const program = kernel('for (int i = 0; i < TAPS; i++) *o += tex1D<float>(t, i);') + launched();
  expect(await sitesOf(planOf(program, {}, { defines: ['TAPS=7'] }))).toEqual(['main.cu:1 28']);
});

it("has the libraries of C++20 and libcu++, and is not misled by a variable's name", async () => {
  const body = 'cuda::std::array<float, 1> at{std::numbers::pi_v<float>}; *o = tex1D<float>(t, at[0]);';
  expect(await sitesOf(planOf(`#include <cuda/std/array>\n${kernel(body)}${launched()}`))).toEqual(['main.cu:2 4']);
  expect(planOf(kernel('float span = 2; *o = std::abs(tex1D<float>(t, span));')).source.isCpp20).toBe(false);
});

it('runs a loop that a macro asks to unroll', async () => {
  const body = '\nUNROLL\nfor (int i = 0; i < 2; i++) *o += tex1D<float>(t, i);';
  expect(await sitesOf(planOf(`#define UNROLL #pragma unroll\n${kernel(body)}${launched()}`))).toEqual(['main.cu:4 8']);
});

it('leaves a variable alone that is named like a fetch', () => {
  const program = '__global__ void k(float *o, cudaTextureObject_t tex3D) { *o = tex2D<float>(tex3D, 0, 0); }';
  expect(planOf(program).source.sites.map(({ fetch }) => fetch)).toEqual(['tex2D']);
});
