import { rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Runner } from '../native/runner-client';
import { scratchFolder } from '../native/scratch';
import type { ExportRequest } from '../webview/messages';
import type { Answerer } from './report/answerer';
import { renderReport, type ReportContent } from './report/render';

export function suggestedFileName(kernel: string, request: ExportRequest): string {
  const part = 'plane' in request ? `-${request.plane.name}` : request.format === 'csv' ? '-fetches' : '';
  return `${`${kernel}${part}`.replace(/[^\p{L}\p{N}_.-]+/gu, '_')}.${request.format}`;
}

interface Destination {
  readonly target: string;
  readonly signal: AbortSignal;
  /** The folder of the built bundles. */
  readonly assets: string;
}

/** Cancelling may kill the runner as it writes, so it writes a draft, and the target is replaced whole or not at all. */
export async function exportRun(
  runner: Runner,
  content: ReportContent,
  request: ExportRequest,
  { target, signal, assets }: Destination,
): Promise<void> {
  const { id } = content.run;
  const ask: Answerer['ask'] = (run, question, args) => runner.ask(run, question, args, { signal });
  const scratch = scratchFolder(path.dirname(target));
  const draft = path.join(scratch.path, path.basename(target));
  try {
    if (request.format === 'html') await writeFile(draft, await renderReport({ ask }, content, assets));
    else if (request.format === 'csv') await ask(id, 'exportFetches', [request.filter, draft]);
    else await ask(id, 'exportImage', [request.plane, request.format, draft, request.range]);
    signal.throwIfAborted();
    await rename(draft, target);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    scratch.free();
  }
}
