import { readdirSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Connection, InitializeParams } from 'vscode-languageserver';
import { belongsTo, isInside } from '../project/find-files';
import { findProjectRoot, isSourcePath, projectFileNames } from '../project/load';
import { Documents } from './documents';
import { Indexer } from './indexer';
import type { Pacer } from './pacer';
import { Publisher } from './publisher';
import type { InitializationOptions } from './requests';
import { Root } from './root';
import { filesInScope } from './scope';
import { editorSettings } from './settings';

/** Where untitled documents are taken to be while no folder is open. Nothing is written there. */
const nowhere = path.join(tmpdir(), 'texelscope-untitled');

/** What the editor has open, kept in step with the editor and the disk. */
export class Workspace {
  readonly documents = new Documents(() => this.folders[0]?.folder ?? nowhere);
  readonly indexer: Indexer;
  readonly options: InitializationOptions;
  settings = editorSettings();
  private readonly publisher: Publisher;
  private folders: Root[] = [];
  /** The projects of open files that lie outside every folder. */
  private strays: Root[] = [];

  constructor(
    connection: Connection,
    readonly client: InitializeParams,
    readonly pacer: Pacer,
  ) {
    this.options = client.initializationOptions ?? {};
    this.publisher = new Publisher(connection, this);
    this.indexer = new Indexer(connection, this.pacer, () => this.publisher.update());
    this.documents.listen(connection, (file) => this.documentChanged(file));
  }

  /** Resolves once answers are worth giving. */
  async usable(): Promise<void> {
    await this.indexer.usable();
    for (const root of this.roots()) await root.readNeighbours();
  }

  /** For an edit that must take in every use of a name: a file that was missed would no longer compile. */
  async readAfresh(root: Root): Promise<void> {
    root.seesRepository = true;
    await this.indexer.rescanOrThrow(root);
  }

  folderRoots(): readonly Root[] {
    return this.folders;
  }

  /** The innermost folder around a file, or else a project that reads it. */
  rootOf(file: string): Root | undefined {
    const around = this.folders.filter((root) => root.contains(file));
    return (
      around.sort((a, b) => b.folder.length - a.folder.length)[0] ??
      this.roots().find((root) => root.project.text(file) !== undefined)
    );
  }

  /** A file that no project has read, such as the kernels cut out of a Python script, gets one for the occasion. */
  async rootReading(file: string): Promise<Root> {
    const known = this.rootOf(file);
    if (known?.project.text(file) !== undefined) return known;
    const root = new Root(path.dirname(file), this.documents, file);
    await root.scan(() => this.pacer.pause());
    return root;
  }

  find(uri: string): { root: Root; file: string } | undefined {
    const file = this.documents.fileOf(uri);
    const root = this.rootOf(file);
    return root?.project.text(file) === undefined ? undefined : { root, file };
  }

  /** The files that show their findings even while they are closed. */
  reportedFiles(): string[] {
    return this.folders.flatMap((root) => {
      const open = this.documents.paths().filter((file) => this.rootOf(file) === root);
      return filesInScope(root, this.settings.diagnostics.scope, open);
    });
  }

  configure(settings: unknown): void {
    this.settings = editorSettings(settings);
    this.publisher.update();
  }

  changeFolders(added: readonly string[], removed: readonly string[] = []): void {
    const roots = added.map((folder) => new Root(folder, this.documents));
    this.folders = [...this.folders.filter(({ folder }) => !removed.includes(folder)), ...roots];
    this.indexer.add(roots);
    for (const file of this.documents.paths()) this.documentChanged(file);
    this.publisher.update();
  }

  /** `moved` are those of `paths` that were created, renamed or deleted, and may be whole folders. */
  diskChanged(paths: readonly string[], moved: readonly string[]): void {
    for (const root of this.roots()) {
      const { version } = root.project;
      const isSource = (file: string): boolean =>
        root.project.text(file) !== undefined || (root.contains(file) && isSourcePath(file));
      for (const file of paths.filter(isSource)) root.refresh(file);
      const isReconfigured = paths.some(
        (file) => root.contains(file) && projectFileNames.includes(path.basename(file)),
      );
      if (isReconfigured || hasMovedFolder(root, moved)) this.indexer.rescan(root);
      if (root.project.version !== version) this.publisher.update();
    }
  }

  private roots(): Root[] {
    return [...this.folders, ...this.strays];
  }

  private documentChanged(file: string): void {
    const open = this.documents.at(file);
    const owner = this.rootOf(file) ?? (open && this.addStray(file, open.getText()));
    for (const root of this.roots()) {
      if (root === owner || root.project.text(file) !== undefined) root.refresh(file);
    }
    if (!open)
      this.strays = this.strays.filter((root) => this.documents.paths().some((each) => this.rootOf(each) === root));
    this.publisher.update(open && file);
  }

  private addStray(file: string, text: string): Root {
    // A glance at a system header must not set off a scan of everything around it.
    const isCuda = /\.cuh?$/.test(file) || /cuda|__device__/i.test(text);
    const wantsProject = isCuda && statSync(file, { throwIfNoEntry: false }) !== undefined;
    const root = new Root(wantsProject ? findProjectRoot(file) : path.dirname(file), this.documents, file);
    this.strays.push(root);
    if (wantsProject) this.indexer.add([root]);
    return root;
  }
}

/** An editor reports a folder that came or went as one event, without the files in it. */
function hasMovedFolder({ folder, project }: Root, moved: readonly string[]): boolean {
  // The name does not matter: this asks whether a scan would enter the folder.
  const candidates = moved.filter((each) => !isSourcePath(each) && belongsTo(folder, path.join(each, 'file')));
  if (candidates.length === 0) return false;
  const known = [...new Set(project.paths().map((file) => path.dirname(file)))];
  return candidates.some((each) => hasEntries(each) || known.some((inner) => isInside(each, inner)));
}

function hasEntries(folder: string): boolean {
  try {
    return readdirSync(folder).length > 0;
  } catch {
    // It is a file, or gone.
    return false;
  }
}
