// Runs every rule over a file's facts, and places what they report.
import type { Facts } from '../flow/facts';
import type { Project } from '../project/project';
import type { Span } from '../syntax/ir';
import { type Finding, severities } from './finding';
import { rules } from './index';
import type { RuleInput } from './rule';

export function checkFile(project: Project, facts: Facts, file: string): Finding[] {
  const cite = (span: Span | undefined): string => {
    const at = span?.shown();
    return at ? ` (${at.file.split(/[\\/]/).at(-1)}:${project.lines(at.file).at(at.start).line})` : '';
  };
  const input: RuleInput = { ...facts, sources: project, cite };
  // A place that several paths reach is reported once, at its worst.
  const findings = new Map<string, Finding>();
  for (const rule of rules) {
    for (const { severity, at: span, message, evidence = [], fixes } of rule.check(input)) {
      const at = span.shown();
      const key = `${rule.id} ${at.start} ${at.end}`;
      const earlier = findings.get(key);
      if (at.file !== file || (earlier && severities.indexOf(earlier.severity) <= severities.indexOf(severity)))
        continue;
      findings.set(key, {
        rule: rule.id,
        severity,
        at,
        message,
        evidence: evidence.flatMap(([proof, note]) => (proof && proof !== span ? { at: proof.shown(), note } : [])),
        fixes: fixes?.().filter((fix) => fix !== undefined) ?? [],
      });
    }
  }
  return [...findings.values()];
}
