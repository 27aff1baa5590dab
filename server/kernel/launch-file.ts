// texelscope.launch.json: the launch settings that a user has saved, for the panel and for `sample`.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import * as v from 'valibot';
import writeFileAtomic from 'write-file-atomic';
import { readJsonFile } from '../project/json-file';
import { checkOverrides, type Overrides } from './override-schema';

export const launchFileName = 'texelscope.launch.json';
const version = 1;

export interface SavedLaunch {
  readonly instantiation?: string;
  readonly overrides: Overrides;
}

export const launchFileSchema = v.strictObject({
  $schema: v.optional(v.string()),
  version: v.literal(version, `this release of Texelscope reads version ${version}`),
  launches: v.array(
    v.strictObject({
      file: v.pipe(v.string(), v.description('The source file, relative to this one.')),
      kernel: v.string(),
      instantiation: v.optional(v.pipe(v.string(), v.description('The kernel with its template arguments.'))),
      overrides: v.record(v.string(), v.unknown()),
    }),
  ),
});
type Entry = v.InferOutput<typeof launchFileSchema>['launches'][number];

/** The nearest launch file in the source's folder or above it, looking no higher than `top`. */
function findLaunchFile(source: string, top?: string): string | undefined {
  const folder = path.dirname(source);
  const candidate = path.join(folder, launchFileName);
  if (existsSync(candidate)) return candidate;
  return folder === top || folder === source ? undefined : findLaunchFile(folder, top);
}

function entriesOf(launchFile: string): Entry[] {
  return readJsonFile(launchFile, launchFileSchema).launches;
}

function withDataPaths(overrides: Overrides, convert: (file: string) => string): Overrides {
  const dataFile = v.object({ kind: v.literal('file'), path: v.string() });
  return Object.fromEntries(
    Object.entries(overrides).map(([key, value]) => [
      key,
      v.is(dataFile, value) ? { ...value, path: convert(value.path) } : value,
    ]),
  );
}

function describes(launchFile: string, source: string, kernel: string): (entry: Entry) => boolean {
  return (entry) => entry.kernel === kernel && path.resolve(path.dirname(launchFile), entry.file) === source;
}

/** What is saved for a kernel, with data files by absolute path. Throws where the launch file is not valid. */
export function loadLaunch(source: string, kernel: string, workspace?: string): SavedLaunch {
  const launchFile = findLaunchFile(source, workspace);
  const entry = launchFile && entriesOf(launchFile).find(describes(launchFile, source, kernel));
  if (!launchFile || !entry) return { overrides: {} };
  try {
    checkOverrides(entry.overrides);
  } catch (error) {
    throw new Error(`${launchFile}: ${(error as Error).message}`, { cause: error });
  }
  const overrides = withDataPaths(entry.overrides, (file) => path.resolve(path.dirname(launchFile), file));
  return { instantiation: entry.instantiation, overrides };
}

/**
 * Replaces one kernel's entry in the nearest launch file, or in a new one in `workspace`, and returns the file's path.
 * Other entries and comments stay. A file that is not valid is left alone, with an error.
 */
export function saveLaunch(source: string, kernel: string, saved: SavedLaunch, workspace: string): string {
  checkOverrides(saved.overrides);
  const existing = findLaunchFile(source, workspace);
  const launchFile = existing ?? path.join(workspace, launchFileName);
  const text = existing
    ? readFileSync(existing, 'utf8')
    : `${JSON.stringify({ version, launches: [] }, undefined, 2)}\n`;
  const relative = (file: string): string => path.relative(path.dirname(launchFile), file).replaceAll(path.sep, '/');
  const entry: Entry = {
    file: relative(source),
    kernel,
    instantiation: saved.instantiation,
    overrides: withDataPaths(saved.overrides, relative),
  };
  const index = existing ? entriesOf(existing).findIndex(describes(existing, source, kernel)) : -1;
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  const edited = applyEdits(text, modify(text, ['launches', index], entry, { formattingOptions }));
  writeFileAtomic.sync(launchFile, edited);
  return launchFile;
}
