import { styleText } from 'node:util';
import type { Severity } from '../../server/rules/finding';
import type { Place, Report, ReportedFinding } from './report';

const colours = { error: 'red', warning: 'yellow', info: 'blue', hint: 'cyan' } as const satisfies Record<
  Severity,
  string
>;

/** Names from the source must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ');
}

function styled(style: Parameters<typeof styleText>[0], text: string): string {
  return styleText(style, text, { stream: process.stdout });
}

function position({ file, line, column }: Place): string {
  return printable(`${file}:${line}:${column}`);
}

/** In the form that compilers use, which editors and terminals turn into links. */
function describe(finding: ReportedFinding): string[] {
  const { severity, message, rule, evidence, fixes } = finding;
  const head = `${styled('bold', position(finding))}: ${styled(colours[severity], severity)}`;
  return [
    `${head}: ${printable(message)} ${styled('dim', `[${rule}]`)}`,
    ...evidence.map((proof) => `  ${position(proof)}: note: ${printable(proof.note)}`),
    ...fixes.map(({ title, safe }) => `  ${styled('green', safe ? 'fix' : 'unsafe fix')}: ${printable(title)}`),
  ];
}

export function asText({ findings }: Report): string[] {
  return findings.flatMap(describe);
}
