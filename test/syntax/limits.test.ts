import { expect, test } from 'vitest';
import { projectOf } from '../support/project';
import { main, nodesOf, print } from './print';

const range = (count: number) => Array.from({ length: count }, (_, index) => index);
const nested = (open: string, inner: string, close: string) => open.repeat(50_000) + inner + close.repeat(50_000);
const doubling = (define: (level: number) => string) =>
  range(40)
    .map((level) => define(level + 1))
    .join('\n');

/** Reads everything, and checks that the function after the hard part came through. */
function refusalsAfter(code: string, otherFiles = '') {
  const project = projectOf(`${code}\nvoid last() { tex1D(t, 0); }\n${otherFiles}`);
  const source = project.source(main)!;
  nodesOf(source);
  expect(project.pathsMentioning(new Set(['tex1D']))).toContain(main);
  expect(source.functionsMentioning(new Set(['tex1D'])).map(({ body }) => print(body))).toEqual(['{ tex1D(t, 0) }']);
  return source.refusals().map(({ message }) => message);
}

test.each([
  ['parentheses', `void f() { x = ${nested('(', '1', ')')}; }`],
  ['blocks', `void f() ${nested('{', '', '}')}`],
  ['records', nested('struct A {', '', '};')],
  ['template arguments', `${nested('A<', 'int', ' >')} a;`],
  ['terms', `int a = 1${' + b'.repeat(50_000)};`],
  ['else-ifs', `void f() { ${'if (a) b(); else '.repeat(50_000)}; }`],
])('50,000 nested %s are refused', (_, code) => {
  expect(refusalsAfter(code)).toEqual([expect.stringContaining('too deeply nested')]);
});

test.each([
  [
    'object-like macros that double',
    `#define M0 x\n${doubling((n) => `#define M${n} M${n - 1} M${n - 1}`)}\nint a = M40;`,
  ],
  ['arguments that double', `#define M0(x) x\n${doubling((n) => `#define M${n}(x) M${n - 1}(x x)`)}\nint a = M40(1);`],
  ['pastes that double', `#define M0(x) x\n${doubling((n) => `#define M${n}(x) M${n - 1}(x##x)`)}\nint a = M40(b);`],
  ['calls that double to nothing', `#define M0\n${doubling((n) => `#define M${n} M${n - 1} M${n - 1}`)}\nM40;`],
  ['50,000 nested calls', `#define M(x) x\nint a = ${nested('M(', '1', ')')};`],
])('%s are refused', (_, code) => {
  expect(refusalsAfter(code)[0]).toMatch(/The macro `M\d*` expands too far/);
});

test.each([
  ['a 16 MB table', `const int table[] = {${'0x12345678, 123,'.repeat(2 ** 20)}};`],
  ['a table in a function', `void f() { const float table[] = {${'{1.5f, -2.f},'.repeat(100_000)}}; }`],
  ['50,000 nested conditions', nested('#if 1\n', '', '#endif\n')],
  ['50,000 nested namespaces', nested('namespace a {', '', '}')],
  ['a condition 50,000 deep', `#if ${nested('(', '1', ')')}\n#endif`],
])('%s is read', (_, code) => {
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
