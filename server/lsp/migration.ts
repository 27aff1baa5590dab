import { migrate } from '../migrate';
import type { Scope } from '../migrate/migration';
import { applyEdits, editsByFile } from '../syntax/edits';
import type { MigrationPlan } from './requests';
import type { Root } from './root';
import type { Workspace } from './workspace';
import { toWorkspaceEdit } from './workspace-edit';

function scopes(workspace: Workspace, uri: string | undefined): { root: Root; scope: Scope }[] {
  if (uri === undefined) return workspace.folderRoots().map((root) => ({ root, scope: { kind: 'project' } }));
  const found = workspace.find(uri);
  return found ? [{ root: found.root, scope: { kind: 'files', paths: [found.file] } }] : [];
}

export async function planMigration(workspace: Workspace, uri: string | undefined): Promise<MigrationPlan> {
  const chosen = scopes(workspace, uri);
  // A file that was missed would keep a use of a reference that is gone.
  for (const { root } of chosen) {
    root.seesRepository = true;
    await workspace.indexer.rescanOrThrow(root);
  }
  const migrations = chosen.map(({ root, scope }) => ({
    root,
    ...migrate(root.project, scope, { mayEdit: (file) => root.contains(file) }),
  }));
  return {
    edit: toWorkspaceEdit(workspace, migrations),
    files: migrations.flatMap(({ root, edits }) =>
      [...editsByFile(edits)].map(([file, ofFile]) => {
        const before = root.project.text(file);
        return { uri: workspace.documents.uriOf(file), before, after: applyEdits(before ?? '', ofFile) };
      }),
    ),
    ported: migrations.flatMap(({ ported }) => ported.map(({ name }) => name)),
    notes: migrations.flatMap(({ root, notes }) =>
      notes.map(({ at, message }) => ({ at: root.location(at), message })),
    ),
  };
}
