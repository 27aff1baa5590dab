import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { loadParser } from '../syntax/parser';
import type { Flags } from '../syntax/ir';
import { CompileFlags } from './compile-flags';
import { declaredRootOf, markedRootOf, readConfiguration } from './configuration';
import { belongsTo, FileFinder, isInside, isSourcePath, type Skipped } from './find-files';
import { IncludedFiles } from './included-files';
import { Project } from './project';
import { finishReplacing } from './replace-files';
import type { Settings } from './settings';
import { messageOf, readSource } from './source-text';

export { projectFileNames } from './configuration';
export { isSourcePath } from './find-files';

const mostFiles = 50_000;
const mostCharacters = 2 ** 30;
const charactersKeptPlain = 2 ** 21;

export interface OpenOptions {
  /** A project to bring up to date: files that are gone leave it. */
  readonly project?: Project;
  /** Whether an editor holds the file, so that its text in `project` must stay. */
  readonly isOpen?: (file: string) => boolean;
  /** Load the whole repository around the given paths, to see every use of what they declare. By default, only where a project file marks it. */
  readonly wholeRepository?: boolean;
  /** The caller is about to write, so a write that was killed halfway may be finished first. */
  readonly mayWrite?: boolean;
  /** Most files of a large project are never analysed. Keep them compressed, which is slower to load. */
  readonly savesMemory?: boolean;
  readonly signal?: AbortSignal;
  /** Awaited between files, to let other work in. */
  readonly pause?: () => Promise<void>;
}

export interface OpenedProject {
  readonly project: Project;
  readonly root: string;
  /** The files under the given paths. The project may hold more, for what they tell about these. */
  readonly targets: string[];
  readonly settings: Settings;
  /** What was left out under the given paths. */
  readonly skipped: Skipped[];
  /** Whether the project file leaves it out. */
  isExcluded(file: string): boolean;
  /** Whether a file created later would be a target. */
  accepts(file: string): boolean;
}

/** The folder of the project that a file belongs to. */
export function findProjectRoot(file: string): string {
  return markedRootOf(path.dirname(file)) ?? path.dirname(file);
}

/** Loads the given files and folders (by default the working folder), their neighbours and what they include. */
export async function openProject(paths: readonly string[], options: OpenOptions = {}): Promise<OpenedProject> {
  const [opened] = await Promise.all([runPausing(load(paths, options), options), loadParser()]);
  return opened;
}

async function runPausing<Result>(steps: Generator<void, Result>, { signal, pause }: OpenOptions): Promise<Result> {
  for (;;) {
    if (pause) await pause();
    signal?.throwIfAborted();
    const step = steps.next();
    if (step.done) return step.value;
  }
}

function* load(paths: readonly string[], options: OpenOptions): Generator<void, OpenedProject> {
  const missing = paths.find((each) => !existsSync(each));
  if (missing !== undefined) throw new Error(`${missing} does not exist.`);
  const given = (paths.length > 0 ? paths : ['.']).map((each) => path.resolve(each));
  const folders = given.filter((each) => statSync(each).isDirectory());
  const files = given.filter((each) => !folders.includes(each));
  const top = commonFolder([...folders, ...files.map((file) => path.dirname(file))]);
  const marked = markedRootOf(top);
  const root = marked ?? top;
  const { settings, options: projectOptions, isExcluded } = readConfiguration(root);

  const finder = new FileFinder(isExcluded);
  for (const file of files) finder.addFile(file);
  for (const folder of folders) yield* finder.addFolder(folder, true);
  finder.reportLinks();
  const skipped = [...finder.skipped];
  const listed = new Set(finder.files);
  const isWhole =
    folders.includes(root) || (marked !== undefined && (options.wholeRepository ?? declaredRootOf(top) !== undefined));
  if (isWhole) yield* finder.addFolder(root, true);
  else for (const folder of new Set(files.map((file) => path.dirname(file)))) yield* finder.addFolder(folder, false);

  const journals = [...new Set(finder.journals)];
  if (options.mayWrite && journals.length > 0) {
    for (const journal of journals) finishReplacing(journal);
    return yield* load(paths, options);
  }
  for (const file of journals)
    skipped.push({ file, reason: 'a write was interrupted; run that command again to finish it' });

  const isTarget = (file: string): boolean =>
    listed.has(file) || (!isExcluded(file) && folders.some((folder) => belongsTo(folder, file)));
  const project = options.project ?? new Project();
  project.setOptions(projectOptions);
  const { links, unread } = yield* readFiles(
    project,
    finder,
    new CompileFlags(projectOptions),
    isWhole ? undefined : marked,
    options,
  );
  project.setOptions({ ...projectOptions, links });
  return {
    project,
    root,
    settings,
    targets: project.paths().filter(isTarget),
    skipped: [...skipped, ...unread.filter(({ file }) => isTarget(file))],
    isExcluded,
    accepts: (file) => isSourcePath(file) && isTarget(file),
  };
}

function* readFiles(
  project: Project,
  finder: FileFinder,
  compileFlags: CompileFlags,
  unloadedRoot: string | undefined,
  { isOpen, savesMemory }: OpenOptions,
): Generator<void, { links: Map<string, string>; unread: Skipped[] }> {
  const wanted = new Set(finder.files);
  const included = new IncludedFiles(wanted, unloadedRoot);
  const links = new Map<string, string>();
  /** A header that only an include brought in finds its own as its includer does. */
  const inherited = new Map<string, Flags>();
  const unread: Skipped[] = [];
  let characters = 0;
  for (const file of wanted) {
    if (wanted.size > mostFiles || characters > mostCharacters) {
      throw new Error(
        `The project has over ${mostFiles} source files or 1 GB of them. Give narrower paths, or set "exclude" in texelscope.json.`,
      );
    }
    try {
      if (!isOpen?.(file)) project.setFile(file, readSource(file));
      characters += project.sizeOf(file);
      if (savesMemory && characters > charactersKeptPlain) project.pack(file);
      const flags = inherited.get(file) ?? compileFlags.of(file);
      for (const header of included.missingFrom(file, project.headersNamedIn(file), flags)) {
        const known = finder.addFile(header);
        if (known !== header) links.set(header, known);
        if (!wanted.has(known)) inherited.set(known, flags);
        wanted.add(known);
      }
    } catch (error) {
      unread.push({ file, reason: messageOf(error) });
      project.deleteFile(file);
    }
    yield;
  }
  for (const file of project.paths()) if (!wanted.has(file) && !isOpen?.(file)) project.deleteFile(file);
  return { links, unread };
}

function commonFolder(folders: readonly string[]): string {
  let common = folders[0]!;
  while (common !== path.dirname(common) && !folders.every((folder) => isInside(common, folder)))
    common = path.dirname(common);
  return common;
}
