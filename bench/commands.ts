// `check` and `migrate` as whole processes, beside `clangd --check` and cppcheck.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { FileFinder } from '../server/project/find-files';
import { lineCount, writeLoneFile, writeProject } from './inputs';
import { clangd, cppcheck, prepareForClangd, texelscope } from './peers';
import { medianMilliseconds, report } from './report';
import { describeUsage, usageOf, type Usage } from './usage';

const cppcheckSeconds = 60;

function ours(command: 'check' | 'migrate', target: string): Promise<Usage> {
  return usageOf([...texelscope, command, target], 1);
}

export async function benchColdCheck(scratch: string): Promise<void> {
  const folder = path.join(scratch, 'cold');
  const file = writeLoneFile(folder, 2000);
  const time = await medianMilliseconds(5, () => ours('check', file));
  report('cold check of 2,000 lines', `${time.toFixed(0)} ms`);
  const peer = clangd;
  if (!peer) return;
  prepareForClangd(folder);
  // With no lines to check, clangd only parses: it does not try each of its features at each token.
  const theirs = await medianMilliseconds(5, () => usageOf([peer, `--check=${file}`, '--check-locations=false'], 0));
  report('  clangd --check', `${theirs.toFixed(0)} ms: ${(theirs / time).toFixed(1)}× ours`);
}

async function benchProject(title: string, folder: string, scratch: string): Promise<Usage[]> {
  const finder = new FileFinder(() => false);
  Array.from(finder.addFolder(folder, true));
  const lines = finder.files.reduce((sum, file) => sum + lineCount(readFileSync(file, 'latin1')), 0);
  report(title, `${lines.toLocaleString('en')} lines`);
  const usages = [await ours('check', folder), await ours('migrate', folder)];
  report('  check', describeUsage(usages[0]!));
  report('  migrate', describeUsage(usages[1]!));
  if (cppcheck) {
    const list = path.join(scratch, 'files.txt');
    writeFileSync(list, finder.files.join('\n'));
    const theirs = await usageOf([cppcheck, '--quiet', '--language=c++', `--file-list=${list}`], 1, cppcheckSeconds);
    const ratios = usages.map(({ seconds }) => `${(theirs.seconds / seconds).toFixed(1)}×`);
    report('  cppcheck', `${describeUsage(theirs)}: ${ratios[0]} check, ${ratios[1]} migrate`);
  }
  return usages;
}

function reportGrowth(what: string, small: Usage, large: Usage): void {
  const [time, memory] = [large.seconds / small.seconds, large.megabytes / small.megabytes];
  report(`ten times the input: ${what}`, `${time.toFixed(1)}× the time, ${memory.toFixed(1)}× the memory`);
}

export async function benchProjects(scratch: string): Promise<void> {
  const generated = (lines: number): Promise<Usage[]> =>
    benchProject('a generated project', writeProject(path.join(scratch, `project${lines}`), lines), scratch);
  const [small, large] = [await generated(100_000), await generated(1_000_000)];
  reportGrowth('check of a project', small[0]!, large[0]!);
  reportGrowth('migrate of a project', small[1]!, large[1]!);
  const lone = (lines: number): Promise<Usage> =>
    ours('check', writeLoneFile(path.join(scratch, `file${lines}`), lines));
  reportGrowth('check of one file, from 5,000 lines', await lone(5000), await lone(50_000));
}

export async function benchOwnProject(folder: string, scratch: string): Promise<void> {
  await benchProject(path.basename(folder), path.resolve(folder), scratch);
}
