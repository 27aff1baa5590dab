import { describe, expect, test } from 'vitest';
import { migrate } from '../../server/migrate';
import { projectOf } from '../support/project';
import { apply, migrated } from './migrating';

describe('threading', () => {
  test('passes the object through helpers, prototypes and launches, and past nothing else', () => {
    expect(
      migrated(`
        texture<uchar4, 2, cudaReadModeNormalizedFloat> image;
        __device__ float red(int x);
        __device__ float half(float v) { return v / 2; }
        __device__ float red(int x) { return half(tex2D(image, x, 0).x); }
        __global__ void copy(float* out) { out[0] = red(1); }
        __global__ void clear(float* out) { out[0] = half(0); }
        void run(float* out, cudaArray_t array) {
          CHECK(cudaBindTextureToArray(image, array));  // cudaBindTextureToArray(image)
          copy<<<1, 1>>>(out);
          clear<<<1, 1>>>(out);
        }`),
    ).toMatchInlineSnapshot(`
      "static texbind::Texture<uchar4, 2, cudaReadModeNormalizedFloat> image;
      __device__ float red(int x, cudaTextureObject_t image);
      __device__ float red(int x, cudaTextureObject_t image) { return half(tex2D<float4>(image, x, 0).x); }
      __global__ void copy(float* out, cudaTextureObject_t image) { out[0] = red(1, image); }
      CHECK(texbind::bindTextureToArray(image, array));  // cudaBindTextureToArray(image)
      copy<<<1, 1>>>(out, image.object());"
    `);
  });

  test('gives a launch in another translation unit the object of the kernel’s own', () => {
    expect(
      migrated(`
        //- table.h
        texture<int> table;
        __global__ void look(int* out);
        //- look.cu
        #include "table.h"
        __global__ void look(int* out) { *out = tex1Dfetch(table, 0); }
        void fill(int* data) { cudaBindTexture(0, table, data); }
        //- main.cu
        #include "table.h"
        int main() { look<<<1, 1>>>(0); }`),
    ).toMatchInlineSnapshot(`
      "[look.cu]
      __global__ void look(int* out, cudaTextureObject_t table) { *out = tex1Dfetch<int>(table, 0); }

      cudaTextureObject_t look_table() { return table.object(); }
      void fill(int* data) { texbind::bindTexture(0, table, data); }
      [main.cu]
      int main() { look<<<1, 1>>>(0, look_table()); }
      [table.h]
      static texbind::Texture<int> table;
      __global__ void look(int* out, cudaTextureObject_t table);
      cudaTextureObject_t look_table();"
    `);
  });

  test('keeps programs with the same names apart', () => {
    const program = (type) => `
      texture<${type}> data;
      __global__ void copy() { tex1Dfetch(data, 0); }
      int main() { cudaBindTexture(0, data, 0); copy<<<1, 1>>>(); }`;
    const plain = '__global__ void copy() {}\nint main() { copy<<<1, 1>>>(); }';
    expect(migrated(`//- a.cu\n${program('int')}\n//- b.cu\n${program('float')}\n//- c.cu\n${plain}`))
      .toMatchInlineSnapshot(`
      "[a.cu]
      static texbind::Texture<int> data;
      __global__ void copy(cudaTextureObject_t data) { tex1Dfetch<int>(data, 0); }
      int main() { texbind::bindTexture(0, data, 0); copy<<<1, 1>>>(data.object()); }
      [b.cu]
      static texbind::Texture<float> data;
      __global__ void copy(cudaTextureObject_t data) { tex1Dfetch<float>(data, 0); }
      int main() { texbind::bindTexture(0, data, 0); copy<<<1, 1>>>(data.object()); }"
    `);
  });

  test('tells methods of one name apart by the class of their object', () => {
    expect(
      migrated(`
        texture<float> data;
        struct Cached { __device__ float get() { return tex1Dfetch(data, 0); } };
        struct Direct { __device__ float get() { return 1; } };
        __global__ void cached(Cached source) { source.get(); }
        __global__ void direct(Direct source) { source.get(); }
        void run() { cudaBindTexture(0, data, 0); cached<<<1, 1>>>({}); direct<<<1, 1>>>({}); }`),
    ).toMatchInlineSnapshot(`
      "static texbind::Texture<float> data;
      struct Cached { __device__ float get(cudaTextureObject_t data) { return tex1Dfetch<float>(data, 0); } };
      __global__ void cached(Cached source, cudaTextureObject_t data) { source.get(data); }
      void run() { texbind::bindTexture(0, data, 0); cached<<<1, 1>>>({}, data.object()); direct<<<1, 1>>>({}); }"
    `);
  });

  test('guards the parameter of a reference that only some builds have', () => {
    expect(
      migrated(`
        #if CACHE > 1
        texture<float> data;
        #endif
        __global__ void copy(void) {
        #if CACHE > 1
          tex1Dfetch(data, 0);
        #endif
        }
        void run() { copy<<<1, 1>>>(); }`),
    ).toMatchInlineSnapshot(`
      "static texbind::Texture<float> data;
      __global__ void copy(
      #if (CACHE > 1)
      cudaTextureObject_t data
      #endif
      ) {
      tex1Dfetch<float>(data, 0);
      void run() { copy<<<1, 1>>>(
      #if (CACHE > 1)
      data.object()
      #endif
      ); }"
    `);
  });

  test('spells no <T> in a macro that other types pass through', () => {
    expect(
      migrated(`
        #define FETCH(t) tex1Dfetch(t, 0)
        texture<float> a;
        texture<int2> b;
        __global__ void sum() { FETCH(a) + FETCH(b).x; }`),
    ).toMatchInlineSnapshot(`
      "static texbind::Texture<float> a;
      static texbind::Texture<int2> b;
      __global__ void sum(texbind::Handle<decltype(a)> a, texbind::Handle<decltype(b)> b) { FETCH(a) + FETCH(b).x; }"
    `);
  });

  test('falls back on a device variable under a library, and publishes late changes', () => {
    expect(
      migrated(`
        #include <thrust/transform.h>
        texture<float, 2> map;
        struct Height { __device__ float operator()(int x) const { return tex2D(map, x, 0); } };
        void run(cudaArray_t array, float* out) {
          map.normalized = 0;
          cudaBindTextureToArray(map, array);
          map.addressMode[0] = cudaAddressModeBorder;
          map.filterMode = cudaFilterModeLinear;
          thrust::transform(out, out + 1, out, Height());
        }`),
    ).toMatchInlineSnapshot(`
      "static texbind::Texture<float, 2> map;
      TEXBIND_GLOBAL(map);
      struct Height { __device__ float operator()(int x) const { return tex2D<float>(map_handle, x, 0); } };
      texbind::bindTextureToArray(map, array);
      texbind::update();
      global main.cu:4 \`map\` reaches its kernels through a device variable: the callers of \`operator()\` cannot pass it."
    `);
  });

  test('writes a parameter into a macro under the name that the macro uses', () => {
    expect(
      migrated(`
        #define READER(name) texture<float> name##Tex; __device__ float get_##name() { return tex1Dfetch(name##Tex, 0); }
        READER(left)
        READER(right)
        __global__ void sum() { get_left() + [] { return get_right(); }(); }`),
    ).toMatchInlineSnapshot(`
      "#define READER(name) static texbind::Texture<float> name##Tex; __device__ float get_##name(cudaTextureObject_t name##Tex) { return tex1Dfetch<float>(name##Tex, 0); }
      __global__ void sum(cudaTextureObject_t leftTex, cudaTextureObject_t rightTex) { get_left(leftTex) + [rightTex] { return get_right(rightTex); }(); }"
    `);
  });

  test('keeps an override as it is, though it does not say that it is virtual', () => {
    expect(
      migrated(`
        texture<float> data;
        struct Source { __device__ virtual float at(int i) = 0; };
        struct Cached : Source { __device__ float at(int i) { return tex1Dfetch(data, i); } };`),
    ).toMatchInlineSnapshot(`
      "static texbind::Texture<float> data;
      TEXBIND_GLOBAL(data);
      struct Cached : Source { __device__ float at(int i) { return tex1Dfetch<float>(data_handle, i); } };
      global main.cu:4 \`data\` reaches its kernels through a device variable: \`at\` is virtual."
    `);
  });

  test('takes no object among arguments that may bind it, however deep the bind', () => {
    expect(
      migrated(`
        texture<float> line;
        __global__ void copy(float* out) { *out = tex1Dfetch(line, 0); }
        float* swapped(float* data) { cudaBindTexture(0, line, data); return data + 8; }
        float* next(float* data) { return swapped(data); }
        void run(float* data) { copy<<<1, 1>>>(next(data)); }`),
    ).toContain('an argument of this launch may bind it');
  });

  test('changes a friend’s declaration with it, and passes to one that is defined in its class', () => {
    expect(
      migrated(`
        texture<float> line;
        namespace image {
        class Gain {
          friend __global__ void apply(Gain);
          friend __device__ float at(Gain gain) { return tex1Dfetch(line, 0); }
        };
        __global__ void apply(Gain gain) { at(gain); }
        }
        __global__ void outside(image::Gain gain) { at(gain); }`),
    ).toMatchInlineSnapshot(`
      "static texbind::Texture<float> line;
      friend __global__ void apply(Gain, cudaTextureObject_t line);
      friend __device__ float at(Gain gain, cudaTextureObject_t line) { return tex1Dfetch<float>(line, 0); }
      __global__ void apply(Gain gain, cudaTextureObject_t line) { at(gain, line); }
      __global__ void outside(image::Gain gain, cudaTextureObject_t line) { at(gain, line); }"
    `);
  });

  test('lets a block’s using declaration hide a helper, to the end of that block', () => {
    expect(
      migrated(`
        texture<float> line;
        __device__ float at(int i) { return tex1Dfetch(line, i); }
        namespace plain { __device__ float at(int i) { return i; } }
        __global__ void sum() { { using plain::at; at(1); } at(2); }`),
    ).toContain('{ using plain::at; at(1); } at(2, line);');
  });

  test('keeps the parameters of a kernel that a function declares for itself', () => {
    expect(
      migrated(`
        texture<float> line;
        void run() { extern __global__ void copy(float*); copy<<<1, 1>>>(0); }
        __global__ void copy(float* out) { *out = tex1Dfetch(line, 0); }`),
    ).toContain('`copy` is declared again inside a function');
  });

  test.each(['enum { line = 3 };', 'try {} catch (int line) {}', 'auto go = [line = 2] {};'])(
    'qualifies the name at a launch after %s',
    (namesake) => {
      expect(
        migrated(`
          texture<float> line;
          __global__ void copy(float* out) { *out = tex1Dfetch(line, 0); }
          void run() { ${namesake} copy<<<1, 1>>>(0); }`),
      ).toContain(`void run() { ${namesake} copy<<<1, 1>>>(0, ::line.object()); }`);
    },
  );

  test('leads a name that is pasted onto a handle’s to the other handle', () => {
    expect(
      migrated(`
        //- body.inc
        *out = SCALED(SOURCE);
        //- main.cu
        texture<float> field;
        texture<float> fieldScale;
        #define FETCH(name) tex1Dfetch(name, 0)
        #define PASTED(name) FETCH(name) * FETCH(name##Scale)
        #define SCALED(name) PASTED(name)
        #define SOURCE field
        __global__ void scale(float* out) {
        #include "body.inc"
        }`),
    ).toContain(
      '#define field_handleScale fieldScale_handle\nTEXBIND_GLOBAL(fieldScale);\n#define SOURCE field_handle',
    );
  });

  test('adds no argument to a call that can also mean a class from outside the project', () => {
    expect(
      migrated(`
        texture<int> mask;
        struct Masked { static __device__ bool keeps(int i) { return tex1Dfetch(mask, i); } };
        template <class Policy> __global__ void count(int* out) { *out = Policy::keeps(0); }
        void run(int* out) { count<Masked><<<1, 1>>>(out); count<Everything><<<1, 1>>>(out); }`),
    ).toContain('this also calls `Everything::keeps`, whose source is not in the project');
  });

  test('holds back a launch that would filter an integer read', () => {
    expect(
      migrated(`
        texture<int, 2> labels;
        __global__ void copy() { tex2D(labels, 0, 0); }
        void run(cudaTextureFilterMode mode) {
          labels.filterMode = mode;
          copy<<<1, 1>>>();
        }`),
    ).toMatchInlineSnapshot(`
      "static texbind::Texture<int, 2> labels;
      __global__ void copy(cudaTextureObject_t labels) { tex2D<int>(labels, 0, 0); }
      if (texbind::canLaunchWith(labels)) copy<<<1, 1>>>(labels.object());"
    `);
  });

  test('reports the frees of a program that changes sampler fields late, and of no other', () => {
    expect(
      migrated(`
        //- image.cu
        texture<float, 2> image;
        void attach(cudaArray_t array) { cudaBindTextureToArray(image, array); }
        void smooth() { image.filterMode = cudaFilterModeLinear; }
        //- viewer.cpp
        void attach(cudaArray_t array);
        void view(cudaArray_t array) { attach(array); cudaFreeArray(array); }
        //- other.cpp
        void drop(cudaArray_t array) { cudaFreeArray(array); }`),
    ).toMatchInlineSnapshot(`
      "[image.cu]
      static texbind::Texture<float, 2> image;
      void attach(cudaArray_t array) { texbind::bindTextureToArray(image, array); }
      [viewer.cpp]
      void view(cudaArray_t array) { attach(array); texbind::freeArray(array); }"
    `);
  });

  test('ports OpenCV’s binder', () => {
    expect(
      migrated(`
        #include "opencv2/core/cuda/common.hpp"
        texture<uchar, 2> source;
        void run(PtrStepSzb image) { bindTexture(&source, image); }`),
    ).toMatchInlineSnapshot(`
      "static texbind::Texture<uchar, 2> source;
      void run(PtrStepSzb image) { cudaSafeCall(texbind::bindImage(&source, image)); }"
    `);
  });
});

describe('what is left whole', () => {
  test('a reference given to unknown code, with all that shares its typedef', () => {
    expect(
      migrated(`
        typedef texture<float> Line;
        Line given, sibling;
        texture<int> apart;
        void run() { vendorBind(&given); cudaBindTexture(0, sibling, 0); cudaBindTexture(0, apart, 0); }`),
    ).toMatchInlineSnapshot(`
      "static texbind::Texture<int> apart;
      void run() { vendorBind(&given); cudaBindTexture(0, sibling, 0); texbind::bindTexture(0, apart, 0); }
      left main.cu:5 \`given\` is left as it is: it is passed to \`vendorBind\`, whose source is not in the project.
      left main.cu:5 \`sibling\` is left as it is: it shares code with something that is left (it is passed to \`vendorBind\`, whose source is not in the project)."
    `);
  });

  test('references that the driver API or Python binds', () => {
    const companions = new Map([['/project/run.py', 'module.get_texref("scripted")']]);
    const fixture = `
      //- kernels.cu
      texture<float> driven, scripted, unnamed;
      extern "C" __global__ void first() { tex1Dfetch(driven, 0); }
      extern "C" __global__ void second() { tex1Dfetch(scripted, 0); }
      extern "C" __global__ void third() { tex1Dfetch(unnamed, 0); }
      //- host.cpp
      void load() { cuModuleGetTexRef(&reference, module, "driven"); }`;
    expect(migrated(fixture, { kind: 'project' }, { companions })).toMatchInlineSnapshot(`
      "left kernels.cu:1 \`driven\` is left as it is: driver-API code binds it by name.
      left kernels.cu:1 \`scripted\` is left as it is: Python binds it by name.
      left kernels.cu:1 \`unnamed\` is left as it is: it shares code with something that is left (driver-API code binds it by name).
      manual host.cpp:1 \`cuModuleGetTexRef\` needs a reference in the kernel, which nvcc 12 cannot compile. Create an object with the driver API and pass it as an argument.
      manual run.py Python binds the reference \`scripted\`. Create a texture object there and pass it to the kernel."
    `);
  });

  test('a reference whose port would edit a file that may not change', () => {
    const fixture = `
      //- kernel.cuh
      texture<float> data;
      __global__ void copy() { tex1Dfetch(data, 0); }
      //- main.cu
      #include "kernel.cuh"
      int main() { cudaBindTexture(0, data, 0); copy<<<1, 1>>>(); }`;
    expect(migrated(fixture, { kind: 'project' }, { mayEdit: (file) => file.endsWith('.cuh') })).toMatchInlineSnapshot(
      `"left main.cu:2 \`data\` is left as it is: this would have to change, and is outside the given paths."`,
    );
  });

  test.each([
    ['void run() { auto* mode = &image.filterMode; }', 'it is unclear when this sampler field changes'],
    ['void run() { image.filterMode = cudaFilterModeLinear; }', 'it filters an integer read'],
    ['decltype(image) twin;', '`decltype` declares something else with its type'],
    ['void run() { atExit(cudaUnbindTexture, &image); }', '`cudaUnbindTexture` is used through a pointer'],
  ])('a reference behind a kernel pointer, with %s', (code, reason) => {
    const result = migrated(`
      texture<int, 2> image;
      __global__ void copy() { tex2D(image, 0, 0); }
      void (*kernel)() = copy;
      ${code}`);
    expect(result).toMatch(/^left /);
    expect(result).toContain(reason);
  });

  test('nothing in a checking macro, where the code around it does not parse', () => {
    const project = projectOf(`
      #define CHECK(call) check((call), #call)
      texture<float> line;
      __global__ void copy(float* out) { *out = tex1Dfetch(line, 0); }
      void load(float* data) { CHECK(?? cudaBindTexture(0, line, data) ??); }`);
    apply(project, migrate(project, { kind: 'project' }).edits);
    expect(project.text('/project/main.cu')).toContain('CHECK(?? texbind::bindTexture(0, line, data) ??)');
  });

  test('a reference that one macro both fetches and gives to unknown code', () => {
    expect(
      migrated(`
        #define READER(T) texture<T> map_##T; \\
          __global__ void read(T* out) { *out = tex1Dfetch(map_##T, 0); } \\
          void load(T* data) { attach(&map_##T, data); }
        READER(float)`),
    ).toContain('it is passed to `attach`, whose source is not in the project');
  });

  test('a reference that C code binds', () => {
    const result = migrated(`
      //- attach.c
      void attach(const struct textureReference* target) { cudaUnbindTexture(target); }
      //- main.cu
      extern "C" void attach(const textureReference* target);
      texture<float> data;
      void run() { attach(&data); }`);
    expect(result).toMatch(/^left attach.c:1 `data` is left as it is: .*compiled as C/);
  });

  test('one declarator of several, when another must stay', () => {
    expect(migrated('texture<float> a, b;\nvoid run() { vendorBind(&a); cudaBindTexture(0, b, 0); }'))
      .toMatchInlineSnapshot(`
      "left main.cu:2 \`a\` is left as it is: it is passed to \`vendorBind\`, whose source is not in the project.
      left main.cu:2 \`b\` is left as it is: it shares code with something that is left (it is passed to \`vendorBind\`, whose source is not in the project)."
    `);
  });
});

describe('the header', () => {
  const two = `texture<float> a;\ntexture<int> b;
    __global__ void sum() { tex1Dfetch(a, 0) + tex1Dfetch(b, 0); }
    void (*kernel)() = sum;`;

  test('is made once, and gains sections as later migrations need them', () => {
    const project = projectOf(`texture<float> plain;\n${two}`);
    const portAt = (text) => {
      const start = project.text('/project/main.cu').indexOf(text);
      const migration = migrate(project, { kind: 'reference', at: { file: '/project/main.cu', start, end: start } });
      apply(project, migration.edits);
      return [migration.ported.map(({ name }) => name), migration.createdHeader];
    };
    const guards = () => project.text('/project/texture_binding.h').match(/^#define TEXBIND_[A-Z]+$/gm);
    expect(portAt('plain;')).toEqual([['plain'], '/project/texture_binding.h']);
    expect(guards()).toEqual(['#define TEXBIND_BINDINGS']);
    expect(portAt('a, 0')).toEqual([['a'], undefined]);
    expect(guards()).toEqual(['#define TEXBIND_BINDINGS', '#define TEXBIND_MIRRORS']);
    expect(project.text('/project/main.cu').match(/#include/g)).toHaveLength(1);
    expect(project.text('/project/main.cu')).toContain('\ntexture<int> b;');
  });

  test('is included outside a namespace that includes the file', () => {
    const project = projectOf(`
      //- src/inner/fields.h
      texture<float> field;
      //- src/main.cu
      namespace solver {
      #include "inner/fields.h"
      }`);
    apply(project, migrate(project, { kind: 'project' }).edits);
    expect(project.text('/project/src/main.cu')).toMatch(/^#include "inner\/texture_binding.h"\n\s*namespace/);
  });

  test('sets aside the project’s macros that would rewrite it, and no others', () => {
    const project = projectOf(`
      //- sizes.h
      #define width 8
      #define seconds 2
      #define columns 3
      #define cudaFree trackedFree
      //- main.cu
      #include "sizes.h"
      texture<float> a;
      //- other.cu
      #define height 4`);
    apply(project, migrate(project, { kind: 'project' }).edits);
    expect(project.text('/project/texture_binding.h').match(/^#pragma .*/gm)).toEqual([
      '#pragma push_macro("seconds")',
      '#pragma push_macro("width")',
      '#pragma pop_macro("seconds")',
      '#pragma pop_macro("width")',
    ]);
  });

  test('does not take the place of a file of the same name', () => {
    const project = projectOf('//- texture_binding.h\nint mine;\n//- main.cu\ntexture<float> a;');
    expect(migrate(project, { kind: 'project' }).createdHeader).toBe('/project/texture_binding_.h');
  });
});

describe('other removals', () => {
  test('replaces the mechanical ones, and lists the rest', () => {
    const companions = new Map([['/project/Makefile', 'NVCCFLAGS = -arch=sm_35 -gencode arch=compute_80,code=sm_80']]);
    const fixture = `
      //- host.cpp
      #include <texture_fetch_functions.h>
      int speed(int device) {
        cudaDeviceProp properties;
        cudaGetDeviceProperties(&properties, device);
        cudaThreadSynchronize();
        return properties.clockRate;
      }
      int given(const cudaDeviceProp& properties) { return properties.computeMode; }
      //- vote.cu
      __device__ int vote(int v) {
      #if __CUDACC_VER_MAJOR__ < 9
        v = __shfl(v, 0);
      #endif
        return __ballot(v);
      }`;
    expect(migrated(fixture, { kind: 'project' }, { companions })).toMatchInlineSnapshot(`
      "[host.cpp]
      #include <cuda_runtime.h>
      int properties_clockRate;
      cudaDeviceGetAttribute(&properties_clockRate, cudaDevAttrClockRate, device);
      cudaDeviceSynchronize();
      return properties_clockRate;
      manual host.cpp:8 CUDA 13 removed \`cudaDeviceProp::computeMode\`. Ask \`cudaDeviceGetAttribute\` for \`cudaDevAttrComputeMode\`.
      manual vote.cu:5 \`__ballot\` is gone from sm_70 on. Use \`__ballot_sync\` with the mask of the threads that take part.
      manual Makefile nvcc 13 refuses \`sm_35\`: the oldest that it builds for is sm_75."
    `);
  });

  test('names the intrinsic behind a removed alias, in device code only', () => {
    expect(
      migrated(`
        __device__ int shade(float v) { return float_as_int(saturate(v)); }
        void tune(Colour colour) { colour.saturate(); saturate(colour); }`),
    ).toMatchInlineSnapshot(`"__device__ int shade(float v) { return __float_as_int(__saturatef(v)); }"`);
  });

  test('leaves a project’s own shim alone', () => {
    expect(migrated('#define cudaThreadSynchronize cudaDeviceSynchronize\nvoid f() { cudaThreadSynchronize(); }')).toBe(
      '',
    );
  });
});
