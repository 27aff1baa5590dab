// Shows what a run found, at the lines that made the calls.
import {
  Diagnostic,
  DiagnosticRelatedInformation,
  DiagnosticSeverity,
  type Disposable,
  languages,
  Location,
  Uri,
  workspace,
} from 'vscode';
import type { CallSite } from '../../native/capture/call-sites';
import type { RunFinding } from '../../native/capture/checks';

/** Undefined where the line is not known, or its file is not on this machine. */
async function locate(site: CallSite | undefined): Promise<Location | undefined> {
  if (!site?.file || !site.line) return undefined;
  const document = await workspace.openTextDocument(Uri.file(site.file)).then(undefined, () => undefined);
  if (!document || site.line > document.lineCount) return undefined;
  const { range, firstNonWhitespaceCharacterIndex } = document.lineAt(site.line - 1);
  return new Location(document.uri, range.with(range.start.translate(0, firstNonWhitespaceCharacterIndex)));
}

export class RunDiagnostics implements Disposable {
  private readonly collection = languages.createDiagnosticCollection('texelscope-run');
  /** A finding is about the program as it was built; an edit may move or mend it. */
  private readonly edits = workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    if (contentChanges.length > 0) this.collection.delete(document.uri);
  });

  /** Replaces those of the last run, and returns the findings that have no line. */
  async show(findings: readonly RunFinding[]): Promise<RunFinding[]> {
    const unplaced = [];
    const placed: [Uri, Diagnostic[]][] = [];
    for (const finding of findings) {
      const location = await locate(finding.at);
      if (location) placed.push([location.uri, [await diagnosticOf(finding, location)]]);
      else unplaced.push(finding);
    }
    this.collection.clear();
    this.collection.set(placed);
    return unplaced;
  }

  dispose(): void {
    this.edits.dispose();
    this.collection.dispose();
  }
}

async function diagnosticOf(
  { message, severity, rule, evidence }: RunFinding,
  { range }: Location,
): Promise<Diagnostic> {
  const level = severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning;
  const relatedInformation = [];
  for (const { at, note } of evidence) {
    const location = await locate(at);
    if (location) relatedInformation.push(new DiagnosticRelatedInformation(location, note));
  }
  return Object.assign(new Diagnostic(range, message, level), {
    source: 'texelscope (run)',
    code: rule,
    relatedInformation,
  });
}
