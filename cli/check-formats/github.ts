// Workflow commands, which GitHub Actions shows as annotations on the changed lines.
import type { Report, ReportedFinding } from './report';

const levels = { error: 'error', warning: 'warning', info: 'notice', hint: 'notice' } as const;

function annotation(finding: ReportedFinding): string {
  const { file, line, endLine, column, endColumn, rule, severity, message, evidence } = finding;
  // GitHub takes columns only on an annotation of one line.
  const columns = line === endLine ? { col: column, endColumn } : {};
  const properties = Object.entries({ title: `texelscope (${rule})`, file, line, endLine, ...columns })
    .map(([name, value]) => `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`)
    .join(',');
  const text = [message, ...evidence.map((proof) => `${proof.file}:${proof.line}: ${proof.note}`)].join('\n');
  return `::${levels[severity]} ${properties}::${text.replace(/[%\r\n]/g, encodeURIComponent)}`;
}

export function asGitHubAnnotations({ findings }: Report): string[] {
  return findings.map(annotation);
}
