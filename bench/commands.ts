// `check` and `migrate` as whole processes, beside `clangd --check` and cppcheck.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { FileFinder } from '../server/project/find-files';
import { lineCount, writeLoneFile, writeProject } from './inputs';
import { clangdFor, cppcheck, texelscope, withoutClangd } from './peers';
import { advantage, medianMilliseconds, report, verdict } from './report';
import type { Subject } from './subject';
import { describeUsage, usageOf, type Usage } from './usage';

const commands = ['check', 'migrate'] as const;

/** cppcheck can take an hour, so it is stopped once it has taken this many times as long as the slower command. */
const cppcheckPatience = 4;

function ours(command: (typeof commands)[number], target: string): Promise<Usage> {
  return usageOf([...texelscope, command, target], 1);
}

export async function benchColdCheck({ title, file }: Subject, scratch: string): Promise<void> {
  const time = await medianMilliseconds(5, () => ours('check', file));
  const row = [`cold \`check\` of ${title}`, `${time.toFixed(0)} ms`] as const;
  const clangd = await clangdFor(file, scratch);
  if (!clangd) return report(...row, withoutClangd);
  // With no places to check, clangd only parses: it does not try each of its features at each token.
  const command = [...clangd, `--check=${file}`, '--check-locations=false'];
  const theirs = await medianMilliseconds(3, () => usageOf(command, 3));
  report(...row, `\`clangd --check\` ${theirs.toFixed(0)} ms`, advantage(time, theirs, 3));
}

function runCppcheck(files: readonly string[], scratch: string, usages: readonly Usage[]): Promise<Usage> | undefined {
  if (!cppcheck) return undefined;
  const list = path.join(scratch, 'files.txt');
  writeFileSync(list, files.join('\n'));
  const limit = cppcheckPatience * Math.max(...usages.map(({ seconds }) => seconds));
  return usageOf([cppcheck, '--quiet', '--language=c++', `--file-list=${list}`], 1, limit);
}

/** Gives the usage of each of `commands`. */
export async function benchProject(name: string, folder: string, scratch: string): Promise<Usage[]> {
  const finder = new FileFinder(() => false);
  Array.from(finder.addFolder(folder, true));
  const lines = finder.files.reduce((sum, file) => sum + lineCount(readFileSync(file, 'latin1')), 0);
  const usages = [await ours('check', folder), await ours('migrate', folder)];
  const theirs = await runCppcheck(finder.files, scratch, usages);
  for (const [index, usage] of usages.entries()) {
    const goals = theirs ? [advantage(usage.seconds, theirs.seconds, 2, theirs.wasStopped)] : [];
    if (lines > 800_000) goals.push(verdict('5 s and 500 MB', usage.seconds <= 5 && usage.megabytes <= 500));
    const peer = theirs ? `cppcheck ${describeUsage(theirs)}` : 'needs cppcheck';
    const what = `\`${commands[index]}\` of ${name}, ${lines.toLocaleString('en')} lines`;
    report(what, describeUsage(usage), peer, goals.join('; '));
  }
  return usages;
}

function reportGrowth(what: string, small: Usage, large: Usage): void {
  const [time, memory] = [large.seconds / small.seconds, large.megabytes / small.megabytes];
  const figure = `${time.toFixed(1)}× the time, ${memory.toFixed(1)}× the memory`;
  report(`ten times the input: ${what}`, figure, '', verdict('12×', time <= 12 && memory <= 12));
}

export async function benchGeneratedProjects(scratch: string): Promise<void> {
  const generated = (lines: number): Promise<Usage[]> =>
    benchProject('a generated project', writeProject(path.join(scratch, `project${lines}`), lines), scratch);
  const [small, large] = [await generated(100_000), await generated(1_000_000)];
  for (const [index, command] of commands.entries()) {
    reportGrowth(`\`${command}\` of those projects`, small[index]!, large[index]!);
    const lone = (lines: number): Promise<Usage> => {
      const kind = command === 'check' ? 'object' : 'reference';
      return ours(command, writeLoneFile(path.join(scratch, `${kind}${lines}`), lines, kind));
    };
    reportGrowth(`\`${command}\` of one file, 5,000 to 50,000 lines`, await lone(5000), await lone(50_000));
  }
}
