import path from 'node:path';
import { diffLines } from 'diff';
import { expect } from 'vitest';
import { migrate } from '../../server/migrate';
import { applyEdits, editsByFile } from '../../server/syntax/edits';
import { projectOf } from '../support/project';

export function apply(project, edits) {
  for (const [file, own] of editsByFile(edits)) project.setFile(file, applyEdits(project.text(file) ?? '', own));
}

export function syntaxErrorsIn(project, files) {
  return files.flatMap((file) => project.readings(file).flatMap((reading) => reading.syntaxErrors())).length;
}

/** Applies edits, and gives the lines that are new in each file but the generated header. */
export function newLines(project, edits) {
  const before = new Map(project.paths().map((file) => [file, project.text(file)]));
  const errors = syntaxErrorsIn(project, [...before.keys()]);
  apply(project, edits);
  expect(syntaxErrorsIn(project, [...before.keys()])).toBeLessThanOrEqual(errors);
  return [...before].flatMap(([file, text]) => {
    const added = diffLines(text, project.text(file)).filter((change) => change.added);
    const lines = added.flatMap(({ value }) => value.trimEnd().split('\n')).map((line) => line.trim());
    return before.size > 1 && lines.length > 0 ? [`[${path.basename(file)}]`, ...lines] : lines;
  });
}

/** The new lines and the notes of a migration. Also checks that a second one changes nothing. */
export function migrated(fixture, scope = { kind: 'project' }, options = {}) {
  const project = projectOf(fixture);
  const { edits, notes } = migrate(project, scope, options);
  const lineOf = ({ file, start }) =>
    project.text(file) === undefined ? '' : `:${project.lines(file).at(start).line}`;
  const report = notes.map(({ kind, at, message }) => `${kind} ${path.basename(at.file)}${lineOf(at)} ${message}`);
  const lines = newLines(project, edits).filter((line) => line !== '#include "texture_binding.h"');
  if (scope.kind === 'project') expect(migrate(project, scope, options).edits).toEqual([]);
  return [...lines, ...report].join('\n');
}
