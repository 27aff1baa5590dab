import { expect, test } from 'vitest';
import type { Location } from '../../server/syntax/location';
import { projectOf } from '../support/project';
import { main, nodesOf } from './print';

function placesOf(macros: string, code: string, expanded: string) {
  const project = projectOf(`#include "m.h"\nvoid f() { ${code}; }\n//- m.h\n${macros}\n`);
  const { span } = nodesOf(project.source(main)!).find((node) => node.span.text().replaceAll(' ', '') === expanded)!;
  const textAt = (at?: Location) => at && project.text(at.file)!.slice(at.start, at.end);
  const around = (at?: Location) =>
    at && `${textAt({ ...at, start: at.start - 2 })}|${textAt({ ...at, end: at.end + 2 })}`;
  return {
    places: [span.shown(), span.editable(), span.spelled()].map(textAt),
    edges: [span.spelledStart(), span.spelledEnd()].map(around),
  };
}

test.each([
  ['', 'g(a /* c */ + 1)', 'a/*c*/+1', ['a /* c */ + 1', 'a /* c */ + 1', 'a /* c */ + 1']],
  ['#define N 4', 'g(a + N)', 'a+4', ['a + N', 'a + N', 'a + N']],
  ['#define N 4 + 1', 'g(a * N)', 'a*4', ['a * N', undefined, undefined]],
  ['#define CHECK(x) h(x, #x)\n#define N 4', 'CHECK(g(a, N))', 'g(a,4)', ['g(a, N)', 'g(a, N)', 'g(a, N)']],
  ['#define A(x) B(x + 1)\n#define B(y) h(y)', 'A(a * b)', 'a*b', ['a * b', 'a * b', 'a * b']],
  ['#define A(x) B(x + 1)\n#define B(y) h(y)', 'A(a)', 'a+1', ['A(a)', undefined, 'x + 1']],
  ['#define F(i) tex1D(t, i)', 'v = F(a)', 'tex1D(t,a)', ['F(a)', 'F(a)', 'F(a)']],
  ['#define F(i) 2 * tex1D(t, i)', 'v = F(a)', 'tex1D(t,a)', ['F(a)', undefined, 'tex1D(t, i)']],
  ['#define ADD(a, b) a + b + 1', 'v = ADD(x, y)', 'x+y', ['ADD(x, y)', undefined, 'a + b']],
  ['#define SQ(a) a * a + 1', 'v = SQ(x)', 'x*x', ['SQ(x)', undefined, 'a * a']],
  ['#define T(n) g(tex##n)', 'T(A)', 'texA', ['T(A)', undefined, 'tex##n']],
  ['#define G H\n#define H(x) h(x)', 'v = G(a)', 'h(a)', ['G(a)', 'G(a)', 'G(a)']],
  ['#define C(x) h(x)', 'C(g(\n#if 0\nb\n#else\na + 1\n#endif\n))', 'a+1', ['a + 1', 'a + 1', 'a + 1']],
])('with %j, in %j, %s is shown, editable and spelled as %j', (macros, code, expanded, places) => {
  expect(placesOf(macros, code, expanded).places).toEqual(places);
});

test('the edges of a span are spelled where its first and last tokens are', () => {
  expect(placesOf('#define T(n, i) g(t##n + i)', 'T(A, xy)', 'tA+xy').edges).toEqual(['g(|t#', 'xy|);']);
});

test('a declaration keeps its identity, and its spans follow edits of its file and of its macros', () => {
  const project = projectOf('#include "m.h"\nvoid f() { F; }\nvoid g() {}\n//- m.h\n#define F 2 * h()\n');
  const [before] = project.source(main)!.declaring('f');
  const call = nodesOf(project.source(main)!).find((node) => node.kind === 'call')!;
  project.setFile(main, `int n;\n${project.text(main)!.replace('{}', '{ n++; }')}`);
  project.setFile('/project/m.h', `\n\n${project.text('/project/m.h')}`);
  expect(project.source(main)!.declaring('f')[0]).toBe(before);
  expect(call.span.shown().start).toBe(project.text(main)!.indexOf('F;'));
  expect(call.span.spelled()!.start).toBe(project.text('/project/m.h')!.indexOf('h()'));
});
