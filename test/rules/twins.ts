// A faulty program and its corrected twin are written as one text, with `⟨faulty → corrected⟩` where they differ.
// Each can use helpers.cuh; a fixture of several files includes it itself.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { diffLines } from 'diff';
import { expect } from 'vitest';
import { Engine } from '../../server/engine';
import { applyEdits, editsByFile } from '../../server/syntax/edits';
import { projectOf } from '../support/project';

const helpers = readFileSync(new URL('helpers.cuh', import.meta.url), 'utf8');
const difference = /⟨(.*?) → (.*?)⟩/g;

function withHelpers(program) {
  const include = program.trimStart().startsWith('//-') ? '' : '#include "helpers.cuh"';
  return `${include}${program}\n//- helpers.cuh\n${helpers}`;
}

/** Errors and warnings; for the one rule that only informs, its own findings too. */
function findingsIn(project, rule) {
  const counts = ({ severity, rule: found }) =>
    severity === 'error' || severity === 'warning' || (found === rule && rule === 'needless-filtering');
  return new Engine(project).findings().filter(counts);
}

const rulesOf = (findings) => [...new Set(findings.map(({ rule }) => rule))];

export function rulesBroken(fixture, rule) {
  return rulesOf(findingsIn(projectOf(fixture), rule));
}

/** The lines that a fix writes. It must clear a finding of the rule, and break no rule that was kept before. */
function describeFix(fixture, rule, before, fix) {
  const project = projectOf(fixture);
  const written = [...editsByFile(fix.edits())].flatMap(([file, edits]) => {
    const old = project.text(file);
    project.setFile(file, applyEdits(old, edits));
    const lines = diffLines(old, project.text(file)).filter(({ added }) => added);
    return lines.flatMap(({ value }) => value.trimEnd().split('\n'));
  });
  const after = findingsIn(project, rule);
  const count = (findings) => findings.filter((finding) => finding.rule === rule).length;
  expect(count(after), fix.title).toBeLessThan(count(before));
  expect(rulesOf(before), fix.title).toEqual(expect.arrayContaining(rulesOf(after)));
  return [`  ${fix.safe ? 'safe' : 'unsafe'} fix:`, ...written.map((line) => `    ${line.trim()}`)];
}

export function checkerFor(rule) {
  function expectCorrect(program) {
    const findings = findingsIn(projectOf(withHelpers(program)), rule);
    expect(findings.map(({ message }) => message)).toEqual([]);
  }

  /** Expects the corrected twin to be clean. Gives the faulty one's findings, and the fixes of the first. */
  function faultsOf(twins) {
    expectCorrect(twins.replaceAll(difference, '$2'));
    const fixture = withHelpers(twins.replaceAll(difference, '$1'));
    const project = projectOf(fixture);
    const all = findingsIn(project, rule);
    const own = all.filter((finding) => finding.rule === rule);
    expect(own).not.toEqual([]);
    const lines = own.flatMap(({ at: { file, start, end }, severity, fixes }, index) => {
      const line = file.endsWith('helpers.cuh') ? '' : `:${project.lines(file).at(start).line}`;
      const applicable = index === 0 ? fixes.filter((fix) => fix.edits().length > 0) : [];
      const heading = `${severity} ${path.basename(file)}${line} ${project.text(file).slice(start, end)}`;
      return [heading, ...applicable.flatMap((fix) => describeFix(fixture, rule, all, fix))];
    });
    return lines.join('\n');
  }

  return { expectCorrect, faultsOf };
}
