import { afterAll, describe, expect, test } from 'vitest';
import type { Backend } from '../../model/trace';
import { bufferOf, floatsOf, hasGpu, kernelOf, launchOf, newRunner, sourceOf, textureOf } from './launches';

const launch = launchOf({
  grid: [4, 4, 1],
  block: [16, 16, 1],
  buffers: [bufferOf(64, 64, { data: { kind: 'pattern', pattern: 'noise' } })],
  textures: [textureOf({ size: [50, 37, 1], data: { kind: 'pattern', pattern: 'rings' } }, { filter: 'linear' })],
});

describe.skipIf(!hasGpu)("the CPU's trace equals the GPU's", () => {
  const runner = newRunner();
  afterAll(() => runner.dispose());

  async function traceOn(backend: Backend, statements: string) {
    const source = sourceOf(
      (statements.includes('curand') ? '#include <curand_kernel.h>\n' : '') +
        kernelOf(`float& v = out[y * 64 + x]; const float c = v, s = 1 - v; ${statements}`),
    );
    const { id, sites } = await runner.run({ source, launch, backend });
    const { fetches } = await runner.ask(id, 'fetches', [{}, 0, 2000]);
    const reads = await runner.ask(id, 'bytes', [{ kind: 'reads', name: 'image' }]);
    return {
      sites,
      fetches: fetches.map(({ at, value }) => [at.x, at.y, ...value]),
      reads: [...reads],
      output: await floatsOf(runner, id),
    };
  }

  test.each([
    ['a scaled coordinate', 'v = tex2D<float>(t, x * c + 0.3f, y / 1.7f);'],
    ['a rotation', 'v = tex2D<float>(t, x * c - y * s + 5, y * c + x * s);'],
    [
      'a weighted sum',
      'float sum = 0; for (int i = -2; i <= 2; i++) sum += (c + i) * tex2D<float>(t, x + i * s, y); v = sum;',
    ],
    [
      'random points',
      'curandState r; curand_init(1234567890123, y * 64 + x, x, &r); const float u = curand_uniform(&r); v = tex2D<float>(t, u * 50, curand(&r) % 37);',
    ],
    ['a blend of two fetches', 'v = c * tex2D<float>(t, x, y) + s * tex2D<float>(t, y * 0.77f, x);'],
    [
      'a march',
      'float3 p = {x * 1.0f, y * 1.0f, 0}; while (p.z < 1.5f) p.z += tex2D<float>(t, p.x, p.y) * s + 0.2f, p.x += c * 0.7f, p.y -= sqrtf(s); v = p.z;',
    ],
  ])('for %s', async (_, statements) => {
    expect(await traceOn('cpu', statements)).toEqual(await traceOn('gpu', statements));
  });
});
