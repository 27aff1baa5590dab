import { describe, expect, it } from 'vitest';
import { chromiumPath, lacks } from '../tools';
import { openPanel, useBrowser } from './browser';
import { bodyLine, scene, shifted, sourceFile, texture } from './scenes';

const twoSites = `value = tex2D<float>(image, x + 0.75f, y + 0.5f);
    for (int i = 0; i < 2; i++) value += tex2D<float>(image, x + 8.5f * i, 0.5f);`;

describe.skipIf(lacks('Chromium', chromiumPath))('inspecting a run', () => {
  useBrowser();

  it('gives each site its counts and findings, and links it to its line', async () => {
    const panel = await openPanel(scene(shifted));
    expect(await panel.text('.counts')).toBe('128 fetches 0% on centres 0% out of range');
    expect(await panel.text('.sites .warning')).toMatch(/^Every fetch is half a texel off, and so the average of 4/);
    await panel.press(`probe.cu:${bodyLine}`);
    expect(panel.seen.revealed).toEqual([{ file: sourceFile, line: bodyLine, column: 13 }]);
  });

  it('lists the fetches of an output pixel in order, and works each one through', async () => {
    const panel = await openPanel(scene(twoSites));
    await panel.viewer('Output').click({ x: 10, y: 5 });
    expect(await panel.text('.picked')).toBe('3 fetches by block (1, 1), thread (2, 1), which wrote out (10, 5)');
    expect(await panel.rows('.fetch-list')).toEqual([
      ['1', '5', '10.75, 5.5', '90.25'],
      ['2', '6', '10, 0.5', '9.5'],
      ['3', '6', '18.5, 0.5', '15'],
    ]);
    expect(await panel.rows('.taps')).toEqual([
      ['(10, 5)', '90', '192/256', '67.5'],
      ['(11, 5)', '91', '64/256', '22.75'],
      ['Sum', '90.25'],
    ]);
    expect(await panel.text('.result')).toBe('The CPU returned 90.25');
    expect(await panel.viewer('Texture').drawnText()).toEqual(expect.arrayContaining(['75%', '25%']));
    await panel.page.getByRole('row', { name: '18.5' }).click();
    expect(await panel.text('.axes')).toContain('x 18.5 of 16, clamped: texel 15');
  });

  it('lists who read a texel, and leads on to each thread', async () => {
    const panel = await openPanel(scene(shifted));
    await panel.viewer('Texture').click({ x: 2, y: 1 });
    expect(await panel.text('.picked')).toBe('4 fetches read image (2, 1)');
    expect((await panel.rows('.fetch-list')).map((row) => row[1])).toEqual(['(2, 1)', '(3, 1)', '(2, 2)', '(3, 2)']);
    await panel.press('(3, 2)');
    expect(await panel.text('.picked')).toBe('1 fetch by block (0, 0), thread (3, 2)');
  });

  it('pages through the fetches of a site, or lists only those out of range', async () => {
    const panel = await openPanel(scene(twoSites));
    await panel.press('256 fetches');
    await panel.press('Later');
    expect(await panel.text('.pager')).toBe('201–256');
    expect(await panel.rows('.fetch-list')).toHaveLength(56);
    await panel.openTab('Sites');
    await panel.press('25% out of range');
    expect(await panel.text('.picked')).toBe('64 fetches out of range at line 6');
  });

  it('turns to the slice that a picked fetch read', async () => {
    const volume = texture({ shape: '3D', size: [16, 8, 4] });
    const panel = await openPanel(scene('value = tex3D<float>(image, x + 0.5f, y + 0.5f, 3.5f);', volume));
    await panel.openTab('Fetches');
    await panel.enter('Thread x', 9);
    expect(await panel.page.getByLabel('Slice', { exact: true }).inputValue()).toBe('3');
    expect(await panel.rows('.taps')).toEqual([['(9, 0, 3)', '393']]);
  });

  it('names each texel of a 1D fetch once', async () => {
    const table = texture({ shape: '1D', size: [6, 1, 1] });
    const panel = await openPanel(scene('value = tex1D<float>(image, x + 0.75f);', table));
    await panel.viewer('Texture', { width: 6, height: 1 }).click({ x: 0, y: 0 });
    expect(await panel.text('.picked')).toBe('8 fetches read image[0]');
    expect(await panel.rows('.taps')).toEqual([
      ['0', '0', '192/256', '0'],
      ['1', '1', '64/256', '0.25'],
      ['Sum', '0.25'],
    ]);
  });

  it('names the face of each texel of a cubemap, and sums every channel', async () => {
    const cube = texture(
      { shape: 'cubemap', size: [2, 2, 6], format: { type: 'f32', channels: 2 } },
      { normalizedCoords: true },
    );
    const panel = await openPanel(scene('value = texCubemap<float2>(image, -1, 0.5f, 0).x;', cube));
    await panel.viewer('Output').click({ x: 0, y: 0 });
    expect(await panel.rows('.taps')).toEqual([
      ['−X (0, 0)', '(8, 9)', '128/256'],
      ['−X (1, 0)', '(10, 11)', '128/256'],
      ['Sum', '(9, 10)'],
    ]);
  });

  it('gives the lists more room from the keyboard', async () => {
    const panel = await openPanel(scene(shifted));
    const height = async () => (await panel.page.locator('.pane').boundingBox())!.height;
    const before = await height();
    await panel.page.getByRole('separator').press('ArrowUp');
    await panel.settled();
    expect(await height()).toBeGreaterThan(before + 30);
  });

  it.each([320, 490, 700, 1080])('keeps each tool inside its viewer while comparing, %i pixels wide', async (width) => {
    const panel = await openPanel(scene(twoSites), { width });
    await panel.press('Pin');
    await panel.press('Run');
    await panel.page.getByRole('combobox', { name: 'Comparison' }).waitFor();
    const overflowing = await panel.page
      .locator('.viewer .toolbar, body')
      .evaluateAll((bars) => bars.filter((bar) => bar.scrollWidth > bar.clientWidth).map((bar) => bar.className));
    expect(overflowing).toEqual([]);
  });

  it('works by keyboard alone, in a narrow column', async () => {
    const panel = await openPanel(scene(twoSites), { width: 320 });
    const { keyboard } = panel.page;
    async function tabTo(label: string) {
      const focused = () => panel.page.evaluate(() => document.activeElement?.getAttribute('aria-label'));
      for (let tabs = 0; tabs < 60 && (await focused()) !== label; tabs++) await keyboard.press('Tab');
      expect(await focused()).toBe(label);
    }
    await tabTo('Output out');
    for (const key of ['ArrowRight', 'ArrowRight', 'ArrowDown', 'Enter']) await keyboard.press(key);
    await panel.settled();
    expect(await panel.text('.picked')).toContain('out (10, 5)');
    await tabTo('Fetches');
    await keyboard.press('ArrowDown');
    expect(await panel.text('.result')).toBe('The CPU returned 9.5');
    expect(await panel.page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  });
});
