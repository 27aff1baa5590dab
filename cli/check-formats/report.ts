// What `check` found, in lines and columns. Its JSON output is this, and the other formats are views of it.
import path from 'node:path';
import type { Project } from '../../server/project/project';
import type { Finding, Severity } from '../../server/rules/finding';
import type { Location } from '../../server/syntax/location';

export interface Place {
  /** Relative to the working folder, with forward slashes. */
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export interface ReportedFinding extends Place {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly evidence: readonly (Place & { readonly note: string })[];
  readonly fixes: readonly { readonly title: string; readonly safe: boolean }[];
}

export interface Report {
  readonly findings: readonly ReportedFinding[];
  readonly checkedFiles: number;
  readonly skipped: readonly { readonly file: string; readonly reason: string }[];
}

export function shownPath(file: string): string {
  return path.relative('.', file).replaceAll(path.sep, '/');
}

function place(project: Project, { file, start, end }: Location): Place {
  const lines = project.lines(file);
  const last = lines.at(end);
  return { file: shownPath(file), ...lines.at(start), endLine: last.line, endColumn: last.column };
}

function byPlace(a: Finding, b: Finding): number {
  return a.at.file === b.at.file ? a.at.start - b.at.start : a.at.file < b.at.file ? -1 : 1;
}

export function reportFindings(project: Project, findings: readonly Finding[]): ReportedFinding[] {
  return findings.toSorted(byPlace).map(({ at, rule, severity, message, evidence, fixes }) => ({
    ...place(project, at),
    rule,
    severity,
    message,
    evidence: evidence.map((proof) => ({ ...place(project, proof.at), note: proof.note })),
    fixes: fixes.map(({ title, safe }) => ({ title, safe })),
  }));
}
