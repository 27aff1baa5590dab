import { describe, expect, it } from 'vitest';
import { chromiumPath, lacks } from '../tools';
import { openPanel, useBrowser } from './browser';
import { floats, scene, shifted, texture } from './scenes';

describe.skipIf(lacks('Chromium', chromiumPath))('the viewers', () => {
  useBrowser();

  it('show each texel in its shade, with its value and its reads', async () => {
    const panel = await openPanel(scene(shifted));
    const [image, output] = [panel.viewer('Texture'), panel.viewer('Output')];
    expect(await image.colour({ x: 0, y: 0 })).toEqual([0, 0, 0]);
    expect(await image.colour({ x: 0, y: 4 })).toEqual([129, 129, 129]);
    expect(await image.colour({ x: 15, y: 7 })).toEqual([255, 255, 255]);
    expect(await image.readout({ x: 5, y: 3 })).toEqual(['(5, 3)', '53', '4 reads']);
    expect(await output.readout({ x: 5, y: 3 })).toEqual(['(5, 3)', '44.5']);
    expect(await panel.text('.badge')).toBe('CPU · modelled texture unit');
  });

  it('go to a texel, draw the numbers around it, and return to 1:1 and to fit', async () => {
    const panel = await openPanel(scene(shifted));
    const image = panel.viewer('Texture');
    const fitted = await image.root.locator('.zoom').innerText();
    expect(await image.drawnText()).toEqual([]);
    await panel.press('Go to a texel', image.root);
    await panel.enter('Go to x', 12);
    await panel.enter('Go to y', 6);
    expect(await image.drawnText()).toEqual(expect.arrayContaining(['107', '108', '109', '92', '124']));
    expect(await image.drawnText()).not.toContain('0');
    await panel.press('1:1', image.root);
    expect(await image.root.locator('.zoom').innerText()).toBe('1×');
    await panel.press('Fit (F)', image.root);
    expect(await image.root.locator('.zoom').innerText()).toBe(fitted);
  });

  it('pan by dragging, without picking', async () => {
    const panel = await openPanel(scene(shifted));
    const image = panel.viewer('Texture');
    const box = (await image.stage.locator('.marks').boundingBox())!;
    const texelPixels = (box.width - 24) / 16;
    await image.readout({ x: 5, y: 3 });
    await panel.page.mouse.move(box.x + 100, box.y + 100);
    await panel.page.mouse.down();
    await panel.page.mouse.move(box.x + 100 + 2 * texelPixels, box.y + 100);
    await panel.page.mouse.up();
    expect((await image.readout({ x: 5, y: 3 }))[0]).toBe('(3, 3)');
    expect(await panel.page.getByRole('tab', { selected: true }).textContent()).toBe('Sites');
  });

  it('get the exact texels of a large texture as they are zoomed into', async () => {
    const panel = await openPanel(scene(shifted, texture({ size: [2048, 1024, 1] })));
    const image = panel.viewer('Texture');
    await panel.press('Go to a texel', image.root);
    await panel.enter('Go to x', 1501);
    await panel.enter('Go to y', 777);
    expect(await image.drawnText()).toContain(String(777 * 2048 + 1501));
  });

  it('fit the range to the values until one is set', async () => {
    const panel = await openPanel(scene(shifted));
    const image = panel.viewer('Texture');
    expect(await image.root.getByRole('img').getAttribute('aria-label')).toBe('Histogram from 0 to 127');
    await panel.enter('White point', 64, image.root);
    expect(await image.colour({ x: 0, y: 4 })).toEqual([255, 255, 255]);
    expect(await image.colour({ x: 0, y: 1 })).toEqual([64, 64, 64]);
    await panel.press('Auto', image.root);
    expect(await image.root.getByLabel('White point').inputValue()).toBe('127');
  });

  it('show and fit the chosen channels in colour, and a single one in grey', async () => {
    const data = floats(16 * 8 * 4, (i) => [1, 0.5, 0, 1][i % 4]!);
    const body = 'value = tex2D<float4>(image, x, y).y;';
    const panel = await openPanel(scene(body, texture({ format: { type: 'f32', channels: 4 }, data })));
    const image = panel.viewer('Texture');
    expect(await image.colour({ x: 3, y: 3 })).toEqual([255, 128, 0]);
    expect((await image.readout({ x: 3, y: 3 }))[1]).toBe('(1, 0.5, 0, 1)');
    await panel.press('R');
    expect(await image.root.getByLabel('White point').inputValue()).toBe('0.5');
    expect(await image.colour({ x: 3, y: 3 })).toEqual([0, 255, 0]);
    await panel.press('B');
    expect(await image.colour({ x: 3, y: 3 })).toEqual([128, 128, 128]);
  });

  it('show packed integers as colours, and as numbers again', async () => {
    const { launch } = scene(shifted);
    const buffers = [{ ...launch.buffers[0]!, type: 'u32' } as const];
    const panel = await openPanel(scene(`${shifted} value = __uint_as_float(0x40302000 + x);`, texture(), { buffers }));
    const shown = async () => (await panel.viewer('Output').readout({ x: 5, y: 3 }))[1];
    await panel.press('As colour');
    expect(await shown()).toBe('(5, 32, 48, 64)');
    await panel.press('As colour');
    expect(await shown()).toBe(String(0x40302005));
  });

  it('mark and count NaN and infinite values', async () => {
    const data = floats(128, (i) => (i < 3 ? NaN : i === 20 ? -Infinity : i));
    const panel = await openPanel(scene(shifted, texture({ data }, { filter: 'point' })));
    const output = panel.viewer('Output');
    expect(await output.legend()).toEqual(['3 NaN', '1 Inf']);
    const [nan, infinite] = [await output.colour({ x: 1, y: 0 }), await output.colour({ x: 4, y: 1 })];
    expect(nan.map(Boolean)).toEqual([true, false, true]);
    expect(infinite.map(Boolean)).toEqual([false, true, true]);
    expect(await output.readout({ x: 4, y: 1 })).toEqual(['(4, 1)', '-Inf']);
  });

  it('overlay the reads, the texels never read and the fetches out of range', async () => {
    const panel = await openPanel(scene('value = tex2D<float>(image, x + 4, y);', texture({}, { filter: 'point' })));
    const image = panel.viewer('Texture');
    await panel.press('Heat');
    const [hot, unread] = [await image.colour({ x: 15, y: 0 }), await image.colour({ x: 0, y: 0 })];
    expect(hot[0]).toBeGreaterThan(2 * hot[2]!);
    expect(unread[2]).toBeGreaterThan(2 * unread[0]!);
    await panel.press('Outside');
    expect(await image.legend()).toEqual(['up to 5 reads', '25% never read', '32 out of range']);
  });

  it('draw a point where each fetch landed', async () => {
    const panel = await openPanel(scene('if (y == 3) value = tex2D<float>(image, x + 0.5f, y + 0.5f);'));
    const image = panel.viewer('Texture');
    const siteColour = [255, 176, 0];
    expect(await image.colour({ x: 5, y: 3 }, '.marks')).toEqual(siteColour);
    expect(await image.colour({ x: 5, y: 4 }, '.marks')).not.toEqual(siteColour);
    await panel.press('Points');
    expect(await image.colour({ x: 5, y: 3 }, '.marks')).not.toEqual(siteColour);
  });

  it('step through the slices of a volume', async () => {
    const volume = texture({ shape: '3D', size: [16, 8, 4] });
    const panel = await openPanel(scene('value = tex3D<float>(image, x + 0.5f, y + 0.5f, 2.5f);', volume));
    const image = panel.viewer('Texture');
    expect(await image.readout({ x: 1, y: 0 })).toEqual(['(1, 0)', '257', '1 read']);
    await panel.enter('Slice', 0);
    expect(await image.readout({ x: 1, y: 0 })).toEqual(['(1, 0)', '1', '0 reads']);
  });

  it('select the layer and face of a cubemap', async () => {
    const cubes = texture({ shape: 'cubemapLayered', size: [4, 4, 12] }, { normalizedCoords: true });
    const panel = await openPanel(scene('value = texCubemapLayered<float>(image, 1, 0, 0, 0);', cubes));
    await panel.choose('Face', 'Face −Y');
    await panel.enter('Layer', 1);
    expect((await panel.viewer('Texture', { width: 4, height: 4 }).readout({ x: 2, y: 0 }))[1]).toBe(`${9 * 16 + 2}`);
  });

  it('select a mip level', async () => {
    const chain = { resource: 'mipmapped', levels: 2, data: floats(128 + 32, (i) => i) } as const;
    const mipmapped = texture(chain, { filter: 'point', normalizedCoords: true, maxLevel: 1 });
    const panel = await openPanel(scene('value = tex2DLod<float>(image, x / 16.0f, y / 8.0f, 1);', mipmapped));
    await panel.choose('Mip level', 'Mip 1: 8×4');
    const readout = await panel.viewer('Texture', { width: 8, height: 4 }).readout({ x: 2, y: 1 });
    expect(readout).toEqual(['(2, 1)', '138', '4 reads']);
  });

  it('plot a 1D texture', async () => {
    const table = texture({ shape: '1D', size: [6, 1, 1], data: floats(6, (i) => i * i) });
    const panel = await openPanel(scene('value = tex1D<float>(image, x * 0.375f);', table));
    const plot = panel.viewer('Texture', { width: 6, height: 1 });
    expect(await plot.drawnText()).toEqual(['0', '12.5', '25', '0', '1', '4', '9', '16', '25']);
    expect((await plot.readout({ x: 3, y: 0 })).slice(0, 2)).toEqual(['[3]', '9']);
  });

  it('compare a run with the pinned one, side by side and as a difference', async () => {
    const panel = await openPanel(scene(shifted));
    const output = panel.viewer('Output');
    await panel.press('Pin');
    await panel.enter('shift', 0.5);
    expect(await output.readout({ x: 5, y: 3 })).toEqual(['(5, 3)', 'Pinned 44.5', 'Current 53']);
    expect(await output.legend()).toEqual(['127 of 128 values differ, by up to 8.5']);
    expect(await panel.text('.counts')).toContain('0% → 100% on centres');
    await panel.choose('Comparison', 'Difference');
    expect(await output.readout({ x: 5, y: 3 })).toEqual(['(5, 3)', 'Current − pinned 8.5']);
    expect(await output.colour({ x: 5, y: 3 })).toEqual([255, 140, 38]);
    await panel.enter('shift', 0);
    expect(await output.legend()).toEqual(['Identical to the pinned run']);
  });

  it('are restored from the stored state', async () => {
    const first = await openPanel(scene(shifted));
    await first.press('Heat');
    await first.viewer('Output').click({ x: 5, y: 3 });
    const second = await openPanel(scene(shifted), { stored: await first.storedState() });
    expect(await second.text('.picked')).toBe(await first.text('.picked'));
    expect(await second.viewer('Texture').legend()).toEqual(['up to 4 reads']);
    expect(await second.viewer('Texture').drawnText()).toEqual(await first.viewer('Texture').drawnText());
  });
});
