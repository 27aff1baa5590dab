import { expect, test } from 'vitest';
import { migrate } from '../../server/migrate';
import { migrationRefactors } from '../../server/migrate/refactors';
import { projectOf } from '../support/project';
import { apply, newLines } from './migrating';

/** Migrates, then gives the title and the new lines of each refactor that is offered at `marker`. */
function refactored(fixture, marker) {
  const project = projectOf(fixture);
  apply(project, migrate(project, { kind: 'project' }).edits);
  const refactors = migrationRefactors(project, '/project/main.cu', project.text('/project/main.cu').indexOf(marker));
  return refactors.flatMap(({ title, edits }) => [title, ...newLines(project, edits())]).join('\n');
}

const image = `
  texture<float, 2> pixels(0, cudaFilterModeLinear);
  __global__ void show() { tex2D(pixels, 0, 0); }
  class Image {
   public:
    void draw() const;
   private:
    cudaArray_t array_;
  };
  void Image::draw() const { cudaBindTextureToArray(pixels, array_); show<<<1, 1>>>(); }`;

test('moves a binding into the one class that uses it', () => {
  expect(refactored(image, 'pixels(')).toMatchInlineSnapshot(`
    "Give each \`Image\` its own \`pixels\`
    [main.cu]
    mutable texbind::Texture<float, 2> pixels{0, cudaFilterModeLinear};"
  `);
});

test('keeps a binding global where other code uses it too', () => {
  expect(refactored(`${image}\nvoid end() { cudaUnbindTexture(pixels); }`, 'pixels(')).toBe('');
});

const perType = (expression) => `
  texture<float, 1> floats;
  texture<int, 1> ints;
  template <class T> __device__ T load(int i);
  template <> __device__ float load<float>(int i) { return tex1Dfetch(floats, i); }
  template <> __device__ int load<int>(int i) { return tex1Dfetch(ints, i); }
  template <int Step, class T> __global__ void copy(T* out) { *out = ${expression}; }
  void run(float* out) { cudaBindTexture(0, floats, out); copy<2, float><<<1, 1>>>(out); }`;

test('makes one templated fetch of the specialisations', () => {
  expect(refactored(perType('load<T>(Step)'), 'load<float>')).toMatchInlineSnapshot(`
    "Pass one texture to \`load\`, chosen by type at the launch
    [main.cu]
    template <class Texel> static texbind::Texture<Texel, 1>& loadTexture() { static texbind::Texture<Texel, 1> binding; return binding; }
    static auto& floats = loadTexture<float>();
    static auto& ints = loadTexture<int>();
    template <class T> __device__ T load(int i, cudaTextureObject_t typedTexture) { return tex1Dfetch<T>(typedTexture, i); }
    template <int Step, class T> __global__ void copy(T* out, cudaTextureObject_t typedTexture) { *out = load<T>(Step, typedTexture); }
    void run(float* out) { texbind::bindTexture(0, floats, out); copy<2, float><<<1, 1>>>(out, loadTexture<float>().object()); }"
  `);
});

test('keeps the specialisations where one kernel reads two types', () => {
  expect(refactored(perType('load<T>(load<int>(Step))'), 'load<float>')).toBe('');
});
