// SARIF 2.1.0, for code scanning services.
import { existsSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { version } from '../../package.json';
import { rulePage } from '../../server/rule-pages';
import type { Place, Report, ReportedFinding } from './report';

const levels = { error: 'error', warning: 'warning', info: 'note', hint: 'note' } as const;

/** Brackets would start a link in a SARIF message. */
function message(text: string): object {
  return { text: text.replace(/[[\]]/g, '\\$&') };
}

function physicalLocation({ file, line, column, endLine, endColumn }: Place): object {
  return {
    artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/'), uriBaseId: 'SRCROOT' },
    region: { startLine: line, startColumn: column, endLine, endColumn },
  };
}

function result(finding: ReportedFinding): object {
  return {
    ruleId: finding.rule,
    level: levels[finding.severity],
    message: message(finding.message),
    locations: [{ physicalLocation: physicalLocation(finding) }],
    relatedLocations: finding.evidence.map((proof, id) => ({
      id,
      message: message(proof.note),
      physicalLocation: physicalLocation(proof),
    })),
  };
}

/** The page itself goes into the log, since its reader has no copy to link to. */
function describeRule(id: string): object {
  if (!existsSync(rulePage(id))) return { id };
  const page = readFileSync(rulePage(id), 'utf8');
  const [, firstSentence = id] = /^(?!#)(\S.*?\.)\s/ms.exec(page) ?? [];
  const description = { text: firstSentence.replace(/\s+/g, ' ') };
  return { id, shortDescription: description, fullDescription: description, help: { text: page, markdown: page } };
}

export function asSarif({ findings }: Report): string[] {
  const rules = [...new Set(findings.map((finding) => finding.rule))].map(describeRule);
  const run = {
    tool: { driver: { name: 'Texelscope', version, rules } },
    originalUriBaseIds: { SRCROOT: { uri: pathToFileURL('./').href } },
    columnKind: 'utf16CodeUnits',
    results: findings.map(result),
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return [JSON.stringify(log, undefined, 2)];
}
