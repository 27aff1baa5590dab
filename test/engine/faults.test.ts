import { expect, test } from 'vitest';
import { Engine } from '../../server/engine';
import { applyEdits, editsByFile } from '../../server/syntax/edits';
import { cases, faults, isLoud, projectWith } from './cases';

const loudIn = (project) => new Engine(project).findings().filter(isLoud);

test.each(cases)('$name: the correct program raises no alarm', ({ good }) => {
  expect(good.size).toBeGreaterThan(0);
  expect(loudIn(projectWith(good)).map(({ message }) => message)).toEqual([]);
});

test.each(faults)('$name: the fault is found on a fair line', ({ bad, rules, at }) => {
  const project = projectWith(bad);
  const places = loudIn(project)
    .filter(({ rule }) => rules.includes(rule))
    .map(({ at: { file, start } }) => `${file.slice(1)}:${project.lines(file).at(start).line}`);
  expect(places).toContainEqual(expect.toBeOneOf(at));
});

const fixes = faults.flatMap(({ name, bad }) =>
  loudIn(projectWith(bad)).flatMap((finding) => finding.fixes.map((fix) => ({ name, bad, rule: finding.rule, fix }))),
);

test.each(fixes)('$name: $fix.title clears its finding and parses', ({ bad, rule, fix }) => {
  const project = projectWith(bad);
  const count = () => loudIn(project).filter((finding) => finding.rule === rule).length;
  const syntaxErrors = () => project.paths().flatMap((file) => project.source(file).syntaxErrors()).length;
  const [findingsBefore, errorsBefore] = [count(), syntaxErrors()];
  for (const [file, edits] of editsByFile(fix.edits())) project.setFile(file, applyEdits(project.text(file), edits));
  expect(count()).toBeLessThan(findingsBefore);
  expect(syntaxErrors()).toBe(errorsBefore);
});
