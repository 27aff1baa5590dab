import { existsSync, readFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import picomatch from 'picomatch';
import type { Flags } from '../syntax/ir';
import { compileCommandsSchema, flagsByFile } from './flags';
import { readJsonFile } from './json-file';
import type { ProjectOptions } from './project';
import { defaultSettings, settingsFileName, settingsSchema, type Settings } from './settings';

const commandsFileName = 'compile_commands.json';
const commandsPlaces = [commandsFileName, path.join('build', commandsFileName)];
const archiveTopNames = ['LICENSE', 'LICENSE.txt', 'LICENSE.md', 'COPYING', 'COPYING.txt', '.gitmodules'];

/** The files whose change calls for opening the project again. */
export const projectFileNames: readonly string[] = [settingsFileName, commandsFileName];

export interface Configuration {
  readonly settings: Settings;
  readonly options: ProjectOptions;
  isExcluded(file: string): boolean;
}

/** The nearest of `folder` and those above it that holds one of `names`. A search ends at a repository's top. */
function nearestWith(folder: string, names: readonly string[]): string | undefined {
  if (folder === homedir() || folder === tmpdir() || folder === path.dirname(folder)) return undefined;
  if (names.some((name) => existsSync(path.join(folder, name)))) return folder;
  return existsSync(path.join(folder, '.git')) ? undefined : nearestWith(path.dirname(folder), names);
}

/** The folder that a project file or a compilation database marks as the project. */
export function declaredRootOf(folder: string): string | undefined {
  return nearestWith(folder, [settingsFileName]) ?? nearestWith(folder, commandsPlaces);
}

/** The project's folder, or failing that the top of its repository or of its unpacked archive. */
export function markedRootOf(folder: string): string | undefined {
  return declaredRootOf(folder) ?? nearestWith(folder, ['.git']) ?? nearestWith(folder, archiveTopNames);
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
  const places = compileCommands ? [compileCommands] : commandsPlaces;
  const file = places.map((place) => path.resolve(root, place)).find((place) => existsSync(place));
  const readOptions = (options: string): string => (existsSync(options) ? readFileSync(options, 'utf8') : '');
  return file ? flagsByFile(readJsonFile(file, compileCommandsSchema), path.dirname(file), readOptions) : undefined;
}
