// Random fetches from every kind of texture: the executor's values and the recorder's counts must match the model.
import { expect, test } from 'vitest';
import { blockTypes, type Format, isBlockType, plainTypes } from '../../model/format';
import { type LaunchTexture, volumeOf } from '../../model/launch';
import { fullMipChain, levelSize } from '../../model/layout';
import { addressModes, filterModes } from '../../model/sampler';
import type { ResourceKind, Shape } from '../../model/texture';
import type { FetchRecord } from '../../model/trace';
import { canNormalize, returnedKind } from '../../model/validity';
import { bufferOf, handle, launchOf, pointer, scalar, sourceOf, textureOf } from './launches';
import { onEachExecutor } from './executors';

const scenes: [string, ResourceKind, Shape, [number, number, number]][] = [
  ['tex1Dfetch<T>(t, (int)a.x)', 'linear', '1D', [20, 1, 1]],
  ['tex1D<T>(t, a.x)', 'array', '1D', [9, 1, 1]],
  ['tex2D<T>(t, a.x, a.y)', 'array', '2D', [12, 8, 1]],
  ['tex2D<T>(t, a.x, a.y)', 'pitch2D', '2D', [7, 5, 1]],
  ['tex3D<T>(t, a.x, a.y, a.z)', 'array', '3D', [5, 4, 3]],
  ['tex1DLayered<T>(t, a.x, (int)a.w)', 'array', '1DLayered', [6, 1, 3]],
  ['tex2DLayered<T>(t, a.x, a.y, (int)a.w)', 'array', '2DLayered', [8, 4, 3]],
  ['texCubemap<T>(t, a.x, a.y, a.z)', 'array', 'cubemap', [4, 4, 6]],
  ['texCubemapLayered<T>(t, a.x, a.y, a.z, (int)a.w)', 'array', 'cubemapLayered', [4, 4, 12]],
  ['tex2Dgather<T>(t, a.x, a.y, 0)', 'array', '2D', [6, 5, 1]],
  ['tex1DLod<T>(t, a.x, a.w)', 'mipmapped', '1D', [11, 1, 1]],
  ['tex2DLod<T>(t, a.x, a.y, a.w)', 'mipmapped', '2D', [16, 16, 1]],
  ['tex3DLod<T>(t, a.x, a.y, a.z, a.w)', 'mipmapped', '3D', [8, 5, 4]],
  ['tex2DLayeredLod<T>(t, a.x, a.y, 1, a.w)', 'mipmapped', '2DLayered', [9, 6, 2]],
  ['texCubemapLod<T>(t, a.x, a.y, a.z, a.w)', 'mipmapped', 'cubemap', [8, 8, 6]],
  [
    'tex2DGrad<T>(t, a.x, a.y, make_float2(a.w / 8, a.z / 4), make_float2(a.z / 8, -a.w / 16))',
    'mipmapped',
    '2D',
    [16, 12, 1],
  ],
];
const code = `template <class T> __global__ void k(cudaTextureObject_t t, const float4* at, T* out, int scene) {
  const float4 a = at[threadIdx.x];
  ${scenes.map(([call], scene) => `if (scene == ${scene}) out[threadIdx.x] = ${call};`).join('\n')}
}`;
const threads = 96;

let seed = 1;
const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
const pick = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)]!;

function randomTexture(scene: number, format: Format, blockView: boolean): LaunchTexture {
  const [, resource, shape, size] = scenes[scene]!;
  const { type } = format;
  const read = (isBlockType(type) ? !blockView : canNormalize(type) && random() < 0.7) ? 'normalized' : 'element';
  const filters = returnedKind(type, read) === 'float' && !blockView ? filterModes : (['point'] as const);
  const mipmapped = resource === 'mipmapped';
  const levels = mipmapped ? (blockView ? 3 : fullMipChain({ shape, size })) : 1;
  return textureOf(
    { resource, shape, size, format, blockView, levels, data: { kind: 'pattern', pattern: 'noise' } },
    {
      read,
      filter: pick(filters),
      mipFilter: mipmapped ? pick(filters) : 'point',
      maxLevel: pick([2, 9]),
      normalizedCoords: resource !== 'linear' && (mipmapped || shape.startsWith('cube') || random() < 0.5),
      address: [pick(addressModes), pick(addressModes), pick(addressModes)],
    },
  );
}

function randomCoordinates({ size, sampler }: LaunchTexture): Uint8Array {
  const values = Float32Array.from({ length: threads * 4 }, (_, i) => {
    const length = size[i % 4];
    if (length === undefined) return random() * 3.5;
    const texel = (random() * 2 - 0.5) * length;
    return (i % 12 < 4 ? Math.round(texel * 2) / 2 : texel) / (sampler.normalizedCoords ? length : 1);
  });
  return new Uint8Array(values.buffer);
}

function readsByModel(texture: LaunchTexture, fetches: readonly FetchRecord[]): number[] {
  const sizes = Array.from({ length: texture.levels }, (_, level) => levelSize(texture, level));
  const levels = sizes.map((size) => Array.from({ length: volumeOf(size) }, () => 0));
  for (const { footprint } of fetches) {
    const texels = new Map(
      footprint!.taps.filter((tap) => !tap.border).map((tap) => [[tap.level, tap.x, tap.y, tap.z].join(), tap]),
    );
    for (const { level, x, y, z } of texels.values())
      levels[level]![(z * sizes[level]![1] + y) * sizes[level]![0] + x]!++;
  }
  return levels.flat();
}

const plain = scenes.flatMap((_, scene) =>
  plainTypes
    .map((type) => randomTexture(scene, { type, channels: pick([1, 2, 4] as const) }, false))
    .map((texture) => ({ scene, texture })),
);
const compressed = [2, 6, 11].flatMap((scene) =>
  blockTypes.flatMap((type) =>
    [false, true].map((blockView) => ({ scene, texture: randomTexture(scene, { type, channels: 4 }, blockView) })),
  ),
);

onEachExecutor((runner, backend) => {
  test.each([
    ['float', 'float4'],
    ['signed', 'int4'],
    ['unsigned', 'uint4'],
  ])('%s fetches agree with the model', async (kind, vector) => {
    const source = sourceOf(code, { kernel: `k<${vector}>` });
    const problems: string[] = [];
    for (const { scene, texture } of [...plain, ...compressed]) {
      if (returnedKind(texture.format.type, texture.sampler.read) !== kind) continue;
      const at = bufferOf(threads, 1, {
        name: 'at',
        channels: 4,
        data: { kind: 'bytes', bytes: randomCoordinates(texture) },
      });
      const buffers = [at, bufferOf(threads, 1, { channels: 4 })];
      const values = [handle(), pointer('at'), pointer(), scalar('s32', scene)];
      const launch = launchOf({ grid: [1, 1, 1], block: [threads, 1, 1], textures: [texture], buffers }, values);
      try {
        const { id, sites, notes } = await runner.run({ source, launch, backend });
        const { fetches } = await runner.ask(id, 'fetches', [{}, 0, threads]);
        const reads = new Uint32Array(
          new Uint8Array(await runner.ask(id, 'bytes', [{ kind: 'reads', name: 'image' }])).buffer,
        );
        expect(fetches.filter((fetch) => fetch.disagrees).length, 'disagreements').toBe(0);
        expect(sites[scene], 'counts').toMatchObject({ fetches: threads, misfits: 0 });
        const miscounted = readsByModel(texture, fetches).reduce(
          (sum, count, i) => sum + Math.abs(count - reads[i]!),
          0,
        );
        const isEstimate = notes.some((note) => note.includes('estimated'));
        expect(miscounted, 'miscounted reads').toBeLessThanOrEqual(isEstimate ? threads / 4 : 0);
      } catch (error) {
        const { format, blockView, sampler } = texture;
        problems.push(
          `${scenes[scene]![0]} ${format.type}x${format.channels} view=${blockView} ${sampler.filter}: ${(error as Error).message}`,
        );
      }
    }
    expect(problems).toEqual([]);
  });
});
