import { migrate } from '../migrate';
import type { Scope } from '../migrate/migration';
import { readCompanionFiles } from '../project/companions';
import { applyEdits, editsByFile } from '../syntax/edits';
import { Lines } from '../syntax/lines';
import type { Location } from '../syntax/location';
import type { MigrationPlan } from './requests';
import type { Root } from './root';
import type { Workspace } from './workspace';
import { toWorkspaceEdit, type RootEdits } from './workspace-edit';

type RootPlan = RootEdits & Omit<MigrationPlan, 'edit'>;

function planRoot(workspace: Workspace, root: Root, chosenFile: string | undefined): RootPlan {
  const { project } = root;
  const mayEdit = (file: string): boolean => file === chosenFile || root.accepts(file);
  const paths = chosenFile
    ? [chosenFile]
    : project.paths().filter((file) => root.accepts(file) && workspace.rootOf(file) === root);
  const scope: Scope = { kind: 'files', paths };
  const companions = workspace.folderRoots().includes(root) ? readCompanionFiles(root.folder) : undefined;
  const { edits, ported, notes } = migrate(project, scope, { mayEdit, companions });
  const lineOf = ({ file, start }: Location): number =>
    (companions?.has(file) ? new Lines(companions.get(file)!) : project.lines(file)).at(start).line;
  return {
    root,
    edits,
    files: [...editsByFile(edits)].map(([file, ofFile]) => {
      const before = project.text(file);
      return { uri: workspace.documents.uriOf(file), before, after: applyEdits(before ?? '', ofFile) };
    }),
    ported: ported.map(({ name }) => name),
    notes: [
      ...root.skipped.map(({ file, reason }) => `${file} was not read: ${reason}.`),
      ...new Set(notes.map(({ at, message }) => `${at.file}:${lineOf(at)}: ${message}`)),
    ],
  };
}

export async function planMigration(workspace: Workspace, uri: string | undefined): Promise<MigrationPlan> {
  const chosen = uri === undefined ? undefined : workspace.find(uri);
  if (uri !== undefined && !chosen) throw new Error('That file is neither open nor in the workspace.');
  const roots = chosen ? [chosen.root] : workspace.folderRoots();
  // A file that was missed would keep a use of a reference that is gone.
  for (const root of roots) {
    root.seesRepository = true;
    await workspace.indexer.rescanOrThrow(root);
  }
  const plans = roots.map((root) => planRoot(workspace, root, chosen?.file));
  return {
    edit: toWorkspaceEdit(workspace, plans),
    files: plans.flatMap(({ files }) => files),
    ported: plans.flatMap(({ ported }) => ported),
    notes: plans.flatMap(({ notes }) => notes),
  };
}
