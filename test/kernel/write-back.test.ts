import { expect, it } from 'vitest';
import type { Sampler } from '../../model/sampler';
import { Engine } from '../../server/engine';
import { samplerEdits } from '../../server/kernel';
import { applyEdits } from '../../server/syntax/edits';
import { projectOf } from '../support/project';
import { creation, file, planOf } from './plans';

function written(program: string, texture: string, sampler: Partial<Sampler>) {
  return applyEdits(program, samplerEdits(new Engine(projectOf(program)), { file, texture, sampler }));
}

const kernel =
  '__global__ void k(float *o, cudaTextureObject_t a, cudaTextureObject_t b) { *o = tex2D<float>(a, 0, 0) + tex2D<float>(b, 0, 0); }';
const program = `${kernel}
int main() {
  ${creation('a', 'unsigned char', '8, 8', 'filterMode = cudaFilterModeLinear;')} ${creation('b', 'float', '8, 8')}
  k<<<1, 1>>>(nullptr, a, b);
}`;

it('changes only the value that sets a field', () => {
  expect(written(program, 'a', { filter: 'point' })).toBe(program.replace('ModeLinear', 'ModePoint'));
  expect(written(program, 'a', { filter: 'linear' })).toBe(program);
});

it('writes every setting so that it is read back, and leaves the other texture alone', () => {
  const sampler: Sampler = {
    address: ['mirror', 'border', 'wrap'],
    filter: 'point',
    read: 'normalized',
    normalizedCoords: true,
    sRGB: true,
    border: [1, 0.5, 0, 0],
    maxAnisotropy: 4,
    mipFilter: 'linear',
    mipBias: -0.5,
    minLevel: 1,
    maxLevel: 3,
    disableTrilinearOptimization: true,
    seamlessCubemap: true,
  };
  const { textures } = planOf(written(program, 'a', sampler)).launch;
  expect(textures.map((texture) => texture.sampler)).toEqual([sampler, planOf(program).launch.textures[1]!.sampler]);
});

it('writes to a reference', () => {
  const legacy = `texture<float, 2> photo;
    __global__ void k(float *o) { *o = tex2D(photo, 0, 0); }
    void run(cudaArray_t array) {
      cudaBindTextureToArray(photo, array);
      k<<<1, 1>>>(nullptr);
    }`;
  expect(written(legacy, 'photo', { filter: 'linear' })).toContain(
    'photo.filterMode = cudaFilterModeLinear;\n      cudaBind',
  );
});

it('refuses where another texture would change too, or the creation is unknown', () => {
  const shared = `${kernel}
    cudaTextureObject_t make(int side) { ${creation('t', 'float', 'side, side')} return t; }
    int main() { k<<<1, 1>>>(nullptr, make(4), make(8)); }`;
  expect(() => written(shared, 'a', { filter: 'linear' })).toThrow('other textures share it');
  expect(() => written(kernel, 'a', { filter: 'linear' })).toThrow('was not found');
});
