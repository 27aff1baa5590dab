import { describe, expect, test } from 'vitest';
import { Engine, suppression } from '../../server/engine';
import { applyEdits, editsByFile } from '../../server/syntax/edits';
import { projectOf } from '../support/project';

const main = '/project/main.cu';
const setUp = (name, filter = 'Linear') => `
cudaTextureObject_t ${name}() {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array;
  cudaMallocArray(&array, &format, 64, 32);
  cudaResourceDesc resource = {cudaResourceTypeArray};
  resource.res.array.array = array;
  cudaTextureDesc sampler = {};
  sampler.filterMode = cudaFilterMode${filter};
  cudaTextureObject_t made;
  cudaCreateTextureObject(&made, &resource, &sampler, nullptr);
  return made;
}
`;
const program = (line = 'out[0] = tex2D<float>(image, threadIdx.x, threadIdx.y);') => `
cudaTextureObject_t load();
__global__ void copy(cudaTextureObject_t image, float *out) {
  ${line}
}
int main() {
  cudaTextureObject_t image = load();
  copy<<<1, dim3(8, 8)>>>(image, nullptr);
  cudaDestroyTextureObject(image);
}
`;
const rulesIn = (engine, paths?) => engine.findings(paths).map(({ rule }) => rule);
const rulesOf = (fixture, options?) => rulesIn(new Engine(projectOf(fixture, options)));

test('editing one file updates the findings in another', () => {
  const project = projectOf(`${program()}//- load.cpp\n${setUp('load')}`);
  const engine = new Engine(project);
  expect(rulesIn(engine, [main])).toEqual(['missing-half-texel']);
  project.setFile('/project/load.cpp', setUp('load', 'Point'));
  expect(rulesIn(engine, [main])).toEqual([]);
});

test('programs with the same names keep to themselves', () => {
  const engine = new Engine(
    projectOf(
      `//- a/main.cu\n${program()}//- a/load.cpp\n${setUp('load')}//- b/main.cu\n${program()}//- b/load.cpp\n${setUp('load', 'Point')}`,
    ),
  );
  expect(engine.findings().map(({ at }) => at.file)).toEqual(['/project/a/main.cu']);
});

test('a handle that nothing explains gives no finding, and counts as unresolved', () => {
  const engine = new Engine(projectOf(program()));
  expect(engine.findings()).toEqual([]);
  expect(engine.coverage()).toEqual({ fetches: 1, resolved: 0 });
});

test('a fetch knows its texture, and where each part was set', () => {
  const project = projectOf(program() + setUp('load'));
  const text = project.text(main);
  const [texture] = new Engine(project).textureUseAt(main, text.indexOf('tex2D')).textures;
  expect(texture.short).toBe('float · linear · clamp');
  const { at } = texture.parts.find(({ label }) => label === 'filter');
  expect(text.slice(at.start, at.end)).toBe('sampler.filterMode = cudaFilterModeLinear');
  expect(texture.parts.find(({ label }) => label === 'size').text).toBe('64 × 32');
});

describe('suppression', () => {
  const fetch = 'out[0] = tex2D<float>(image, threadIdx.x, threadIdx.y);';

  test.each([
    [`${fetch} // texelscope-ignore missing-half-texel`, []],
    [`// texelscope-ignore missing-half-texel: a blur\n// on purpose\n${fetch}`, []],
    [`${fetch}\n\n// texelscope-ignore-file`, []],
    [`${fetch} // texelscope-ignore texture-leak`, ['missing-half-texel']],
    [`out[1] = 0; // texelscope-ignore\n${fetch}`, ['missing-half-texel']],
    [`puts("// texelscope-ignore"); ${fetch}`, ['missing-half-texel']],
  ])('%j', (line, left) => {
    expect(rulesOf(program(line) + setUp('load'))).toEqual(left);
  });

  test('the offered comment silences its finding', () => {
    const project = projectOf(program() + setUp('load'));
    const [finding] = new Engine(project).findings();
    expect(rulesOf(applyEdits(project.text(main), [suppression(project, finding)]))).toEqual([]);
  });

  test('the project file turns a rule off', () => {
    expect(rulesOf(program() + setUp('load'), { rules: { 'missing-half-texel': 'off' } })).toEqual([]);
  });
});

describe('the pointer refactor', () => {
  const gather = (extra = '') => `
__global__ void gather(cudaTextureObject_t table, const int *index, float *out) {
  out[threadIdx.x] = tex1Dfetch<float>(table, index[threadIdx.x]);${extra}
}
void run(float *values, int count, const int *index, float *out) {
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {values, cudaCreateChannelDesc<float>(), count * sizeof(float)};
  cudaTextureDesc sampler = {};
  cudaTextureObject_t table;
  cudaCreateTextureObject(&table, &resource, &sampler, nullptr);
  gather<<<1, 32>>>(table, index, out);
  cudaDestroyTextureObject(table);
}`;
  const refactorsOf = (text) => new Engine(projectOf(text)).refactors(main, text.indexOf('tex1Dfetch'));

  test('rewrites the parameter, the fetch and the launch', () => {
    const [refactor] = refactorsOf(gather());
    const result = applyEdits(gather(), refactor.edits());
    expect(refactor.safe).toBe(false);
    expect(result).toContain('gather(const float *__restrict__ table, const int *index');
    expect(result).toContain('= __ldg(&table[index[threadIdx.x]]);');
    expect(result).toContain('>>>(values, index, out)');
  });

  test('is not offered where the handle has another use', () => {
    expect(refactorsOf(gather(' keep(table);'))).toEqual([]);
  });
});

describe('code past a limit', () => {
  test('is named, and the rest is still checked', () => {
    const deep = `__device__ float deep(cudaTextureObject_t t) { return ${'('.repeat(5000)}1${')'.repeat(5000)}; }`;
    expect(rulesOf(deep + program() + setUp('load'))).toEqual(['not-analysed', 'missing-half-texel']);
  });

  test('a chain of 5,000 callers hides no finding', () => {
    const chain = Array.from({ length: 5000 }, (_, level) => `void f${level + 1}() { f${level}(); }\n`);
    expect(rulesOf(program().replace('int main()', 'void f0()') + chain.join('') + setUp('load'))).toEqual([
      'missing-half-texel',
    ]);
  });

  test('calls that double at each of 40 levels hide no finding', () => {
    const levels = Array.from({ length: 40 }, (_, level) => `void f${level + 1}() { f${level}(); f${level}(); }\n`);
    const calls = `void f0() {}\n${levels.join('')}`;
    expect(rulesOf(calls + program().replace('int main() {', '$& f40();') + setUp('load'))).toContain(
      'missing-half-texel',
    );
  });
});

test('migrated code is followed as the references that it replaces', () => {
  const legacy = (half) => `
texture<float, 2> image;
__global__ void copy(float *out) { out[0] = tex2D(image, threadIdx.x${half}, threadIdx.y${half}); }
void run(cudaArray_t array, float *out) {
  image.filterMode = cudaFilterModeLinear;
  cudaBindTextureToArray(image, array);
  copy<<<1, dim3(8, 8)>>>(out);
}`;
  const afterMigration = (text) => {
    const project = projectOf(text);
    const [reference] = new Engine(project).findings();
    for (const [file, edits] of editsByFile(reference.fixes[0].edits()))
      project.setFile(file, applyEdits(project.text(file) ?? '', edits));
    return rulesIn(new Engine(project));
  };
  expect(afterMigration(legacy(' + 0.5f'))).toEqual(['needless-filtering']);
  expect(afterMigration(legacy(''))).toEqual(['missing-half-texel']);
});
