import { resolve } from 'node:path';
import { counted } from '../model/counted';
import { Engine } from '../server/engine';
import { fixInRounds } from '../server/fixes';
import { openProject } from '../server/project/load';
import { settingsFileName } from '../server/project/settings';
import { writeEdits } from '../server/project/write';
import { ruleIds } from '../server/rules';
import { severities, type Finding } from '../server/rules/finding';
import { asGitHubAnnotations } from './check-formats/github';
import { reportFindings, shownPath, type Report } from './check-formats/report';
import { asSarif } from './check-formats/sarif';
import { asText, printable } from './check-formats/text';
import { exitStatus } from './exit';

interface CheckOptions {
  readonly format: 'text' | 'json' | 'sarif' | 'github';
  readonly fix?: boolean;
  readonly unsafeFixes?: boolean;
}

function summary({ findings, checkedFiles }: Report, { fix, unsafeFixes }: CheckOptions): string {
  const counts = severities
    .map((severity) => [findings.filter((finding) => finding.severity === severity).length, severity] as const)
    .filter(([count]) => count > 0)
    .map(([count, severity]) => counted(count, severity === 'info' ? 'note' : severity));
  const fixable = findings.filter(({ fixes }) => fixes.length > 0);
  const safe = fixable.filter(({ fixes }) => fixes.some((fix) => fix.safe)).length;
  return [
    `${counts.join(', ') || 'No findings'} in ${counted(checkedFiles, 'file')}.`,
    ...(safe > 0 && !fix ? [`--fix can mend ${safe}.`] : []),
    ...(fixable.length > safe && !(fix && unsafeFixes)
      ? [`--fix --unsafe-fixes can mend ${fixable.length}, and may change results.`]
      : []),
  ].join(' ');
}

export async function run(paths: string[], options: CheckOptions): Promise<number> {
  const { format, fix, unsafeFixes } = options;
  const { project, targets, skipped } = await openProject(paths, { wholeRepository: true, mayWrite: fix });
  const engine = new Engine(project);
  const find = (): readonly Finding[] => engine.findings(targets);
  for (const { file, reason } of skipped) console.error(printable(`${shownPath(file)} was not checked: ${reason}.`));

  for (const rule of Object.keys(project.rules).filter((name) => !ruleIds.includes(name))) {
    console.error(`${settingsFileName} names a rule that does not exist: ${rule}`);
  }

  if (fix) {
    // A header that one fix creates is there for the next to extend.
    const others = new Set(project.paths()).difference(new Set(targets));
    const mayEdit = (path: string): boolean => !others.has(path);
    const policy = { allowsUnsafe: unsafeFixes === true, mayEdit };
    // A reference's binds and fetches carry the same costly fix as its declaration, to which they point.
    const findOnce = (): Finding[] =>
      find().filter(({ rule, evidence }) => rule !== 'texture-reference' || evidence.length === 0);
    const applied = await fixInRounds(findOnce, (edits) => writeEdits(project, edits), policy);
    console.error(`Applied ${counted(applied, 'fix', 'fixes')}.`);
  }

  const report: Report = {
    findings: reportFindings(project, find()),
    checkedFiles: targets.length,
    skipped: skipped.map(({ file, reason }) => ({ file: shownPath(file), reason })),
  };
  const asJson = (): string[] => [JSON.stringify({ ...report, coverage: engine.coverage(targets) }, undefined, 2)];
  const lines = { text: asText, json: asJson, sarif: asSarif, github: asGitHubAnnotations }[format](report);
  if (lines.length > 0) console.log(lines.join('\n'));
  console.error(summary(report, options));
  if (skipped.some(({ file }) => paths.some((given) => resolve(given) === file))) return exitStatus.couldNotRun;
  const fails = report.findings.some(({ severity }) => severity === 'error' || severity === 'warning');
  return fails ? exitStatus.problemsFound : exitStatus.fine;
}
