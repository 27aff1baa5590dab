// Programs that CUDA 11 would compile, put together from the ways in which people declare, fetch, bind and launch.
import * as fc from 'fast-check';

const preambles = [
  '',
  '/* A licence\n   over two lines */',
  '#include <stdio.h>',
  '#include <stdio.h> /* printf,\n  puts */',
  '#ifdef _WIN32\n#include <windows.h>\n#endif',
  '#ifdef _WIN32\n#include <io.h>\n#else\n#include <unistd.h>\n#endif',
  '#if 0\n#include "old.h"\n#endif',
  '#ifndef BLOCK\n#define BLOCK 16\n#endif',
  '#ifdef __cplusplus\nextern "C" {\n#endif\n#include <string.h>\n#ifdef __cplusplus\n}\n#endif',
  '#ifdef NEVER\nextern "C" {\n#endif\n#include <math.h>\n#ifdef NEVER\n}\n#endif',
  'namespace tools {\n#include <assert.h>\n}',
  '#pragma pack(push, 1)\n#include <float.h>\n#pragma pack(pop)',
  '#define LONG_LINE \\\n  1',
];

const declarations = [
  (name) => `texture<float, 2> ${name};`,
  (name) => `static texture<float, cudaTextureType2D, cudaReadModeElementType>\n  ${name}(0, cudaFilterModePoint);`,
  (name) => `texture<unsigned char,2,cudaReadModeNormalizedFloat>${name};// bytes`,
  (name) => `typedef texture<float, 2> ${name}_t;\n${name}_t ${name}, ${name}_spare;`,
  (name) => `namespace { texture<int, 2> ${name}; }`,
  (name) => `namespace ${name}_space { texture<short, 2> ${name}; }\nusing namespace ${name}_space;`,
  (name) => `#ifdef WIDE\ntexture<int, 2> ${name};\n#else\ntexture<float, 2> ${name};\n#endif`,
  (name) => `#define DECLARE_${name}(T) texture<T, 2> ${name}\nDECLARE_${name}(float);`,
  (name) => `extern "C" {\ntexture<float, 2> ${name};\n}`,
];

/** Each gives what must stand before a function, and an expression for inside it. */
const fetches = [
  (name) => ['', `tex2D(${name}, 1, 2)`],
  (name) => ['', `::tex2D ( (${name}),\n 1, /* y */ 2 )`],
  (name) => ['', `tex2D(${name}, tex2D(${name}, 0, 0), 1)`],
  (name, id) => [`#define ${id}(x) \\\n  tex2D(${name}, x, 0)`, `${id}(1)`],
  (name, id) => [`#define ${id}(t) tex2D(t, 0, 0)`, `${id}(${name})`],
  (name, id) => [`#define ${id}(n) tex2D(map##n, 0, 0)`, `${id}(${name.slice('map'.length)})`],
  (name, id) => [`template <class T> __device__ float ${id}(T t) { return tex2D(t, 0, 0); }`, `${id}(${name})`],
];

/** Each wraps a value in something that device code can call. */
const helpers = [
  (id, value) => [`__device__ float ${id}() { return ${value}; }`, `${id}()`],
  (id, value) => [`__device__ float ${id}(void);\n__device__ float ${id}( void ) { return ${value}; }`, `${id}( )`],
  (id, value) => [`__device__ float ${id}(int a, int b = 1) { return ${value}; }`, `${id}(1) + ${id}(1, 2)`],
  (id, value) => [`__device__ float ${id}(int a, // first\n  int b // last\n) { return ${value}; }`, `${id}(1,\n 2\n)`],
  (id, value) => [`template <int N, class... A> __device__ float ${id}(A...) { return ${value}; }`, `${id}<1>(2, 3)`],
  (id, value) => [
    `struct ${id} { __device__ float at(int) const; };\n__device__ float ${id}::at(int) const { return ${value}; }`,
    `${id}().at(0)`,
  ],
  (id, value) => [`struct ${id} { __device__ float operator()(int) { return ${value}; } };`, `${id}()(0)`],
  (id, value) => [`struct ${id} { float v; __device__ ${id}() : v(${value}) {} };`, `${id}().v`],
  (id, value) => [`__device__ float ${id}(int) { return [&] { return ${value}; }(); }`, `${id}(0)`],
  (id, value) => [
    `__device__ float ${id}(int a\n#ifdef WIDE\n, int b\n#endif\n) { return ${value}; }`,
    `${id}(1\n#ifdef WIDE\n, 2\n#endif\n)`,
  ],
  (id, value) => [
    `#define MAKE_${id}(f) __device__ float f(int a)\nMAKE_${id}(${id}) { return ${value}; }`,
    `${id}(0)`,
  ],
];

/** Each gives a kernel that stores a value, and a statement that launches it. */
const kernels = [
  (id, value) => [`__global__ void ${id}(float* out) { *out = ${value}; }`, `${id}<<<1, 1>>>(out);`],
  (id, value) => [`__global__ void ${id}() { sink = ${value}; }`, `if (out) ${id} <<< 1, 1 >>> (); else return;`],
  (id, value) => [
    `template <class T> __global__ void __launch_bounds__(64) ${id}(T* out) { *out = ${value}; }\ntemplate __global__ void ${id}<float>(float*);`,
    `for (int i = 0; i < 2; i++) ${id}<float><<<1, 1, 0, 0>>>(out);`,
  ],
  (id, value) => [`__global__ void ${id}(float* out) { *out = ${value}; }`, `LAUNCH(${id}, out);`],
  (id, value) => [`__global__ void ${id}(float* out) { *out = ${value}; }`, `TIMED((${id}<<<1, 1>>>(out)));`],
  (id, value) => [`__global__ void ${id}(float* out) { *out = ${value}; }`, `{ auto k = ${id}; k<<<1, 1>>>(out); }`],
];

const binds = [
  (name) => `cudaBindTextureToArray(${name}, array);`,
  (name) => `CHECK(cudaBindTexture2D(0, &${name}, out, &${name}.channelDesc, 8, 8, 32));`,
  (name) => `cudaBindTextureToArray(${name}, array);\nif (out) ${name}.normalized = 1; else ${name}.normalized = 0;`,
  (name) => `bindAny(${name}, array);`,
  (name) => `cudaBindTextureToArray(${name}, array);\nswitch (*out > 0) { case 1: ${name}.filterMode = filter; }`,
];

const opening = `#define CHECK(call) do { if ((call) != cudaSuccess) return; } while (0)
#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
#define TIMED(launch) do { launch; cudaDeviceSynchronize(); } while (0)
__device__ float sink;
template <class T> void bindAny(T& any, cudaArray_t array) { cudaBindTextureToArray(any, array); }`;

const pick = (forms) => fc.nat(forms.length - 1);

const recipes = fc.record({
  preamble: fc.array(fc.constantFrom(...preambles), { maxLength: 3 }),
  references: fc.array(fc.record({ declaration: pick(declarations), bind: pick(binds) }), {
    minLength: 1,
    maxLength: 3,
  }),
  chains: fc.array(
    fc.record({
      reference: fc.nat(2),
      fetch: pick(fetches),
      helpers: fc.array(pick(helpers), { maxLength: 3 }),
      joinsPrevious: fc.boolean(),
      kernel: pick(kernels),
    }),
    { minLength: 1, maxLength: 3 },
  ),
  hasHeader: fc.boolean(),
  lineEnd: fc.constantFrom('\n', '\r\n'),
});

function write({ preamble, references, chains, hasHeader, lineEnd }) {
  const device = references.map(({ declaration }, index) => declarations[declaration](`map${index}`));
  const host = references.map(({ bind }, index) => binds[bind](`map${index}`));
  const define = ([definition, use]) => (device.push(definition), use);
  let previous = '0';
  for (const [index, chain] of chains.entries()) {
    let value = define(fetches[chain.fetch](`map${chain.reference % references.length}`, `fetch${index}`));
    if (chain.joinsPrevious) value += ` + ${previous}`;
    for (const [depth, form] of chain.helpers.entries()) value = define(helpers[form](`helper${index}${depth}`, value));
    host.push(define(kernels[chain.kernel](`kernel${index}`, value)));
    previous = value;
  }
  const run = `void run(float* out, cudaArray_t array, cudaTextureFilterMode filter) {\n${host.join('\n')}\n}`;
  const shared = [...preamble, opening, ...device].join('\n');
  const files = hasHeader
    ? { 'kernels.cuh': `#pragma once\n${shared}`, 'main.cu': `#include "kernels.cuh"\n${run}` }
    : { 'main.cu': `${shared}\n${run}` };
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replaceAll('\n', lineEnd)]));
}

/** Sources by file name. */
export const generatedPrograms = recipes.map(write);
