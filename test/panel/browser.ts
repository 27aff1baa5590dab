// The built panel in Chromium, and ways to read what it shows.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { panelPage } from '../../panel/page';
import type { Prepared } from '../../panel/subject';
import type { StoredState, ToHost } from '../../webview/messages';
import { fit, type Point, project, type Size, toPixel } from '../../webview/viewer/camera';
import { chromiumPath } from '../tools';
import { assets, type HostOptions, startHost } from './host';

let browser: Browser;

export function useBrowser() {
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: chromiumPath, args: ['--disable-background-networking'] });
  });
  afterAll(() => browser.close());
}

/** Each canvas keeps the text that was last drawn on it. */
function recordDrawnText() {
  const { prototype } = CanvasRenderingContext2D;
  const { fillText, reset } = prototype;
  prototype.reset = function () {
    Object.assign(this.canvas, { drawn: [] });
    reset.call(this);
  };
  prototype.fillText = function (...call) {
    (this.canvas as unknown as { drawn: string[] }).drawn.push(call[0]);
    fillText.apply(this, call);
  };
}

/** The test fails if the page throws, or breaks its content security policy. */
export async function newPage(width = 1280) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.addInitScript(recordDrawnText);
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  return page;
}

export function panelOn(page: Page) {
  /** Idle over a few frames, since one answer can lead to the next question. */
  const settled = () =>
    page.evaluate(async () => {
      for (let idle = 0; idle < 4;) {
        await new Promise(requestAnimationFrame);
        idle = document.querySelector('.activity[aria-busy=false]') ? idle + 1 : 0;
      }
    });

  function viewer(title: string, image: Size = { width: 16, height: 8 }) {
    const root = page.getByRole('region', { name: title, exact: true });
    const stage = root.locator('.stage').last();
    /** Of a texel's centre, while the image fits the view. */
    async function positionOf({ x, y }: Point) {
      const view = (await stage.locator('.marks').boundingBox())!;
      return toPixel(project(fit(image, view), image, view), { x: x + 0.5, y: y + 0.5 });
    }
    return {
      root,
      stage,
      async click(texel: Point) {
        await stage.click({ position: await positionOf(texel) });
        await settled();
      },
      async readout(texel: Point) {
        await stage.hover({ position: await positionOf(texel) });
        await settled();
        return root.locator('.readout > span').allInnerTexts();
      },
      /** Red, green and blue as WebGL drew them, or as the marks over them were. */
      async colour(texel: Point, layer = '.texels') {
        return stage.locator(layer).evaluate(
          (canvas: HTMLCanvasElement, { x, y }) => {
            const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d')!;
            copy.drawImage(canvas, 0, 0);
            return Array.from(copy.getImageData(x, y, 1, 1).data.subarray(0, 3));
          },
          await positionOf(texel),
        );
      },
      drawnText: () => stage.locator('.marks').evaluate((canvas) => (canvas as unknown as { drawn: string[] }).drawn),
      legend: () => root.locator('.legend .key').allInnerTexts(),
    };
  }

  async function act(action: Promise<unknown>) {
    await action;
    await settled();
  }

  return {
    page,
    settled,
    viewer,
    press: (name: string, within = page.locator('body')) =>
      act(within.getByRole('button', { name, exact: true }).click()),
    choose: (label: string, option: string) =>
      act(page.getByRole('combobox', { name: label, exact: true }).first().selectOption({ label: option })),
    async enter(label: string, value: number | string, within = page.locator('body')) {
      const input = within.getByRole('textbox', { name: label, exact: true }).first();
      await input.fill(String(value));
      await act(input.press('Enter'));
    },
    openTab: (name: string) => act(page.getByRole('tab', { name }).click()),
    text: async (selector: string) => (await page.locator(selector).innerText()).replace(/\s+/g, ' ').trim(),
    rows: async (table: string) =>
      (await page.locator(`${table} :is(tbody, tfoot) tr`).allInnerTexts()).map((row) =>
        row.split('\t').map((cell) => cell.trim()),
      ),
  };
}

interface PanelOptions extends HostOptions {
  width?: number;
  stored?: StoredState;
  run?: boolean;
}

export async function openPanel(prepared: Prepared, { width, stored, run = true, ...options }: PanelOptions = {}) {
  const page = await newPage(width);
  const host = startHost(prepared, {
    ...options,
    post: (message) =>
      void page.evaluate((data) => dispatchEvent(new MessageEvent('message', { data })), message).catch(() => {}),
  });
  await page.exposeFunction('toHost', (message: ToHost) => void host.session.receive(message));
  await page.addInitScript((state) => {
    const globals = window as unknown as Record<string, unknown>;
    const setState = (latest: unknown) => (globals.stored = JSON.parse(JSON.stringify(latest)));
    globals.acquireVsCodeApi = () => ({ postMessage: globals.toHost, getState: () => state, setState });
  }, stored);
  const asset = (name: string) => readFileSync(path.join(assets, name), 'utf8');
  await page.goto('about:blank');
  if (run) await host.session.receive({ kind: 'run' });
  await page.setContent(
    panelPage('probe', (nonce) => ({
      head: `<style nonce="${nonce}">${asset('webview.css')}</style>`,
      body: `<script nonce="${nonce}">${asset('webview.js')}</script>`,
    })),
  );
  const panel = panelOn(page);
  await panel.settled();
  const storedState = () => page.evaluate(() => (window as unknown as { stored: StoredState }).stored);
  return { ...panel, ...host, storedState };
}
