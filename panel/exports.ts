import writeFileAtomic from 'write-file-atomic';
import type { Runner } from '../native/runner-client';
import type { ExportRequest } from '../webview/messages';
import { renderReport, type ReportContent } from './report/render';

export function suggestedFileName(kernel: string, request: ExportRequest): string {
  const part = 'plane' in request ? `-${request.plane.name}` : request.format === 'csv' ? '-fetches' : '';
  return `${`${kernel}${part}`.replace(/[^\p{L}\p{N}_.-]+/gu, '_')}.${request.format}`;
}

export async function exportRun(
  runner: Runner,
  content: ReportContent,
  request: ExportRequest,
  target: string,
  assets: string,
): Promise<void> {
  const { id } = content.run;
  if (request.format === 'html') await writeFileAtomic(target, await renderReport(runner, content, assets));
  else if (request.format === 'csv') await runner.ask(id, 'exportFetches', [request.filter, target]);
  else await runner.ask(id, 'exportImage', [request.plane, request.format, target, request.range]);
}
