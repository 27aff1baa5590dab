import { readFile } from 'node:fs/promises';
import { Uri, window, workspace, type Disposable, type WorkspaceEdit } from 'vscode';
import { ResponseError, type LanguageClient, type WorkspaceEdit as ProtocolEdit } from 'vscode-languageclient/node';
import { inert } from '../server/lsp/inert';
import { encodingErrorCode, type EncodingProblem } from '../server/lsp/requests';
import { hasMixedLineEnds, withLineEndsOf } from './line-ends';

/** Latin-1 gives every byte a character of its own, so saving writes each of them back. */
async function reopenWithoutLoss(uri: Uri): Promise<void> {
  const name = workspace.asRelativePath(uri);
  if ((await workspace.openTextDocument(uri)).isDirty) {
    throw new Error(
      `Nothing was changed: the editor could not decode all of ${name}, and saving it would lose those bytes. ` +
        'Revert it, and use “Reopen with Encoding”.',
    );
  }
  const document = await workspace.openTextDocument(uri, { encoding: 'iso88591' });
  // Without a tab the editor may drop the document, and misread it again when the edit is applied.
  await window.showTextDocument(document, { preview: false, preserveFocus: true });
  void window.showInformationMessage(
    `The editor had misread ${inert(name)}. It is now open as Latin-1, which keeps every byte.`,
  );
}

/** Sends a request for an edit, first opening the files that it touches in a way that saving cannot damage them. */
export async function requestFaithfulEdit<Result>(request: () => Promise<Result>): Promise<Result> {
  // A file may have to be opened, and then reopened.
  for (let retriesLeft = 2; ; retriesLeft--) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof ResponseError) || error.code !== encodingErrorCode || retriesLeft === 0) throw error;
      const { unopened, misread } = error.data as EncodingProblem;
      await Promise.all(unopened.map((uri) => workspace.openTextDocument(Uri.parse(uri))));
      const shown = window.activeTextEditor;
      for (const uri of misread) await reopenWithoutLoss(Uri.parse(uri));
      if (shown && misread.length > 0) await window.showTextDocument(shown.document, shown.viewColumn);
    }
  }
}

/** What stood on disk, by URI, in the files with mixed line ends that an edit has touched since their last save. */
const mixedOriginals = new Map<string, string>();

/** To be called before an edit is applied. */
export async function noteLineEnds(edit: WorkspaceEdit): Promise<void> {
  for (const [uri] of edit.entries()) {
    const original = await readFile(uri.fsPath, 'latin1').catch(() => '');
    if (hasMixedLineEnds(original)) mixedOriginals.set(uri.toString(), original);
  }
}

/** Applies the server's edit as one step of undo. False if a file has changed since, or cannot be written. */
export async function applyFaithfully(
  server: LanguageClient,
  given: ProtocolEdit,
  isRefactoring = false,
): Promise<boolean> {
  const edit = await server.protocol2CodeConverter.asWorkspaceEdit(given);
  await noteLineEnds(edit);
  return server.validateWorkspaceEdit(given) && workspace.applyEdit(edit, { isRefactoring });
}

export function restoreLineEndsOnSave(): Disposable {
  return workspace.onDidSaveTextDocument(async ({ uri }) => {
    const original = mixedOriginals.get(uri.toString());
    if (original === undefined) return;
    mixedOriginals.delete(uri.toString());
    const restored = withLineEndsOf(original, await readFile(uri.fsPath, 'latin1'));
    await workspace.fs.writeFile(uri, Buffer.from(restored, 'latin1'));
  });
}
