// texelscope.launch.json: the launch settings that a user has saved, for the panel and for `sample`.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { applyEdits, modify, parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import * as v from 'valibot';
import writeFileAtomic from 'write-file-atomic';
import { Lines } from '../syntax/lines';
import { checkOverrides, type Overrides } from './override-schema';

export const launchFileName = 'texelscope.launch.json';
const version = 1;

export interface SavedLaunch {
  readonly instantiation?: string;
  readonly overrides: Overrides;
}

export const launchFileSchema = v.strictObject({
  $schema: v.optional(v.string()),
  version: v.literal(version),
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
export function findLaunchFile(source: string, top?: string): string | undefined {
  const folder = path.dirname(source);
  const candidate = path.join(folder, launchFileName);
  if (existsSync(candidate)) return candidate;
  return folder === top || folder === source ? undefined : findLaunchFile(folder, top);
}

function readText(launchFile: string): string {
  return new TextDecoder().decode(readFileSync(launchFile));
}

function entriesOf(launchFile: string, text: string): Entry[] {
  const errors: ParseError[] = [];
  const content: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) {
    const { line, column } = new Lines(text).at(errors[0].offset);
    throw new Error(`${launchFile}:${line}:${column} is not valid JSON: ${printParseErrorCode(errors[0].error)}.`);
  }
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(version)) }), content)) {
    throw new Error(`${launchFile} has version ${content.version}, which needs a newer Texelscope.`);
  }
  const { success, output, issues } = v.safeParse(launchFileSchema, content);
  if (!success) throw new Error(`${launchFile}: ${v.getDotPath(issues[0]) ?? 'the file'}: ${issues[0].message}.`);
  return output.launches;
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
  const entry = launchFile && entriesOf(launchFile, readText(launchFile)).find(describes(launchFile, source, kernel));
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
  const text = existing ? readText(existing) : `${JSON.stringify({ version, launches: [] }, undefined, 2)}\n`;
  const relative = (file: string): string => path.relative(path.dirname(launchFile), file).replaceAll(path.sep, '/');
  const entry: Entry = {
    file: relative(source),
    kernel,
    instantiation: saved.instantiation,
    overrides: withDataPaths(saved.overrides, relative),
  };
  const index = entriesOf(launchFile, text).findIndex(describes(launchFile, source, kernel));
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  const edited = applyEdits(text, modify(text, ['launches', index], entry, { formattingOptions }));
  writeFileAtomic.sync(launchFile, edited);
  return launchFile;
}
