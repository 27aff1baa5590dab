import { expect, test } from 'vitest';
import { projectOf } from '../support/project';
import { doubling, largeButFine, runawayMacros, tooDeep } from './hard-inputs';
import { main, nodesOf, print } from './print';

/** Reads everything, and checks that the function after the hard part came through. */
function refusalsAfter(code: string, otherFiles = '') {
  const project = projectOf(`${code}\nvoid last() { tex1D(t, 0); }\n${otherFiles}`);
  const source = project.source(main)!;
  nodesOf(source);
  expect(project.pathsMentioning(new Set(['tex1D']))).toContain(main);
  expect(source.functionsMentioning(new Set(['tex1D'])).map(({ body }) => print(body))).toEqual(['{ tex1D(t, 0) }']);
  return source.refusals().map(({ message }) => message);
}

test.each(Object.entries(tooDeep))('%s are refused', (_, code) => {
  expect(refusalsAfter(code)).toEqual([expect.stringContaining('too deeply nested')]);
});

test.each(Object.entries(runawayMacros))('%s are refused', (_, code) => {
  expect(refusalsAfter(code)[0]).toMatch(/The macro `M\d*` expands too far/);
});

test.each(Object.entries(largeButFine))('%s: all is read', (_, code) => {
  expect(refusalsAfter(code)).toEqual([]);
});

test('includes may form a cycle', () => {
  expect(
    refusalsAfter('#include "a.h"', '//- a.h\n#include "b.h"\n//- b.h\n#include "a.h"\n#include "main.cu"'),
  ).toEqual([]);
});

test('includes that double are refused', () => {
  const headers = doubling((n) => `//- ${n}.h\n#include "${n + 1}.h"\n#include "${n + 1}.h"`);
  expect(refusalsAfter('#include "1.h"', headers)).toEqual([expect.stringContaining('include one another')]);
});
