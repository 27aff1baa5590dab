import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import type { Launch } from '../../model/launch';
import { bufferOf, floatsOf, kernelOf, launchOf, sourceOf, textureOf } from './launches';
import { onEachExecutor } from './executors';

const linear = launchOf({ textures: [textureOf({}, { filter: 'linear' })] });
const out = { kind: 'buffer', name: 'out', level: 0, z: 0 } as const;
const reads = { kind: 'reads', name: 'image', level: 0, z: 0 } as const;
const whole = { x: 0, y: 0, width: 8, height: 8, step: 1 };
const onCorners = 'out[y * 8 + x] = tex2D<float>(t, x, y);';
const onCentres = 'out[y * 8 + x] = tex2D<float>(t, x + 0.5f, y + 0.5f);';

onEachExecutor((runner, backend) => {
  const run = (statements: string, launch: Launch = linear) =>
    runner.run({ source: sourceOf(kernelOf(statements)), launch, backend });

  test('counts each site on its own', async () => {
    const summary = await run(`${onCentres}
      ${onCorners}
      if (x == 0) out[y] += tex2D<float>(t, -3.0f, y + 0.5f) + tex1Dfetch<float>(t, y);
      if (x + y == 0) out[0] += tex2D<float>(t, out[0] * INFINITY * 0, 1.25f) + tex2D<float>(0, 1, 1);`);
    expect(summary).toMatchObject({ backend, kernel: 'k', fetches: 146, outputs: [{ kind: 'buffer', name: 'out' }] });
    expect(summary.sites).toMatchObject([
      {
        line: 3,
        fetches: 64,
        onCentres: 64,
        onCorners: 0,
        uses: [{ texture: 'image', lowest: [0.5, 0.5], highest: [7.5, 7.5] }],
      },
      { line: 4, fetches: 64, onCentres: 0, onCorners: 64, halfwayX: 64, halfwayY: 64, outOfRange: 0 },
      { fetches: 8, onCorners: 0, halfwayX: 8, halfwayY: 0, outOfRange: 8, uses: [{ lowest: [-3, 0.5] }] },
      { fetches: 8, misfits: 8 },
      { fetches: 1, notFinite: 1, outOfRange: 1, uses: [{ lowest: [] }] },
      { fetches: 1, misfits: 1, uses: [{ texture: undefined }] },
    ]);
  });

  test("lists a thread's fetches in order, with their footprints", async () => {
    const { id } = await run('for (int i = 0; i < 3; i++) out[y * 8 + x] += tex2D<float>(t, x + i, y + 0.5f);');
    const thread = { block: [1, 0, 0], thread: [1, 2, 0] } as const;
    const { total, fetches } = await runner.ask(id, 'fetches', [{ thread }, 0, 10]);
    expect(total).toBe(3);
    expect(fetches.map(({ at, value, disagrees }) => [at.x, at.y, value, disagrees])).toEqual([
      [5, 2.5, [20.5], false],
      [6, 2.5, [21.5], false],
      [7, 2.5, [22.5], false],
    ]);
    expect(fetches[0]).toMatchObject({
      thread,
      footprint: {
        taps: [
          { x: 4, weight: 0.5 },
          { x: 5, weight: 0.5 },
        ],
      },
    });
    expect((await floatsOf(runner, id))[21]).toBe(64.5);
  });

  test('tells how often each texel was read, and by whom', async () => {
    const { id } = await run('if (x < 4) out[y * 8 + x] = tex2D<float>(t, x + 1, y + 0.5f);');
    expect([...(await runner.ask(id, 'tile', [{ ...reads, ...whole, y: 3, height: 1 }])).values]).toEqual([
      1, 2, 2, 2, 1, 0, 0, 0,
    ]);
    expect([...(await runner.ask(id, 'tile', [{ ...reads, ...whole, step: 4 }])).values]).toEqual([2, 1, 2, 1]);
    expect(await runner.ask(id, 'statistics', [reads])).toMatchObject({ min: 0, max: 2, zeros: 24 });
    const { fetches } = await runner.ask(id, 'fetches', [
      { texels: { ...reads, x: 2, y: 5, width: 1, height: 1 } },
      0,
      10,
    ]);
    expect(fetches.map(({ thread }) => thread)).toEqual([
      { block: [0, 1, 0], thread: [1, 1, 0] },
      { block: [0, 1, 0], thread: [2, 1, 0] },
    ]);
  });

  test('cuts a tile to its plane', async () => {
    const { id } = await run(onCentres);
    const tile = await runner.ask(id, 'tile', [{ ...out, x: 5, y: 5, width: 100, height: 100, step: 2 }]);
    expect({ ...tile, values: [...tile.values] }).toMatchObject({ width: 2, height: 2, values: [45, 47, 61, 63] });
  });

  test('finds the thread that wrote an element, even one that kept its value', async () => {
    const { id } = await run('if (x != 3) out[x * 8 + y] = tex2D<float>(t, x + 0.5f, y + 0.5f);');
    expect(await runner.ask(id, 'writer', [out, [6, 1, 0]])).toEqual({ block: [0, 1, 0], thread: [1, 2, 0] });
    expect(await runner.ask(id, 'writer', [out, [0, 0, 0]])).toEqual({ block: [0, 0, 0], thread: [0, 0, 0] });
    expect(await runner.ask(id, 'writer', [out, [2, 3, 0]])).toBeUndefined();
  });

  test('shows where fetches out of range were sent', async () => {
    const { id } = await run('if (y == 0) out[x] = tex2D<float>(t, x + 1.5f, 2.5f);');
    const points = await runner.ask(id, 'points', [{ outOfRangeOnly: true }, 100]);
    expect([points.total, [...points.positions], [...points.sentTo]]).toEqual([1, [8.5, 2.5], [7, 2]]);
    expect((await runner.ask(id, 'points', [{ texels: { ...reads, ...whole } }, 100])).sites.length).toBe(8);
  });

  test('measures what the filter and its 8-bit weights did', async () => {
    const { id } = await run(
      `${onCentres} if (x < 7) out[y * 8 + x] = tex2D<float>(t, x + 0.5f + 5 / 1024.0f, y + 0.5f);`,
    );
    expect(await runner.ask(id, 'accuracy', [])).toEqual([
      { sampled: 64, unchangedByFilter: 64, maxWeightError: 0, disagreements: 0 },
      { sampled: 56, unchangedByFilter: 0, maxWeightError: 1 / 1024, disagreements: 0 },
    ]);
  });

  test('pages through more fetches than one log holds, and samples them evenly', async () => {
    const launch = launchOf({ grid: [1, 1, 1], block: [3, 1, 1], buffers: [bufferOf(3)] });
    const { id, fetches } = await run(
      'for (int i = 0; i < (x == 1 ? 300000 : 5); i++) out[x] += tex2D<float>(t, i, x);',
      launch,
    );
    expect(fetches).toBe(300010);
    const page = await runner.ask(id, 'fetches', [{}, 300003, 4]);
    expect(page.total).toBe(300010);
    expect(page.fetches.map(({ at }) => [at.x, at.y])).toEqual([
      [299998, 1],
      [299999, 1],
      [0, 2],
      [1, 2],
    ]);
    const xs = (await runner.ask(id, 'points', [{ site: 0 }, 1000])).positions.filter((_, i) => i % 2 === 0);
    expect(xs.length).toBeGreaterThan(400);
    expect(xs.length).toBeLessThanOrEqual(1000);
    expect(xs.filter((x) => x > 150000).length / xs.length).toBeCloseTo(0.5, 0.7);
  });

  test('compares a pinned run with a later one', async () => {
    const pinned = await run(onCorners);
    runner.pin(pinned.id);
    const between = await run(onCorners);
    const later = await run(onCentres);
    expect(await runner.compare(pinned.id, later.id, 'difference', [out])).toEqual({
      compared: 64,
      differing: 63,
      maxAbsolute: 4.5,
    });
    const { values } = await runner.compare(pinned.id, later.id, 'differenceTile', [
      { ...out, ...whole, width: 2, height: 2 },
    ]);
    expect([...values]).toEqual([0, 0.5, 4, 4.5]);
    await expect(runner.ask(between.id, 'accuracy', [])).rejects.toMatchObject({ kind: 'cancelled' });
    runner.pin(undefined);
  });

  test('exports an output and the fetches', async () => {
    const folder = mkdtempSync(path.join(tmpdir(), 'export '));
    const inFolder = (name: string) => path.join(folder, name);
    const { id } = await run(onCentres);
    await runner.ask(id, 'exportImage', [out, 'png', inFolder('a.png')]);
    await runner.ask(id, 'exportImage', [out, 'npy', inFolder('a.npy')]);
    expect(await runner.ask(id, 'exportFetches', [{}, inFolder('a.csv')])).toBe(64);
    const png = decode(readFileSync(inFolder('a.png')));
    expect([png.width, png.data[0], png.data[63 * png.channels]]).toEqual([8, 0, 255]);
    expect(readFileSync(inFolder('a.npy')).readFloatLE(128 + 63 * 4)).toBe(63);
    expect(readFileSync(inFolder('a.csv'), 'utf8').split('\n')[2]).toMatch(
      /kernel\.cu",3,tex2D,"image",0,0,0,1,0,0,1.5,0.5,0,0,0,1,,,$/,
    );
    await expect(runner.ask(id, 'exportFetches', [{}, inFolder('no/a.csv')])).rejects.toThrow(/Cannot write/);
    expect(readdirSync(folder)).toEqual(['a.csv', 'a.npy', 'a.png']);
    rmSync(folder, { recursive: true });
  });

  test('computes what the plain kernel computes', async () => {
    const { id } = await run(`float sum = 0, scale = out[y * 8 + x] + 0.37f;
      for (int i = -2; i <= 2; i++) sum += scale * tex2D<float>(t, x * scale + i, y * 0.9f) + (i + 0.3f) * tex2D<float>(t, y * scale, x);
      out[y * 8 + x] = sum;`);
    expect(await runner.ask(id, 'differencesFromPlain', [])).toEqual([]);
  });
});
