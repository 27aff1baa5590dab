import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { openCapture } from '../../native/capture/reader';
import { CaptureSubject } from '../../panel/capture-subject';
import { chromiumPath, lacks } from '../tools';
import { openPanel, useBrowser } from './browser';
import { floats, scene, shifted } from './scenes';

/** The scene, as if a real launch of it had left `offset` more than each texel's index. */
function captured(offset: number) {
  const prepared = scene('value = tex2D<float>(image, x + 0.5f + shift, y + 0.5f);');
  const buffers = [{ ...prepared.launch.buffers[0]!, data: floats(128, (i) => i + offset) }];
  return {
    ...prepared,
    captured: { launch: { ...prepared.launch, buffers }, outputs: [{ kind: 'buffer', name: 'out' }] },
  };
}

describe.skipIf(lacks('Chromium', chromiumPath))('a capture in the panel', () => {
  useBrowser();

  it('shows the captured output until it is replayed, and an equal replay once', async () => {
    const panel = await openPanel(captured(0), { run: false });
    expect(await panel.viewer('Captured').readout({ x: 5, y: 3 })).toEqual(['(5, 3)', '53']);
    await panel.press('Run');
    expect(await panel.viewer('Output').legend()).toEqual(['Identical to the captured output']);
    expect(await panel.viewer('Output').readout({ x: 5, y: 3 })).toEqual(['(5, 3)', '53']);
  });

  it('sets a replay that differs beside the captured output, unless a run is pinned', async () => {
    const panel = await openPanel(captured(2));
    const readout = () => panel.viewer('Output').readout({ x: 5, y: 3 });
    expect(await readout()).toEqual(['(5, 3)', 'Captured 55', 'Replay 53']);
    await panel.press('Pin');
    await panel.enter('shift', 1);
    expect(await readout()).toEqual(['(5, 3)', 'Pinned 53', 'Current 54']);
    await panel.press('Pin');
    expect(await readout()).toEqual(['(5, 3)', 'Captured 55', 'Replay 54']);
  });

  it('shows arguments, surfaces and the output without any source', async () => {
    const subject = new CaptureSubject(
      await openCapture(path.join(import.meta.dirname, '../capture/fixtures/kinds-v1.texelcapture')),
    );
    const panel = await openPanel(scene(shifted), { run: false, subject: { prepare: () => subject.prepare() } });
    expect(await panel.text('.executor')).toBe('As captured');
    expect(await panel.page.getByLabel('argument3').inputValue()).toBe('2');
    expect(await panel.text('[aria-label="Surface surface13"]')).not.toContain('Filter');
    expect(await panel.text('[aria-label=Captured] .readout')).toBe('772 f32');
  });
});
