import { readdirSync, readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { totalBytes } from '../../model/data/data-layout';
import { checkDataFileSize, DataFileError, describeDataFile, readDataFile } from '../../model/data/read';
import { writeNpy, writePng } from '../../model/data/write';
import { floatsOf, layoutOf, unitOf } from './texels';

const folder = new URL('files/', import.meta.url);
const file = (name) => new Uint8Array(readFileSync(new URL(name, folder)));
const read = (name, target) => readDataFile(name, file(name), target);
const size = [12, 8, 1];

function ddsFile({ format, width, height, levels = 1, depth = 0, dimension = 3, cube = false, layers = 1 }, texels) {
  const header = new Uint32Array(37);
  header.set([0x20534444, 124, 0, height, width, 0, depth, levels]);
  header.set([32, 4, 0x30315844], 19);
  header.set([format, dimension, cube ? 4 : 0, layers], 32);
  return Uint8Array.from([...new Uint8Array(header.buffer), ...texels]);
}

describe('pictures', () => {
  test.each([
    ['rgba.png', [60, 150, 225, 205], 0],
    ['rgb.png', [60, 150, 225, 255], 0],
    ['grey.png', [60, 60, 60, 255], 0],
    ['grey-alpha.png', [60, 60, 60, 205], 0],
    ['grey16.png', [58, 58, 58, 255], 0],
    ['one-bit.png', [255, 255, 255, 255], 0],
    ['palette.png', [255, 0, 0, 255], 0],
    ['rgb.jpg', [60, 150, 225, 255], 3],
    ['progressive.jpg', [60, 150, 225, 255], 3],
    ['grey.jpg', [60, 60, 60, 255], 2],
    ['rgba.dds', [60, 150, 225, 205], 0],
    ['rgb.dds', [60, 150, 225, 255], 0],
    // As Pillow decodes them; GPUs round a little differently.
    ['dxt5.dds', [57, 211, 231, 203], 2],
    ['bc5.dds', [48, 156, 0, 255], 2],
    ['rgb-u1.npy', [60, 150, 225, 0], 0],
  ])('%s gives its pixel (3, 5)', (name, expected, tolerance) => {
    expect(describeDataFile(name, file(name)).size).toEqual(size);
    const pixel = read(name, layoutOf('u8', 4, size))[0].subarray((5 * 12 + 3) * 4);
    expected.forEach((value, channel) => expect(Math.abs(pixel[channel] - value)).toBeLessThanOrEqual(tolerance));
  });

  test("a palette's transparent entry has no alpha", () => {
    expect([...read('palette.png', layoutOf('u8', 4, size))[0].subarray(4, 8)]).toEqual([0, 255, 0, 0]);
  });

  test('floats run from 0 to 1, and one channel takes the luminance', () => {
    const [level] = read('rgb.png', layoutOf('f32', 1, size));
    expect(floatsOf(level)[5 * 12 + 3]).toBeCloseTo((0.2126 * 60 + 0.7152 * 150 + 0.0722 * 225) / 255, 6);
  });

  test('missing mip levels are averaged', () => {
    const levels = read('grey.png', layoutOf('u8', 1, size, { levels: 4 }));
    expect(levels.map((level) => level.length)).toEqual([96, 24, 6, 1]);
    expect([...levels[2]]).toEqual([30, 110, 190, 30, 110, 190]);
  });

  test('a picture can be compressed', () => {
    const layout = layoutOf('bc4', 4, size);
    expect(unitOf(layout, read('grey.png', layout)).texel(0, 3, 5, 0)[0]).toBeCloseTo(60 / 255, 2);
  });

  test('layers may stand one below the other', () => {
    const layout = layoutOf('u8', 4, [12, 4, 2], { shape: '2DLayered' });
    expect(unitOf(layout, read('rgba.png', layout)).texel(0, 3, 1, 1)).toEqual([60, 150, 225, 205]);
  });

  test('a written PNG reads back, whatever its name claims', () => {
    const rgba = Uint8Array.from({ length: 24 }, (_, index) => index * 10);
    const png = writePng({ width: 3, height: 2, rgba });
    expect(readDataFile('a.JPG', png, layoutOf('u8', 4, [3, 2, 1]))).toEqual([rgba]);
  });
});

describe('DDS', () => {
  const counting = (length) => Array.from({ length }, (_, index) => index);

  test("a cubemap's mip chains are regrouped by level", () => {
    const bytes = ddsFile({ format: 61, width: 2, height: 2, levels: 2, cube: true }, counting(30));
    const layout = describeDataFile('a.dds', bytes);
    expect(layout).toEqual(layoutOf('u8', 1, [2, 2, 6], { shape: 'cubemap', levels: 2 }));
    const [first, second] = readDataFile('a.dds', bytes, layout);
    expect([...first.subarray(0, 8)]).toEqual([0, 1, 2, 3, 5, 6, 7, 8]);
    expect([...second]).toEqual([4, 9, 14, 19, 24, 29]);
  });

  test("a volume's depth halves too", () => {
    const bytes = ddsFile({ format: 62, width: 2, height: 2, depth: 2, dimension: 4, levels: 2 }, counting(9));
    const levels = readDataFile('a.dds', bytes, describeDataFile('a.dds', bytes));
    expect(levels.map((level) => [...level])).toEqual([counting(8), [8]]);
  });

  test('blocks pass unchanged, and small levels take a whole block', () => {
    const bytes = ddsFile({ format: 98, width: 6, height: 4, levels: 3 }, counting(64));
    const levels = readDataFile('a.dds', bytes, layoutOf('bc7', 4, [6, 4, 1], { levels: 3 }));
    expect(levels.map((level) => [level[0], level.length])).toEqual([
      [0, 32],
      [32, 16],
      [48, 16],
    ]);
  });
});

describe('NPY and raw', () => {
  const volume = layoutOf('f32', 1, [5, 3, 2], { shape: '3D' });
  const numbers = Array.from({ length: 30 }, (_, index) => index);

  test.each(['volume-f8.npy', 'fortran-be.npy'])('%s keeps its numbers', (name) => {
    expect(floatsOf(read(name, volume)[0])).toEqual(numbers);
  });

  test('doubles suggest a texture of floats, and fill a buffer of doubles unchanged', () => {
    expect(describeDataFile('a.npy', file('volume-f8.npy'))).toEqual(volume);
    const [level] = read('volume-f8.npy', layoutOf('f64', 3, [10, 1, 1], { shape: '1D' }));
    expect([...new Float64Array(Uint8Array.from(level).buffer)]).toEqual(numbers);
  });

  test('a written array has the header and the bytes that NumPy gives it', () => {
    const written = writeNpy('f64', [2, 3, 5], new Uint8Array(Float64Array.from(numbers).buffer));
    expect(written).toEqual(file('volume-f8.npy'));
  });

  test('raw data holds every level, or only the first', () => {
    const layout = layoutOf('u8', 1, [2, 2, 1], { levels: 2 });
    expect(readDataFile('a.bin', Uint8Array.of(1, 3, 5, 7, 9), layout)[1]).toEqual(Uint8Array.of(9));
    expect(readDataFile('a.bin', Uint8Array.of(1, 3, 5, 7), layout)[1]).toEqual(Uint8Array.of(4));
    expect(describeDataFile('a.bin', file('rgb.png'))).toBeUndefined();
  });
});

describe('refusals', () => {
  const names = readdirSync(folder).filter((name) => !/README|complex/.test(name));
  const small = layoutOf('u8', 1, [2, 2, 1]);
  const floats = (...values) => writeNpy('f32', [2, 2], new Uint8Array(Float32Array.of(...values).buffer));
  const hugePng = file('rgb.png').fill(1, 16, 24);
  const flippedPng = file('rgb.png').fill(7, 45, 48);

  test.each([
    ['a.bin', new Uint8Array(3), small, 'a.bin is truncated: it has 3 bytes, and 4 are needed.'],
    ['a.bin', new Uint8Array(5), small, 'a.bin is too large: it has 5 bytes, and 4 are needed.'],
    ['a.png', new Uint8Array(50), small, 'a.png is no PNG file'],
    ['a.png', hugePng, small, 'a.png is too large: it is 16843009 × 16843009 pixels'],
    ['a.png', flippedPng, layoutOf('u8', 4, size), 'a.png is damaged'],
    ['a.png', file('rgb.png'), small, 'a.png holds 12 × 8 texels of u8×3, but 2 × 2 texels of u8 are needed.'],
    ['a.png', file('grey.png'), layoutOf('u8', 1, [8, 12, 1]), 'but 8 × 12 texels of u8 are needed.'],
    ['a.npy', file('complex.npy'), small, "a.npy holds the type 'c8'"],
    ['a.npy', floats(0, 1, 0.5, 2), small, 'a.npy holds the value 0.5, which u8 cannot store.'],
    ['a.npy', floats(0, 1, 256, 2), small, 'a.npy holds the value 256, which u8 cannot store.'],
    ['a.dds', ddsFile({ format: 103, width: 2, height: 2 }, []), small, 'a.dds has DXGI format 103'],
    ['a.dds', ddsFile({ format: 2, width: 65536, height: 65536 }, []), small, 'a.dds is truncated'],
    ['a.dds', ddsFile({ format: 61, width: 2, height: 2, levels: 9 }, []), small, 'cannot have 9 mip levels'],
  ])('%s: %#', (name, bytes, target, message) => {
    expect(() => readDataFile(name, bytes, target)).toThrow(message);
  });

  test('a file too large to read is refused by its size', () => {
    expect(() => checkDataFileSize('a.bin', 2 ** 31)).toThrow('a.bin is too large');
  });

  test.each(names)('%s is called truncated wherever it is cut', (name) => {
    const bytes = file(name);
    const target = describeDataFile(name, bytes);
    for (let length = 0; length < bytes.length; length += 7) {
      expect(() => readDataFile(name, bytes.subarray(0, length), target)).toThrow(`${name} is truncated`);
    }
  });

  test.each(names)('%s, with bytes changed, gives its texels or a message', (name) => {
    const original = file(name);
    const target = describeDataFile(name, original);
    const change = fc.tuple(fc.nat(Math.min(original.length, 200) - 1), fc.nat(255));
    const survives = fc.property(fc.array(change, { minLength: 1, maxLength: 4 }), (changes) => {
      const bytes = original.slice();
      for (const [at, value] of changes) bytes[at] = value;
      try {
        describeDataFile(name, bytes);
        return readDataFile(name, bytes, target)[0].length === totalBytes(target);
      } catch (error) {
        return error instanceof DataFileError && error.message.startsWith(name);
      }
    });
    return fc.assert(survives, { seed: 1, numRuns: 300 });
  });

  function expectTexelsOrMessage(name: string, bytes: Uint8Array) {
    try {
      const layout = describeDataFile(name, bytes)!;
      const levels = readDataFile(name, bytes, layout);
      expect(levels.reduce((sum, level) => sum + level.length, 0)).toBe(totalBytes(layout));
    } catch (error) {
      if (!(error instanceof DataFileError)) throw error;
    }
  }
  const length = fc.oneof({ weight: 9, arbitrary: fc.nat(9) }, fc.constantFrom(65536, 2 ** 31, 2 ** 32 - 1));
  const payload = fc.uint8Array({ minLength: 2048, maxLength: 2048 });

  test('a DDS file with any header gives the texels that it describes, or a message', () => {
    const header = fc.record({ format: fc.nat(100), width: length, height: length, levels: fc.nat(4) });
    const word = fc.tuple(fc.constantFrom(24, 80, 84, 88, 92, 104, 112, 132, 136, 140), fc.oneof(length, fc.nat()));
    const survives = fc.property(header, fc.array(word, { maxLength: 3 }), payload, (fields, words, texels) => {
      const bytes = Buffer.concat([ddsFile(fields, []), texels]);
      for (const [at, value] of words) bytes.writeUInt32LE(value, at);
      expectTexelsOrMessage('a.dds', bytes);
    });
    return fc.assert(survives, { seed: 1, numRuns: 1000 });
  });

  test('an NPY file with any header gives the texels that it describes, or a message', () => {
    const type = fc.stringMatching(/^[<>|][uifb][1248]$/);
    const survives = fc.property(
      type,
      fc.boolean(),
      fc.array(length, { maxLength: 5 }),
      payload,
      (code, isFortran, shape, numbers) => {
        const header = `{'descr': '${code}', 'fortran_order': ${isFortran ? 'True' : 'False'}, 'shape': (${shape.join(', ')}), }\n`;
        const start = Buffer.from(`\x93NUMPY\x01\x00${String.fromCharCode(header.length)}\x00${header}`, 'latin1');
        expectTexelsOrMessage('a.npy', Buffer.concat([start, numbers]));
      },
    );
    return fc.assert(survives, { seed: 1, numRuns: 1000 });
  });
});
