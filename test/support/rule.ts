// Fixtures for rules. Under a line, `// ^^^ rule severity` marks the exact range of a finding that is expected there;
// `// <- rule severity` marks one that starts on the line above, whatever its range.
import { expect } from 'vitest';
import { Engine } from '../../server/engine';
import { applyEdits, editsByFile } from '../../server/syntax/edits';
import { projectOf } from './project';

const marker = /^(\s*\/\/\s*)(\^+|<-) ([a-z-]+) (error|warning|info|hint)\s*$/;

function expectedIn(file, text) {
  let line = 0;
  return text.split(/\r?\n/).flatMap((content, index) => {
    const [, before, carets, rule, severity] = marker.exec(content) ?? [];
    if (!rule) line = index + 1;
    const columns = carets === '<-' ? undefined : [before?.length + 1, before?.length + carets?.length + 1];
    return rule ? [{ file, line, columns, rule, severity }] : [];
  });
}

/** Expects the marked findings, no other error or warning, and nothing else from the rules that are marked or named. */
export function expectFindings(fixture, ...rules) {
  const project = projectOf(fixture);
  const expected = project.paths().flatMap((file) => expectedIn(file, project.text(file)));
  const watched = new Set([...rules, ...expected.map(({ rule }) => rule)]);
  const findings = new Engine(project).findings();
  const actual = findings
    .filter(
      ({ rule, severity }) =>
        watched.has(rule) || (rule !== 'texture-reference' && (severity === 'error' || severity === 'warning')),
    )
    .map(({ at: { file, start, end }, rule, severity }) => {
      const [from, to] = [project.lines(file).at(start), project.lines(file).at(end)];
      const isLoose = expected.some(
        (each) => each.file === file && each.line === from.line && each.rule === rule && !each.columns,
      );
      return { file, line: from.line, columns: isLoose ? undefined : [from.column, to.column], rule, severity };
    });
  expect(actual).toEqual(expected);
  return findings;
}

/** Applies a fix of the first finding of `rule`, expects that finding gone, and returns the changed lines. */
export function applyFix(fixture, rule, title?: string | RegExp) {
  const project = projectOf(fixture);
  const engine = new Engine(project);
  const ofRule = () => engine.findings().filter((finding) => finding.rule === rule);
  const before = ofRule();
  const fixes = before[0]?.fixes ?? [];
  const fix = fixes.find((each) => !title || each.title.match(title));
  expect(fix, `fixes offered: ${fixes.map((each) => each.title).join('; ') || 'none'}`).toBeDefined();
  const changed = [...editsByFile(fix.edits())].flatMap(([file, edits]) => {
    const old = project.text(file) ?? '';
    project.setFile(file, applyEdits(old, edits));
    const oldLines = new Set(old.split('\n'));
    return project
      .text(file)
      .split('\n')
      .filter((line) => !oldLines.has(line));
  });
  expect(ofRule().length).toBeLessThan(before.length);
  return {
    changed: changed.map((line) => line.trim()),
    safe: fix.safe,
    text: (name = 'main.cu') => project.text(`/project/${name}`),
  };
}
