import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { textureReferenceFindings } from '../../server/rules/texture-reference';
import { newLines } from '../migrate/migrating';
import { projectOf } from '../support/project';

const main = '/project/main.cu';

/** The findings of main.cu, then the new lines of the first one's fix, which must clear them all. */
function findingsAndFix(fixture) {
  const project = projectOf(fixture);
  const findings = textureReferenceFindings(project, main);
  const shown = findings.map(
    ({ severity, at, message }) => `${severity} [${project.text(main).slice(at.start, at.end)}] ${message}`,
  );
  expect(findings.every(({ deprecated }) => deprecated)).toBe(true);
  const fixed = newLines(project, findings[0].fixes[0].edits());
  expect(textureReferenceFindings(project, main)).toEqual([]);
  return [...shown, findings[0].fixes[0].title, ...fixed].join('\n');
}

test('finds the example of its page, and fixes it as the page shows', () => {
  const page = readFileSync(new URL('../../docs/rules/texture-reference.md', import.meta.url), 'utf8');
  const result = findingsAndFix(/```cuda\n(.*?)```/s.exec(page)[1]);
  for (const [, line] of page.matchAll(/^\+(.*)/gm)) expect(result).toContain(line.trim());
  expect(result).toMatchInlineSnapshot(`
    "warning [image] \`image\` will not compile: CUDA 12 removed texture and surface references.
    warning [cudaBindTextureToArray] \`cudaBindTextureToArray\` will not compile: CUDA 12 removed texture and surface references.
    warning [tex2D] \`tex2D\` on \`image\` will not compile: CUDA 12 removed texture and surface references.
    Convert \`image\` to a texture object
    #include "texture_binding.h"
    static texbind::Texture<float, 2> image;
    __global__ void copy(float *out, cudaTextureObject_t image) {
    out[threadIdx.x] = tex2D<float>(image, threadIdx.x + 0.5f, 0.5f);
    texbind::bindTextureToArray(image, array);
    copy<<<1, 256>>>(out, image.object());"
  `);
});

test('follows a typedef and a macro from a header', () => {
  expect(
    findingsAndFix(`
      //- types.h
      typedef surface<void, 2> Canvas;
      #define ATTACH(s, a) cudaBindSurfaceToArray(s, a)
      Canvas canvas;
      //- main.cu
      #include "types.h"
      __global__ void paint() { surf2Dwrite(1.f, canvas, 0, 0); }
      void run(cudaArray_t array) { ATTACH(canvas, array); paint<<<1, 1>>>(); }`),
  ).toMatchInlineSnapshot(`
    "warning [ATTACH(canvas, array)] \`cudaBindSurfaceToArray\` will not compile: CUDA 12 removed texture and surface references.
    warning [surf2Dwrite] \`surf2Dwrite\` on \`canvas\` will not compile: CUDA 12 removed texture and surface references.
    Convert \`canvas\` to a surface object
    [main.cu]
    __global__ void paint(cudaSurfaceObject_t canvas) { surf2Dwrite(1.f, canvas, 0, 0); }
    void run(cudaArray_t array) { ATTACH(canvas, array); paint<<<1, 1>>>(canvas.object()); }
    [types.h]
    #include "texture_binding.h"
    typedef texbind::Surface<void, 2> Canvas;
    #define ATTACH(s, a) texbind::bindSurfaceToArray(s, a)
    static Canvas canvas;"
  `);
});

test('makes an object of a class member', () => {
  expect(
    findingsAndFix(`
      struct Image { texture<float, 2> pixels; };
      __global__ void show(Image image) { tex2D(image.pixels, 0, 0); }
      void run(Image& image, cudaArray_t array) {
        image.pixels.filterMode = cudaFilterModeLinear;
        cudaBindTextureToArray(image.pixels, array);
        show<<<1, 1>>>(image);
      }`),
  ).toMatchInlineSnapshot(`
    "error [pixels] \`pixels\` cannot be sampled: a reference never worked as a class member, only as a global, and CUDA 12 removed them. A \`cudaTextureObject_t\` works there.
    warning [cudaBindTextureToArray] \`cudaBindTextureToArray\` will not compile: CUDA 12 removed texture and surface references.
    warning [tex2D] \`tex2D\` on \`pixels\` will not compile: CUDA 12 removed texture and surface references.
    Convert \`pixels\` to a texture object
    #include "texture_binding.h"
    struct Image { cudaTextureObject_t pixels; };
    __global__ void show(Image image) { tex2D<float>(image.pixels, 0, 0); }
    texbind::bindingOf<texbind::Texture<float, 2>>(image.pixels).filterMode = cudaFilterModeLinear;
    texbind::bindTextureToArray(texbind::bindingOf<texbind::Texture<float, 2>>(image.pixels), array);"
  `);
});

test('makes objects of an array’s elements', () => {
  expect(
    findingsAndFix(`
      texture<float, 2> levels[4];
      __global__ void show(int level) { tex2D(levels[level], 0, 0); }
      void run(cudaArray_t* arrays) { for (int i = 0; i < 4; i++) cudaBindTextureToArray(levels[i], arrays[i]); }`),
  ).toMatchInlineSnapshot(`
    "error [levels] \`levels\` cannot be sampled: a reference never worked as an array element, only as a global, and CUDA 12 removed them. A \`cudaTextureObject_t\` works there.
    warning [cudaBindTextureToArray] \`cudaBindTextureToArray\` will not compile: CUDA 12 removed texture and surface references.
    warning [tex2D] \`tex2D\` on \`levels\` will not compile: CUDA 12 removed texture and surface references.
    Convert \`levels\` to a texture object
    #include "texture_binding.h"
    __managed__ cudaTextureObject_t levels[4];
    __global__ void show(int level) { tex2D<float>(levels[level], 0, 0); }
    void run(cudaArray_t* arrays) { for (int i = 0; i < 4; i++) texbind::bindTextureToArray(texbind::bindingOf<texbind::Texture<float, 2>>(levels[i]), arrays[i]); }"
  `);
});

test('makes an object of a kernel argument', () => {
  expect(
    findingsAndFix(`
      __global__ void show(texture<float, 2> source) { tex2D(source, 0, 0); }
      void run(cudaArray_t array) {
        texture<float, 2> local;
        cudaBindTextureToArray(local, array);
        show<<<1, 1>>>(local);
      }`),
  ).toMatchInlineSnapshot(`
    "error [source] \`source\` cannot be sampled: a reference never worked as a kernel argument, only as a global, and CUDA 12 removed them. A \`cudaTextureObject_t\` works there.
    warning [texture] \`texture\` will not compile: CUDA 12 removed texture and surface references.
    warning [cudaBindTextureToArray] \`cudaBindTextureToArray\` will not compile: CUDA 12 removed texture and surface references.
    warning [tex2D] \`tex2D\` on \`source\` will not compile: CUDA 12 removed texture and surface references.
    Convert \`source\` to a texture object
    #include "texture_binding.h"
    __global__ void show(cudaTextureObject_t source) { tex2D<float>(source, 0, 0); }
    texbind::Texture<float, 2> local;
    texbind::bindTextureToArray(local, array);
    show<<<1, 1>>>(local.object());"
  `);
});

test('is silent on look-alikes, and on code that only an old toolkit compiles', () => {
  const project = projectOf(`
    namespace gl { template <class T> struct texture { T id; }; }
    gl::texture<int> atlas;
    #if CUDART_VERSION < 12000
    texture<float> old;
    #endif
    // texture<float> commented;
    __device__ int kind(cudaTextureObject_t old, int texture) { return texture < 2 && tex1Dfetch<float>(old, 0) > 1; }`);
  expect(textureReferenceFindings(project, main)).toEqual([]);
});
