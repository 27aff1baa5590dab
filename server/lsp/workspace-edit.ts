import { isAscii, isUtf8 } from 'node:buffer';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { CreateFile, Range, ResponseError, TextDocumentEdit, type WorkspaceEdit } from 'vscode-languageserver';
import { editsByFile, orderEdits } from '../syntax/edits';
import type { TextEdit } from '../syntax/location';
import { encodingErrorCode, type EncodingProblem } from './requests';
import type { Root } from './root';
import type { Workspace } from './workspace';

export interface RootEdits {
  readonly root: Root;
  readonly edits: readonly TextEdit[];
}

const replacementCharacter = '\uFFFD';

/**
 * An editor saves a file by encoding all of its text again, so the bytes that it could not decode would be lost.
 * And in a file that it has not opened, we cannot know its columns.
 */
function refuseEncodingDamage({ documents, options }: Workspace, files: readonly string[]): void {
  const unopened: string[] = [];
  const misread: string[] = [];
  for (const file of files.filter((each) => existsSync(each))) {
    const bytes = readFileSync(file);
    const open = documents.at(file);
    if (!open) {
      if (!(options.opensFiles ? isAscii : isUtf8)(bytes)) unopened.push(file);
    } else if (
      open.getText().includes(replacementCharacter) &&
      !(isUtf8(bytes) && bytes.includes(replacementCharacter))
    ) {
      misread.push(file);
    }
  }
  if (unopened.length + misread.length === 0) return;
  const names = [...misread, ...unopened].map((file) => path.basename(file)).join(', ');
  throw new ResponseError<EncodingProblem>(
    encodingErrorCode,
    `Nothing was changed, since that could damage non-ASCII text. Open ${names} in the right encoding, and try again.`,
    { unopened: unopened.map((file) => documents.uriOf(file)), misread: misread.map((file) => documents.uriOf(file)) },
  );
}

/** One edit, which the editor applies and undoes as a whole. */
export function toWorkspaceEdit(workspace: Workspace, groups: readonly RootEdits[]): WorkspaceEdit {
  const { documents, client } = workspace;
  const files = groups.flatMap(({ root, edits }) =>
    [...editsByFile(edits)].map(([file, ofFile]) => {
      const isNew = root.project.text(file) === undefined;
      const changes = orderEdits(ofFile).map((edit) => ({
        range: isNew ? Range.create(0, 0, 0, 0) : root.range(edit),
        newText: edit.text,
      }));
      return { file, uri: documents.uriOf(file), isNew, changes };
    }),
  );
  refuseEncodingDamage(
    workspace,
    files.map(({ file }) => file),
  );

  const created = files.filter(({ isNew }) => isNew).map(({ uri }) => CreateFile.create(uri));
  if (created.length === 0 && !client.capabilities.workspace?.workspaceEdit?.documentChanges) {
    return { changes: Object.fromEntries(files.map(({ uri, changes }) => [uri, changes])) };
  }
  const changed = files.map(({ file, uri, changes }) =>
    TextDocumentEdit.create({ uri, version: documents.at(file)?.version ?? null }, changes),
  );
  return { documentChanges: [...created, ...changed] };
}
