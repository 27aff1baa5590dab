import { expect, test } from 'vitest';
import { patternData, patternNames } from '../../model/data/patterns';
import { blockTypes, plainTypes } from '../../model/format';
import { fullMipChain, levelBytes } from '../../model/layout';
import { floatsOf, layoutOf, unitOf } from './texels';

const sizes = { '1D': [9, 1, 1], '2D': [9, 5, 1], '3D': [5, 3, 9], '2DLayered': [5, 9, 3], cubemap: [5, 5, 6] };

test.each([...plainTypes, ...blockTypes])('every pattern fills every level of %s', (type) => {
  for (const [shape, size] of Object.entries(sizes)) {
    const layout = layoutOf(type, 2, size, { shape, levels: fullMipChain({ shape, size }) });
    for (const name of patternNames) {
      const lengths = patternData(name, layout).map((level) => level.length);
      expect(lengths).toEqual(Array.from({ length: layout.levels }, (_, level) => levelBytes(layout, level)));
    }
  }
});

test.each(['u8', 's8', 'u16', 's16', 'f16', ...blockTypes])('%s shows the same rings as floats do', (type) => {
  const size = [30, 30, 1];
  const red = (layout, read) => {
    const tile = unitOf(layout, patternData('rings', layout), { read }).tile(0, 0, {
      x: 0,
      y: 0,
      width: 30,
      height: 30,
    });
    return tile.filter((_, index) => index % 4 === 0);
  };
  const exact = red(layoutOf('f32', 4, size), 'element');
  const errors = red(layoutOf(type, 4, size), 'normalized').map((value, index) => Math.abs(value - exact[index]));
  expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(type.startsWith('bc') ? 0.1 : 0.004);
});

test('index counts texels, through long rows and in every type', () => {
  const line = (type, length) => patternData('index', layoutOf(type, 1, [length, 1, 1], { shape: '1D' }))[0];
  expect(floatsOf(line('f32', 10_000))).toEqual(Array.from({ length: 10_000 }, (_, index) => index));
  expect([...line('u8', 258).subarray(254)]).toEqual([254, 255, 0, 1]);
  expect([...new BigInt64Array(line('s64', 3).buffer)]).toEqual([0n, 1n, 2n]);
});

test('noise is the same every time, and spreads from 0 to 1', () => {
  const noise = () => floatsOf(patternData('noise', layoutOf('f32', 1, [64, 64, 1]))[0]);
  expect(noise()).toEqual(noise());
  expect(noise().filter((value) => value < 0.25).length / 4096).toBeCloseTo(0.25, 1);
});
