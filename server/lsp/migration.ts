import { migrate } from '../migrate';
import type { Migration, Scope } from '../migrate/migration';
import { readCompanionFiles } from '../project/companions';
import { applyEdits, editsByFile } from '../syntax/edits';
import { Lines } from '../syntax/lines';
import type { Location, TextEdit } from '../syntax/location';
import type { MigrationPlan } from './requests';
import type { Root } from './root';
import type { Workspace } from './workspace';
import { toWorkspaceEdit, type RootEdits } from './workspace-edit';

type RootPlan = RootEdits & Omit<MigrationPlan, 'edit'>;

/** Edits only the root's own files, and the one that the user chose. Notes come with their file and line. */
function migrateIn(
  workspace: Workspace,
  root: Root,
  scope: Scope,
  chosenFile?: string,
): Omit<Migration, 'notes'> & { notes: string[] } {
  const { project } = root;
  const mayEdit = (file: string): boolean => file === chosenFile || root.accepts(file);
  const companions = workspace.folderRoots().includes(root) ? readCompanionFiles(root.folder) : undefined;
  const migration = migrate(project, scope, { mayEdit, companions });
  const lineOf = ({ file, start }: Location): number =>
    (companions?.has(file) ? new Lines(companions.get(file)!) : project.lines(file)).at(start).line;
  const notes = migration.notes.map(({ at, message }) => `${at.file}:${lineOf(at)}: ${message}`);
  return { ...migration, notes: [...new Set(notes)] };
}

/** The quick-fix on one reference. Throws the place and the reason where it cannot be ported. */
export function referenceEdits(workspace: Workspace, root: Root, at: Location): readonly TextEdit[] {
  const { edits, notes } = migrateIn(workspace, root, { kind: 'reference', at }, at.file);
  if (edits.length === 0 && notes.length > 0) throw new Error(`Nothing was changed. ${notes[0]}`);
  return edits;
}

function planRoot(workspace: Workspace, root: Root, chosenFile: string | undefined): RootPlan {
  const { project } = root;
  const paths = chosenFile
    ? [chosenFile]
    : project.paths().filter((file) => root.accepts(file) && workspace.rootOf(file) === root);
  const { edits, ported, notes } = migrateIn(workspace, root, { kind: 'files', paths }, chosenFile);
  return {
    root,
    edits,
    files: [...editsByFile(edits)].map(([file, ofFile]) => {
      const before = project.text(file);
      return { uri: workspace.documents.uriOf(file), before, after: applyEdits(before ?? '', ofFile) };
    }),
    ported: ported.map(({ name }) => name),
    notes: [...root.skipped.map(({ file, reason }) => `${file} was not read: ${reason}.`), ...notes],
  };
}

export async function planMigration(workspace: Workspace, uri: string | undefined): Promise<MigrationPlan> {
  const chosen = uri === undefined ? undefined : workspace.find(uri);
  if (uri !== undefined && !chosen) throw new Error('That file is neither open nor in the workspace.');
  const roots = chosen ? [chosen.root] : workspace.folderRoots();
  for (const root of roots) await workspace.readAfresh(root);
  const plans = roots.map((root) => planRoot(workspace, root, chosen?.file));
  return {
    edit: toWorkspaceEdit(workspace, plans),
    files: plans.flatMap(({ files }) => files),
    ported: plans.flatMap(({ ported }) => ported),
    notes: plans.flatMap(({ notes }) => notes),
  };
}
