import { describe, expect, it } from 'vitest';
import { chromiumPath, lacks } from '../tools';
import { openPanel, useBrowser } from './browser';
import { bodyLine, scene, shifted, texture } from './scenes';

const filterRow = '[data-path="textures.image.sampler.filter"]';

describe.skipIf(lacks('Chromium', chromiumPath))('the launch form', () => {
  useBrowser();

  it('tells inferred settings from defaults and from changes, and reruns on each change', async () => {
    const panel = await openPanel(scene(shifted));
    const output = panel.viewer('Output');
    expect(await panel.text(`${filterRow} .origin`)).toBe('line 40');
    expect(await panel.text('[data-path="arguments.shift"] .origin')).toBe('default');
    await panel.choose('Filter', 'point');
    expect(await panel.text(`${filterRow} .origin`)).toBe('yours');
    expect(await output.readout({ x: 5, y: 3 })).toEqual(['(5, 3)', '53']);
    await panel.press('Reset Filter');
    expect(await output.readout({ x: 5, y: 3 })).toEqual(['(5, 3)', '44.5']);
  });

  it('shows new texels when the data or the size changes', async () => {
    const panel = await openPanel(scene(shifted));
    await panel.choose('Data', 'Ones');
    expect((await panel.viewer('Texture').readout({ x: 5, y: 3 }))[1]).toBe('1');
    await panel.choose('Data', 'Index');
    await panel.enter('Size x', 32);
    expect((await panel.viewer('Texture', { width: 32, height: 8 }).readout({ x: 5, y: 3 }))[1]).toBe('101');
  });

  it('keeps a number that its setting cannot have from the host', async () => {
    const panel = await openPanel(scene(shifted));
    await panel.enter('Grid x', 0);
    expect(await panel.page.getByLabel('Grid x').getAttribute('title')).toBe('The least is 1.');
    expect(panel.seen.choices.overrides).toEqual({});
  });

  it('explains what CUDA refuses, still shows the texture, and runs once it is put right', async () => {
    const bytes = texture({ format: { type: 'u8', channels: 1 }, data: { kind: 'pattern', pattern: 'index' } });
    const panel = await openPanel(scene('value = tex2D<uchar1>(image, x, y).x;', bytes));
    expect(await panel.text('.launch .error')).toBe(
      'CUDA refuses this: linear filtering needs a float result, but 8-bit unsigned integer data is read as integers.',
    );
    expect(await panel.viewer('Texture').readout({ x: 5, y: 3 })).toEqual(['(5, 3)', '53']);
    await panel.choose('Filter', 'point');
    expect(await panel.text('.notices')).not.toContain('linear filtering');
    expect(await panel.viewer('Output').readout({ x: 5, y: 3 })).toEqual(['(5, 3)', '53']);
  });

  it('links a compile error to its line, over the last run that worked', async () => {
    const panel = await openPanel(scene(shifted));
    panel.seen.prepared = scene(`${shifted}\nvalue = misspelt;`);
    await panel.session.sourceChanged();
    await panel.settled();
    expect(await panel.text('.notices')).toMatch(
      new RegExp(`misspelt.*probe.cu:${bodyLine + 1}.*last run that worked`),
    );
    expect(await panel.page.locator('.notice', { hasText: 'misspelt' }).count()).toBe(1);
    expect(await panel.viewer('Output').readout({ x: 5, y: 3 })).toEqual(['(5, 3)', '44.5']);
  });

  it('opens on the launch in a half-width panel when CUDA refuses it, and stays there', async () => {
    const bytes = texture({ format: { type: 'u8', channels: 1 }, data: { kind: 'pattern', pattern: 'index' } });
    const panel = await openPanel(scene('value = tex2D<uchar1>(image, x, y).x;', bytes), { width: 700 });
    await panel.choose('Filter', 'point');
    expect(await panel.text('.executor')).toContain('128 fetches');
    expect(await panel.page.getByRole('tab', { selected: true }).textContent()).toBe('Launch');
  });

  it('stops an endless kernel from its button', async () => {
    const panel = await openPanel(scene(`${shifted} for (volatile int i = 0; i >= 0; ) {}`), { run: false });
    await panel.page.getByRole('button', { name: 'Run', exact: true }).click();
    await panel.press('Stop');
    expect(await panel.text('.notices')).toBe('The run was stopped.');
  });

  it('shows the textures and their state where there is no source', async () => {
    const panel = await openPanel({ ...scene(shifted), source: undefined }, { run: false });
    expect(await panel.viewer('Texture').readout({ x: 5, y: 3 })).toEqual(['(5, 3)', '53']);
    expect(await panel.page.locator(`${filterRow} option:checked`).textContent()).toBe('linear');
    expect(await panel.page.getByRole('button', { name: 'Run' }).count()).toBe(0);
  });
});
