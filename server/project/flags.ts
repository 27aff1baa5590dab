import path from 'node:path';
import { split } from 'shlex';
import * as v from 'valibot';
import type { Flags } from '../syntax/ir';

export const compileCommandsSchema = v.array(
  v.object({
    directory: v.string(),
    file: v.string(),
    command: v.optional(v.string()),
    arguments: v.optional(v.array(v.string())),
  }),
);

const includeOption = /^(?:[-/]I|-isystem|-iquote|--include-path|--system-include)=?(.*)$/s;
const defineOption = /^(?:-D|\/D(?=\w*(?:=|$))|--define-macro=?)(.*)$/s;
const undefineOption = /^(?:-U|--undefine-macro=?)(.*)$/s;
const forcedIncludeOption = /^(?:-include(?![-\w])|--pre-include|[-/]FI)=?(.*)$/s;
const optionsFile = /^(?:@|--options-file=?|-optf=?)(.*)$/s;

/** The flags of each file in a compile_commands.json. `readOptions` gives the text of a response file, or ''. */
export function flagsByFile(
  commands: v.InferOutput<typeof compileCommandsSchema>,
  folder: string,
  readOptions: (file: string) => string,
): Map<string, Flags> {
  const byFile = new Map<string, Flags>();
  const distinct = new Map<string, Flags>();
  for (const entry of commands) {
    const directory = path.resolve(folder, entry.directory);
    const words = entry.arguments ?? splitCommand(entry.command ?? '');
    const inFiles = valuesOf(optionsFile, words).flatMap((file) =>
      splitCommand(readOptions(path.resolve(directory, file))),
    );
    const flags = flagsIn([...words.slice(1), ...inFiles], directory, words.some(isNvcc));
    const key = JSON.stringify(flags);
    if (!distinct.has(key)) distinct.set(key, flags);
    byFile.set(path.resolve(directory, entry.file), distinct.get(key)!);
  }
  return byFile;
}

function splitCommand(command: string): string[] {
  // A backslash before a letter is a Windows path's, which a POSIX shell would drop.
  return split(command.replace(/(?<!\\)\\(?=[\w.])/g, '/'));
}

function isNvcc(word: string): boolean {
  return /(?:^|[\\/])nvcc(?:\.exe)?$/i.test(word);
}

/** nvcc takes lists: `-Ione,two`. */
function flagsIn(words: readonly string[], directory: string, takesLists: boolean): Flags {
  const listed = (option: RegExp): string[] =>
    valuesOf(option, words).flatMap((value) => (takesLists && !/["(\\]/.test(value) ? value.split(',') : value));
  const paths = (option: RegExp): string[] => listed(option).map((each) => path.resolve(directory, each));
  const forcedIncludes = paths(forcedIncludeOption);
  const removed = new Set(listed(undefineOption));
  return {
    includePaths: paths(includeOption),
    defines: listed(defineOption).filter((define) => !removed.has(define.split('=')[0]!)),
    forcedIncludes: forcedIncludes.length > 0 ? forcedIncludes : undefined,
    fastMath: words.some((word) => /^--?use_fast_math$/.test(word)) || undefined,
  };
}

/** An option's value is joined to it or is the next word. */
function valuesOf(option: RegExp, words: readonly string[]): string[] {
  return words.flatMap((word, index) => {
    const joined = option.exec(word)?.[1];
    return joined === undefined ? [] : [joined || (words[index + 1] ?? '')];
  });
}

/** `NAME=value` as a `#define` line. */
export function asDefinition(define: string): string {
  return `#define ${define.includes('=') ? define.replace('=', ' ').replace(/[\r\n]/g, ' ') : `${define} 1`}`;
}
