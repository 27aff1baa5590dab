import { pathToFileURL } from 'node:url';
import { DiagnosticSeverity, DiagnosticTag, type Diagnostic } from 'vscode-languageserver';
import { rulePage } from '../rule-pages';
import type { Finding } from '../rules/finding';
import type { Root } from './root';

const severities = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
} as const;

export function toDiagnostic(root: Root, finding: Finding): Diagnostic {
  return {
    source: 'texelscope',
    code: finding.rule,
    codeDescription: { href: pathToFileURL(rulePage(finding.rule)).href },
    severity: severities[finding.severity],
    range: root.range(finding.at),
    message: finding.message,
    relatedInformation: finding.evidence.map(({ at, note }) => ({ location: root.location(at), message: note })),
    ...(finding.deprecated && { tags: [DiagnosticTag.Deprecated] }),
  };
}
