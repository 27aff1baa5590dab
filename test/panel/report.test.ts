import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { pack, type Recording, unpack } from '../../panel/report/recording';
import type { Prepared } from '../../panel/subject';
import { chromiumPath, lacks } from '../tools';
import { newPage, panelOn, useBrowser } from './browser';
import { type HostOptions, startHost } from './host';
import { scene, shifted, texture } from './scenes';

async function openReport(prepared: Prepared, options?: HostOptions) {
  const { session, seen } = startHost(prepared, options);
  await session.receive({ kind: 'run' });
  await session.receive({ kind: 'export', request: { format: 'html' } });
  expect(seen.complaints).toEqual([]);
  const panel = panelOn(await newPage());
  const requests: string[] = [];
  panel.page.on('request', (request) => requests.push(request.url()));
  await panel.page.goto(pathToFileURL(seen.exported[0]!).href);
  await panel.settled();
  return { ...panel, requests, html: readFileSync(seen.exported[0]!, 'utf8') };
}

it('packs typed arrays and numbers that JSON lacks', () => {
  const recording = { values: Float32Array.of(1, NaN).subarray(1), bytes: Buffer.from([7]), ends: [-Infinity, NaN, 2] };
  expect(unpack(pack(recording as unknown as Recording))).toEqual({ ...recording, bytes: Uint8Array.of(7) });
});

describe.skipIf(lacks('Chromium', chromiumPath))('a report', () => {
  useBrowser();

  it('is the same panel in one file, without what needs a runner', async () => {
    const report = await openReport(scene(shifted));
    expect(await report.text('.notices')).toContain('nothing in it can be rerun. It holds all 128 fetches.');
    expect(await report.text('.sites .warning')).toMatch(/^Every fetch is half a texel off/);
    expect(await report.viewer('Texture').readout({ x: 5, y: 3 })).toEqual(['(5, 3)', '53', '4 reads']);
    await report.viewer('Texture').click({ x: 2, y: 1 });
    expect(await report.text('.picked')).toBe('4 fetches read image (2, 1)');
    await report.viewer('Output').click({ x: 10, y: 5 });
    expect(await report.rows('.taps')).toEqual([
      ['(9, 4)', '73', '64/256', '18.25'],
      ['(10, 4)', '74', '64/256', '18.5'],
      ['(9, 5)', '89', '64/256', '22.25'],
      ['(10, 5)', '90', '64/256', '22.5'],
      ['Sum', '81.5'],
    ]);
    expect(await report.page.locator('.launch :is(input, select):enabled').count()).toBe(0);
    expect(report.requests).toHaveLength(1);
  });

  it('names files without their folders', async () => {
    const { html } = await openReport(scene(shifted));
    const packed = Buffer.from(/id="recording">([^<]*)/.exec(html)![1]!, 'base64');
    expect(JSON.stringify(unpack(packed).state)).toContain('"probe.cu"');
    expect(JSON.stringify(unpack(packed).state)).not.toContain('someone');
  });

  it('says what it leaves out of a large run', async () => {
    const body = 'for (int i = 0; i < 1200; i++) value += tex3D<float>(image, x, y, i);';
    const report = await openReport(scene(body, texture({ shape: '3D', size: [16, 8, 600] })));
    expect(await report.text('.notices')).toMatch(
      /cover all 153,600 fetches.* 86,400 of 72 threads .* only slice 300\./,
    );
    expect((await report.viewer('Texture').readout({ x: 1, y: 0 }))[1]).toBe(`${300 * 128 + 1}`);
    await report.viewer('Output').click({ x: 7, y: 0 });
    expect(await report.text('.picked')).toMatch(/^1,200 fetches .* out \([68], 0\)$/);
    await report.enter('Thread x', 7);
    expect(await report.text('.fetches .empty')).toMatch(/^This report does not hold those fetches/);
  });

  it('does not guess the thread of a pixel where threads do not follow the pixels', async () => {
    const report = await openReport(scene(`x = 15 - x; ${shifted}`));
    await report.viewer('Output').click({ x: 3, y: 3 });
    expect(await report.text('.fetches .empty')).toMatch(/^This report cannot tell which thread wrote here/);
  });

  it('keeps markup in names as text', async () => {
    const markup = '</title></script><b id=made>bold</b>';
    const prepared = scene(shifted, texture({ name: markup }));
    const notices = [{ severity: 'info', text: markup }] as const;
    const report = await openReport({ ...prepared, source: undefined, notices }, { subject: { kernel: markup } });
    expect(await report.page.title()).toBe(`${markup} · Texelscope`);
    expect(await report.text('h1')).toBe(markup);
    expect(await report.text('.notices')).toContain(markup);
    expect(await report.page.locator('#made').count()).toBe(0);
  });
});
