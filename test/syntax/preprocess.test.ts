import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { SourceFile } from '../../server/syntax/ir';
import { lex } from '../../server/syntax/lexer';
import type { Reading } from '../../server/syntax/reading';
import { projectOf } from '../support/project';
import { main, sourceOf } from './print';

const tokensOf = (text: string) =>
  lex(text)
    .map((token) => token.text)
    .join(' ');
const expanded = (source: SourceFile) => tokensOf((source as Reading).map.expanded.text);

describe('macros', () => {
  test.each([
    ['#define A A + B\n#define B A\nA', 'A + A'],
    ['#define F(x) [x]\nF F(1) F\n(2)', 'F [ 1 ] [ 2 ]'],
    ['#define S(x) #x\nS( a  +"\\n")', '"a +\\"\\\\n\\""'],
    ['#define C(a, b) a##b\n#define X(a, b) C(a, b)\n#define N 2\nC(t, N) X(t, N) C(, u)', 'tN t2 u'],
    ['#define P(f, ...) p(f, ##__VA_ARGS__)\nP(a) P(a, b, c)', 'p ( a ) p ( a , b , c )'],
    ['#define P(rest...) p(0 __VA_OPT__(,) rest)\nP() P(1)', 'p ( 0 ) p ( 0 , 1 )'],
    ['#define A 1\nA\n#undef A\nA', '1 A'],
    ['#define A 1 \\\r\n + /* x\r\n */ 2 // y\r\nA', '1 + 2'],
    ['#define A 1\n#pragma push_macro("A")\n#undef A\nA\n#pragma pop_macro("A")\nA', 'A 1'],
    ['#pragma push_macro("A")\n#define A 1\nA\n#pragma pop_macro("A")\nA\n#pragma pop_macro("A")\nA', '1 A A'],
    ['#define M -\n-M-', '- - -'],
    ['#define F(a, b) a\nF(1) F(2', 'F ( 1 ) F ( 2'],
    ['/*\n#define A 1\n*/ A "A"', 'A "A"'],
    ['#define __device__\n__device__ int a;', '__device__ int a ;'],
    ['// \xb1\\\nint a;', 'int a ;'],
  ])('%j', (text, result) => {
    expect(expanded(sourceOf(text))).toBe(result);
  });
});

describe('conditions', () => {
  test.each([
    ['#if 0\na\n#if 1\nb\n#endif\n#elif defined X\nc\n#else\nd\n#endif', 'd'],
    ["#if 0\nit's off\n#endif\na", 'a'],
    ['#if __CUDA_ARCH__ >= 350 && CUDART_VERSION >= 12000\na\n#else\nb\n#endif', 'a'],
    ['#ifdef __CUDA_ARCH__\na\n#endif\n#if !defined(__CUDA_ARCH__)\nb\n#endif', 'a b'],
    ['#if __has_feature(x) || 1 / 0\na\n#endif\n#endif\nb\n#if 1\nc', 'b c'],
  ])('%j', (text, result) => {
    expect(expanded(sourceOf(text))).toBe(result);
  });
});

describe('readings', () => {
  const readingsOf = (fixture: string) => projectOf(fixture).readings(main).map(expanded);

  test('take every arm, and answer the same question the same way', () => {
    const fixture = '#ifdef A\na\n#if B\nb\n#endif\n#elif C > 1\nc\n#else\nd\n#endif\n#if !defined(A)\ne\n#endif';
    expect(readingsOf(fixture)).toEqual(['d e', 'a', 'c e', 'a b']);
  });

  test("take a header's arms that define a macro in use, and no others", () => {
    const header = '#if TEX\n#define G t\n#else\n#define G p\n#endif\n#define F G\n#if OTHER\n#define H\n#endif';
    expect(readingsOf(`#include "m.h"\nF\n//- m.h\n${header}`)).toEqual(['p', 't']);
  });

  test('take a file as each of its includers sets it up', () => {
    const including = (name: string) => `#undef T\n#define T ${name}\n#include "main.cu"\n`;
    expect(readingsOf(`T\n//- a.cu\n${including('a')}${including('b')}//- c.cu\n${including('c')}`)).toEqual([
      'a',
      'b',
      'c',
    ]);
  });

  test('share the declarations that read the same', () => {
    const [first, second] = projectOf('int a;\n#if A\nint b;\n#else\nint b;\n#endif').readings(main);
    expect(first!.declaring('a')[0]).toBe(second!.declaring('a')[0]);
    expect(first!.declaring('b')[0]).not.toBe(second!.declaring('b')[0]);
  });

  test('list directives, arms and comments whatever is active', () => {
    const source = sourceOf(
      '#ifndef G\n#define G\n#if A // x\n#include <b.h>\n#else\n#define F(y) y + 1\n#endif\n#endif',
    );
    expect(source.arms().map(({ isActive, isIncludeGuard }) => [isActive, isIncludeGuard])).toEqual([
      [true, true],
      [false, false],
      [true, false],
    ]);
    expect(source.arms()[2]!.conditions).toEqual([
      { directive: 'if', text: 'A' },
      { directive: 'else', text: '' },
    ]);
    expect(source.includeDirectives()).toMatchObject([{ header: 'b.h', isAngled: true, resolved: undefined }]);
    expect(source.macros()[1]!.body.map(({ at }) => source.text.slice(at.start, at.end))).toEqual(['y', '+', '1']);
    expect(source.comments().map(({ text }) => text)).toEqual(['// x']);
  });
});

describe('beside the system preprocessor', () => {
  /** Compilers differ in the spaces that `#x` keeps around an empty argument. */
  const tight = (tokens: string) =>
    lex(tokens)
      .map(({ text }) => text.replaceAll(' ', ''))
      .join(' ');

  /** Runs all the programs in one call, and compares them one by one. */
  function compare(programs: string[]) {
    const reset = ['A', 'B', 'F', 'G', 'V'].map((name) => `#undef ${name}\n`).join('');
    const input = programs.map((program) => `${reset}${program}\n@\n`).join('');
    const theirs = execFileSync('g++', ['-E', '-P', '-w', '-xc++', '-'], {
      input,
      encoding: 'utf8',
      maxBuffer: Infinity,
    }).split('@');
    for (const [index, program] of programs.entries()) {
      expect(tight(expanded(sourceOf(program))), program).toBe(tight(tokensOf(theirs[index]!)));
    }
  }

  function code(...leaves: string[]) {
    const { sequence } = fc.letrec<{ sequence: string; item: string }>((tie) => ({
      sequence: fc.array(tie('item'), { maxLength: 3 }).map((items) => items.join(' ')),
      item: fc.oneof(
        { maxDepth: 1 },
        fc.constantFrom('A', 'B', 'q', '1', '+', ...leaves),
        tie('sequence').map((inner) => `F(${inner})`),
        fc
          .tuple(fc.constantFrom('G', 'V'), tie('sequence'), tie('sequence'))
          .map(([name, a, b]) => `${name}(${a}, ${b})`),
        tie('sequence').map((inner) => `(${inner})`),
      ),
    }));
    return sequence;
  }

  test('macros expand alike', async () => {
    const program = fc
      .tuple(
        code('F'),
        code('F'),
        code('x', 'x', 'F'),
        code('x', 'y', '#x', 'A##B', 'q##1'),
        code('x', '__VA_ARGS__'),
        code('F'),
      )
      .map(
        ([a, b, f, g, v, use]) =>
          `#define A ${a}\n#define B ${b}\n#define F(x) ${f}\n#define G(x, y) ${g}\n#define V(x, ...) ${v}\n${use}`,
      );
    compare(await fc.sample(program, { seed: 7, numRuns: 600 }));
  });

  test('conditions evaluate alike', async () => {
    const operator = fc.constantFrom(...'+ - * & | ^ && || < <= > >= == !='.split(' '));
    const { condition } = fc.letrec<{ condition: string }>((tie) => ({
      condition: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom('0', '1', '0x1F', '010', 'A', 'B', 'defined A', 'defined(B)', 'F(2)', "'a'", 'true'),
        fc.tuple(tie('condition'), operator, tie('condition')).map((parts) => parts.join(' ')),
        fc.tuple(fc.constantFrom('!', '-', '~', ''), tie('condition')).map(([sign, inner]) => `${sign}(${inner})`),
        fc.tuple(tie('condition'), tie('condition'), tie('condition')).map(([a, b, c]) => `${a} ? ${b} : ${c}`),
      ),
    }));
    const conditions = await fc.sample(condition, { seed: 7, numRuns: 400 });
    compare(conditions.map((each) => `#define A 2 + 1\n#define F(x) x * 3\n#if ${each}\nyes\n#else\nno\n#endif`));
  });
});
