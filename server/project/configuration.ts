import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import picomatch from 'picomatch';
import type { Flags } from '../syntax/ir';
import { compileCommandsSchema, flagsByFile } from './flags';
import { readJsonFile } from './json-file';
import type { ProjectOptions } from './project';
import { defaultSettings, settingsFileName, settingsSchema, type Settings } from './settings';
import { messageOf } from './source-text';

const commandsFileName = 'compile_commands.json';
const buildFolderName = /^(?:_?build|cmake-build|out$)/i;
const archiveTopName = /^(?:licen[cs]e|copying|eula|\.gitmodules)(?![^-_.])(?!.*\.(?:c|h)\w*$)/i;

/** The files whose change calls for opening the project again. */
export const projectFileNames: readonly string[] = [settingsFileName, commandsFileName];

export interface Configuration {
  readonly settings: Settings;
  readonly options: ProjectOptions;
  isExcluded(file: string): boolean;
}

/** The nearest of `folder` and those above it that `isMarked`. A search ends at a repository's top. */
function nearest(folder: string, isMarked: (folder: string) => boolean): string | undefined {
  if (folder === homedir() || folder === tmpdir() || folder === path.dirname(folder)) return undefined;
  if (isMarked(folder)) return folder;
  return existsSync(path.join(folder, '.git')) ? undefined : nearest(path.dirname(folder), isMarked);
}

function holds(name: string): (folder: string) => boolean {
  return (folder) => existsSync(path.join(folder, name));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    // It is a file, or not ours to read.
    return [];
  }
}

function isArchiveTop(folder: string): boolean {
  return namesIn(folder).some((name) => archiveTopName.test(name));
}

/** The compilation database in a folder, in a build folder there, or in a configuration of that: `build/Release`. */
function findCommands(folder: string): string | undefined {
  const builds = namesIn(folder).flatMap((name) => (buildFolderName.test(name) ? path.join(folder, name) : []));
  const configurations = builds.flatMap((build) => namesIn(build).map((name) => path.join(build, name)));
  const found = [folder, ...builds, ...configurations].find(holds(commandsFileName));
  return found && path.join(found, commandsFileName);
}

/** The folder that a project file or a compilation database marks as the project. */
export function declaredRootOf(folder: string): string | undefined {
  return nearest(folder, holds(settingsFileName)) ?? nearest(folder, (each) => findCommands(each) !== undefined);
}

/** The project's folder, or failing that the top of its repository or of its unpacked archive. */
export function markedRootOf(folder: string): string | undefined {
  return declaredRootOf(folder) ?? nearest(folder, holds('.git')) ?? nearest(folder, isArchiveTop);
}

export function readConfiguration(root: string): Configuration {
  const settingsFile = path.join(root, settingsFileName);
  const settings = existsSync(settingsFile) ? readJsonFile(settingsFile, settingsSchema) : defaultSettings;
  const patterns = settings.exclude.map((pattern) => pattern.replace(/^\.?\/|\/$/g, '') || '**');
  const matches = picomatch(
    patterns.flatMap((pattern) => [pattern, `${pattern}/**`]),
    { dot: true },
  );
  return {
    settings,
    options: {
      includePaths: settings.includePaths.map((folder) => path.resolve(root, folder)),
      defines: settings.defines,
      commands: readCommands(root, settings),
      rules: settings.rules,
    },
    isExcluded: (file) => patterns.length > 0 && matches(path.relative(root, file).replaceAll(path.sep, '/')),
  };
}

function readCommands(root: string, { compileCommands }: Settings): Map<string, Flags> | undefined {
  const file = compileCommands ? path.resolve(root, compileCommands) : findCommands(root);
  const readOptions = (options: string): string => (existsSync(options) ? readFileSync(options, 'utf8') : '');
  if (!file || !existsSync(file)) return undefined;
  const commands = readJsonFile(file, compileCommandsSchema);
  try {
    return commands.length > 0 ? flagsByFile(commands, path.dirname(file), readOptions) : undefined;
  } catch (error) {
    throw new Error(`${file} has a command that cannot be read: ${messageOf(error)}.`, { cause: error });
  }
}
