import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { patternData } from '../../model/data/patterns';
import { fetchFunctions, isSurfaceAccess } from '../../model/fetch-functions';
import { levelSize } from '../../model/layout';
import { addressModes, filterModes } from '../../model/sampler';
import { fetchArguments } from '../../model/unit/fetch-arguments';
import { surfaceOffset } from '../../model/unit/surface';
import { layoutOf, unitOf } from './texels';

const explain = (unit, name, at) => unit.explain(fetchFunctions.get(name), fetchArguments(at));
const counting = Float32Array.from({ length: 16 }, (_, index) => 10 + index);
const square = (sampler) => unitOf(layoutOf('f32', 1, [4, 4, 1]), [counting], sampler);
const places = ({ taps }) => taps.map(({ x, y, weight }) => [x, y, weight]);

describe('a footprint', () => {
  test('shows four texels for whole-number coordinates, and one for a centre', () => {
    const between = explain(square({ filter: 'linear' }), 'tex2D', { x: 2, y: 1 });
    expect(places(between)).toEqual([
      [1, 0, 0.25],
      [2, 0, 0.25],
      [1, 1, 0.25],
      [2, 1, 0.25],
    ]);
    expect(between.value[0]).toBe(13.5);
    expect(places(explain(square({ filter: 'linear' }), 'tex2D', { x: 2.5, y: 1.5 }))).toEqual([[2, 1, 1]]);
  });

  test.each([
    ['wrap', true, 'wrap', 1],
    ['mirror', true, 'mirror', 2],
    ['wrap', false, 'clamp', 3],
    ['border', false, 'border', -1],
  ])('says where %s sends a coordinate out of range (normalized: %s)', (asked, normalizedCoords, mode, texel) => {
    const unit = square({ address: [asked, asked, asked], normalizedCoords });
    const { axes, taps } = explain(unit, 'tex2D', { x: normalizedCoords ? 5.5 / 4 : 5.5, y: 0 });
    expect(axes[0]).toEqual({ coordinate: 5.5, size: 4, mode, outOfRange: true, texels: [texel, texel], fraction: 0 });
    expect(axes[1].outOfRange).toBe(false);
    expect(taps).toMatchObject([{ x: texel, border: mode === 'border' }]);
  });

  test('counts NaN as out of range, and reads it as 0', () => {
    const { axes, value } = explain(square({}), 'tex2D', { x: NaN, y: 1 });
    expect([axes[0].outOfRange, value[0]]).toEqual([true, 14]);
  });

  test('is empty for a function that does not fit the texture', () => {
    expect(explain(square({}), 'tex3D', {})).toMatchObject({ taps: [], axes: [], value: [0, 0, 0, 0] });
  });

  test('of tex1Dfetch past the end has no texel', () => {
    const unit = unitOf(layoutOf('f32', 1, [16, 1, 1], { shape: '1D' }), [counting], {}, 'linear');
    expect(explain(unit, 'tex1Dfetch', { x: 16 })).toMatchObject({ taps: [], axes: [{ outOfRange: true }] });
  });

  test('between mip levels has both, and the axes of the finer', () => {
    const sampler = { mipFilter: 'linear', maxLevel: 1, normalizedCoords: true };
    const unit = unitOf(layoutOf('f32', 1, [4, 4, 1], { levels: 2 }), [counting, counting], sampler);
    expect(explain(unit, 'tex2DLod', { x: 0.6, y: 0, level: 0.25 })).toMatchObject({
      level: 0.25,
      taps: [
        { level: 0, x: 2, weight: 0.75 },
        { level: 1, x: 1, weight: 0.25 },
      ],
      axes: [{ size: 4 }, { size: 4 }],
    });
  });

  test('adds up to the result and stays inside the texture, whatever the arguments', () => {
    const sizes = {
      '1D': [9, 1, 1],
      '2D': [9, 5, 1],
      '3D': [9, 5, 4],
      '1DLayered': [9, 1, 2],
      '2DLayered': [9, 5, 2],
      cubemap: [5, 5, 6],
      cubemapLayered: [5, 5, 12],
    };
    const functions = [...fetchFunctions.values()].filter(
      (fetch) => !isSurfaceAccess(fetch) && !['index', 'gather'].includes(fetch.variant),
    );
    const number = fc.oneof(
      fc.float(),
      fc.integer({ min: -300, max: 300 }).map((hundredths) => Math.fround(hundredths / 100)),
    );
    const mode = fc.constantFrom(...addressModes);
    const samplers = fc.record({
      address: fc.tuple(mode, mode, mode),
      filter: fc.constantFrom(...filterModes),
      mipFilter: fc.constantFrom(...filterModes),
      normalizedCoords: fc.boolean(),
      seamlessCubemap: fc.boolean(),
      maxAnisotropy: fc.nat(17),
      mipBias: number,
      minLevel: number,
      maxLevel: number,
    });
    const vector = fc.tuple(number, number, number);
    const calls = fc.record({
      x: number,
      y: number,
      z: number,
      layer: fc.integer(),
      level: number,
      dPdx: vector,
      dPdy: vector,
    });
    const holds = fc.property(fc.constantFrom(...functions), samplers, calls, ({ name, shape }, sampler, at) => {
      const layout = layoutOf('f32', 1, sizes[shape], { shape, levels: 3 });
      const { taps, value } = explain(unitOf(layout, patternData('noise', layout), sampler), name, at);
      expect(taps.reduce((sum, tap) => sum + tap.weight, 0)).toBeCloseTo(1, 9);
      expect(taps.reduce((sum, tap) => sum + tap.weight * tap.value[0], 0)).toBeCloseTo(value[0], 5);
      for (const { level, x, y, z } of taps) {
        expect([x, y, z].every((index, axis) => index >= -1 && index < levelSize(layout, level)[axis])).toBe(true);
      }
    });
    return fc.assert(holds, { seed: 1, numRuns: 3000 });
  });
});

test('texels are shown as a point fetch returns them', () => {
  const layout = layoutOf('s8', 2, [2, 1, 1]);
  const data = [Int8Array.of(-128, 5, 127, 0)];
  expect(unitOf(layout, data).texel(0, 0, 0, 0)).toEqual([-128, 5, 0, 0]);
  const tile = unitOf(layout, data, { read: 'normalized' }).tile(0, 0, { x: 1, y: 0, width: 1, height: 1 });
  expect([...tile]).toEqual([1, 0, 0, 0]);
});

test('tex1Dfetch reaches indices that no float holds', () => {
  const bytes = new Uint8Array(2 ** 25 + 2).fill(7, -1);
  const unit = unitOf(layoutOf('u8', 1, [bytes.length, 1, 1], { shape: '1D' }), [bytes], {}, 'linear');
  expect(explain(unit, 'tex1Dfetch', { x: 2 ** 25 + 1 }).value[0]).toBe(7);
});

test('too few texels are refused', () => {
  expect(() => unitOf(layoutOf('f32', 1, [4, 5, 1]), [counting])).toThrow('Mip level 0 needs 80 bytes, but has 64.');
});

test.each([
  ['surf2Dread', { x: 8, y: 1 }, 'trap', 24],
  ['surf2Dread', { x: 1, y: 1 }, 'zero', 'misaligned'],
  ['surf2Dread', { x: 16, y: 1 }, 'trap', 'outOfRange'],
  ['surf2Dwrite', { x: 0, y: -1 }, 'zero', 'ignored'],
  ['surf2Dread', { x: 64, y: -1 }, 'clamp', 12],
  ['surf3Dread', { z: -1 }, 'clamp', 0],
  ['surf2DLayeredread', { layer: -1 }, 'clamp', 64],
])('%s at %o with the boundary mode %s gives %s', (name, at, boundary, expected) => {
  const layout = layoutOf('f32', 1, [4, 2, 3]);
  expect(surfaceOffset(layout, fetchFunctions.get(name), fetchArguments(at), 4, boundary)).toBe(expected);
});
