// The panel as one HTML file.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { PanelState } from '../../webview/messages';
import { panelPage } from '../page';
import type { Answerer } from './answerer';
import { record, type ReportContent } from './record';
import { pack, recordingElementId } from './recording';

export type { ReportContent };

/** A report gets passed around, so it names files without the folders that they were in. */
function withoutFolders<Part>(part: Part): Part {
  if (typeof part !== 'object' || part === null || ArrayBuffer.isView(part)) return part;
  if (Array.isArray(part)) return part.map(withoutFolders) as Part;
  const entries = Object.entries(part).map(([key, value]: [string, unknown]) => {
    const isPath = (key === 'file' || key === 'path') && typeof value === 'string';
    return [key, isPath ? path.basename(value) : withoutFolders(value)];
  });
  return Object.fromEntries(entries) as Part;
}

/** `assets` is the folder of the built bundles. */
export async function renderReport(runner: Answerer, content: ReportContent, assets: string): Promise<string> {
  const [styles, host, panel] = await Promise.all(
    ['webview.css', 'report.js', 'webview.js'].map((name) => readFile(path.join(assets, name), 'utf8')),
  );
  const recording = await record(runner, content);
  const packed = pack({ ...recording, state: withoutFolders<PanelState>(recording.state) });
  return panelPage(`${content.kernel} · Texelscope`, (nonce) => ({
    head: `<style nonce="${nonce}">${styles}</style>`,
    body: [
      `<script type="text/plain" id="${recordingElementId}">${Buffer.from(packed).toString('base64')}</script>`,
      `<script nonce="${nonce}">${host}</script>`,
      `<script nonce="${nonce}">${panel}</script>`,
    ].join('\n'),
  }));
}
