// The editor's own ways of asking the user and showing things, for the panel.
import { type LogOutputChannel, ProgressLocation, Range, Uri, ViewColumn, window, workspace } from 'vscode';
import type { SourcePosition } from '../../model/launch';
import { inert } from '../../server/lsp/inert';

export function complain(log: LogOutputChannel, error: Error): void {
  log.error(error);
  void window.showErrorMessage(inert(error.message));
}

/** Where the file is already in view, or else in another column than the panel's. */
export async function reveal({ file, line, column }: SourcePosition, panelColumn?: ViewColumn): Promise<void> {
  const uri = Uri.file(file);
  const visible = window.visibleTextEditors.find(({ document }) => document.uri.fsPath === uri.fsPath);
  const viewColumn = visible?.viewColumn ?? (panelColumn === ViewColumn.One ? ViewColumn.Beside : ViewColumn.One);
  const character = Math.max(0, column - 1);
  await window.showTextDocument(uri, { viewColumn, selection: new Range(line - 1, character, line - 1, character) });
}

export async function chooseDataFile(): Promise<string | undefined> {
  const chosen = await window.showOpenDialog({
    title: 'Data from a File',
    defaultUri: workspace.workspaceFolders?.[0]?.uri,
    filters: { 'PNG, JPEG, DDS, NPY or raw': ['png', 'jpg', 'jpeg', 'dds', 'npy', 'raw', 'bin'], 'All files': ['*'] },
  });
  return chosen?.[0]?.fsPath;
}

/** Shows `title` with a Cancel button while `work` lasts. */
export function withCancel<Result>(title: string, work: (signal: AbortSignal) => Promise<Result>): Thenable<Result> {
  return window.withProgress({ location: ProgressLocation.Notification, title, cancellable: true }, (_, token) => {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    return work(controller.signal);
  });
}

export async function saveAs(
  suggestedName: string,
  write: (target: string, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const folder = workspace.workspaceFolders?.[0]?.uri;
  const target = await window.showSaveDialog({
    title: 'Export',
    defaultUri: folder && Uri.joinPath(folder, suggestedName),
  });
  if (!target) return;
  const cancelled = await withCancel('Exporting…', (signal) => write(target.fsPath, signal).then(() => signal.aborted));
  if (!cancelled) void window.showInformationMessage(inert(`Exported ${workspace.asRelativePath(target)}.`));
}
