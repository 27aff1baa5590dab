// The counts of the latest run, at the end of each line that fetches.
import { type DecorationOptions, MarkdownString, type TextDocument, ThemeColor, Uri, window } from 'vscode';
import { counted } from '../../model/counted';
import { formatShare } from '../../model/numerals';
import { siteFindings } from '../../model/site-findings';
import type { Counts, SiteSummary } from '../../model/trace';
import type { Run } from '../../webview/messages';

function describeCounts(sites: readonly SiteSummary[]): string {
  const sum = (counter: keyof Counts): number => sites.reduce((total, site) => total + site[counter], 0);
  const fetches = sum('fetches');
  if (fetches === 0) return 'not reached';
  return [
    counted(fetches, 'fetch', 'fetches'),
    `${formatShare(sum('onCentres'), fetches)} on centres`,
    ...(sum('outOfRange') > 0 ? [`${formatShare(sum('outOfRange'), fetches)} out of range`] : []),
  ].join(' · ');
}

function decorationsFor(document: TextDocument, { launch, summary }: Run): DecorationOptions[] {
  const here = summary?.sites.filter(({ file }) => Uri.file(file).fsPath === document.uri.fsPath) ?? [];
  const lines = new Set(here.map(({ line }) => line).filter((line) => line <= document.lineCount));
  return [...lines].map((line) => {
    const sites = here.filter((site) => site.line === line);
    const findings = sites.flatMap((site) => siteFindings(site, launch.textures));
    const { range } = document.lineAt(line - 1);
    return {
      range: range.with(range.end),
      hoverMessage: findings.map(({ text }) => new MarkdownString().appendText(text.replaceAll('`', ''))),
      renderOptions: { after: { contentText: describeCounts(sites) } },
    };
  });
}

export class SiteCounts {
  private run?: Run;
  private readonly style = window.createTextEditorDecorationType({
    after: { color: new ThemeColor('editorCodeLens.foreground'), fontStyle: 'italic', margin: '0 0 0 2em' },
  });
  private readonly listener = window.onDidChangeVisibleTextEditors(() => this.draw());

  show(run: Run | undefined): void {
    if (run === this.run) return;
    this.run = run;
    this.draw();
  }

  dispose(): void {
    this.style.dispose();
    this.listener.dispose();
  }

  private draw(): void {
    for (const editor of window.visibleTextEditors) {
      editor.setDecorations(this.style, this.run ? decorationsFor(editor.document, this.run) : []);
    }
  }
}
