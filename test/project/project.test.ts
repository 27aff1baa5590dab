import { describe, expect, test } from 'vitest';
import { flagsByFile } from '../../server/project/flags';
import { Lines } from '../../server/syntax/lines';
import { projectOf } from '../support/project';

const inProject = (...names: string[]) => names.map((name) => `/project/${name}`);

describe('includes', () => {
  test('each program finds its own header, and none guesses between those of others', () => {
    const programs = ['a', 'b', 'c'].map((name) => `//- ${name}/src/main.cu\n#include "common.h"\n`).join('');
    const project = projectOf(`${programs}//- a/include/common.h\n//- b/common.h\n//- d/common.h\n`);
    const included = ['a', 'b', 'c'].map((name) => project.includes(`/project/${name}/src/main.cu`));
    expect(included).toEqual([inProject('a/include/common.h'), inProject('b/common.h'), []]);
    expect(project.includers('/project/b/common.h')).toEqual(inProject('b/src/main.cu'));
  });

  test('Windows spellings are found, and system headers are not mistaken', () => {
    const project = projectOf('#include "..\\Lib\\Util.h"\n#include <math.h>\n//- x/lib/util.h\n//- x/math.h\n');
    expect(project.includes('/project/main.cu')).toEqual(inProject('x/lib/util.h'));
  });

  test('compile commands choose the header and define macros', () => {
    const command = 'nvcc -I ../far -DNAME=picked "-DGONE" -UGONE --options-file more.rsp -c ../main.cu';
    const commands = flagsByFile([{ directory: 'build', file: '../main.cu', command }], '/project', () => '-DMORE');
    const project = projectOf('#include <h.h>\nT NAME;\n//- near/h.h\n//- far/h.h\n#define T int\n', { commands });
    expect(project.flagsOf('/project/far/h.h')).toEqual({
      includePaths: inProject('far'),
      defines: ['NAME=picked', 'MORE'],
    });
    expect(project.source('/project/main.cu')!.declaring('picked')[0]!.span.text()).toBe('int picked;');
    expect(project.mayMention('/project/main.cu', 'picked')).toBe(true);
  });

  test('a shared header is read with the flags of each program', () => {
    const entry = (name: string) => ({
      directory: name,
      file: 'main.cu',
      command: `nvcc -I../shared,../configs/${name} main.cu`,
    });
    const commands = flagsByFile([entry('a'), entry('b')], '/project', () => '');
    const program = (name: string) =>
      `//- ${name}/main.cu\n#include <shared.h>\nint NAME;\n//- configs/${name}/config.h\n#define NAME in_${name}\n`;
    const project = projectOf(`${program('a')}${program('b')}//- shared/shared.h\n#include <config.h>\n`, { commands });
    const declared = (name: string) => project.source(`/project/${name}/main.cu`)!.declarations()[0]!.name.id;
    expect([declared('a'), declared('b')]).toEqual(['in_a', 'in_b']);
    expect(project.includes('/project/shared/shared.h')).toEqual(inProject('configs/a/config.h'));
  });

  test('without compile commands, a shared header finds what lies beside its includer', () => {
    const program = (name: string) =>
      `//- ${name}/main.cu\n#include "shared.h"\nint NAME;\n//- ${name}/config.h\n#define NAME in_${name}\n`;
    const project = projectOf(`${program('a')}${program('b')}//- shared/shared.h\n#include "config.h"\n`);
    expect(project.source('/project/b/main.cu')!.declaring('in_b')).toHaveLength(1);
  });

  test('a forced include comes before the first line', () => {
    const entry = { directory: '.', file: 'main.cu', command: 'nvcc -include first.h -include-pch x main.cu' };
    const commands = flagsByFile([entry], '/project', () => '');
    const project = projectOf('int NAME;\n//- first.h\n#define NAME forced\nint other;', { commands });
    expect(project.source('/project/main.cu')!.declaring('forced')).toHaveLength(1);
    expect(project.includers('/project/first.h')).toEqual(inProject('main.cu'));
    expect(project.source('/project/first.h')!.declaring('other')).toHaveLength(1);
  });

  test('a switch that only the build defines is on wherever it guards texture code', () => {
    const guarded = (name: string, code: string) =>
      `#if defined(${name})\nint ${name.toLowerCase()}() { ${code}; }\n#endif\n`;
    const other = ['WITH_CUDA', 'OFF', '_WIN32', 'LOGGING'].map((name) => guarded(name, '')).join('');
    const project = projectOf(
      `// #define OFF\n${['WITH_CUDA', 'OFF', '_WIN32'].map((name) => guarded(name, 'tex1D(t, 0)')).join('')}//- b.cu\n${other}`,
    );
    const declared = () =>
      project
        .source('/project/b.cu')!
        .declarations()
        .map(({ name }) => name.id);
    expect(declared()).toEqual(['with_cuda']);
    project.setFile('/project/main.cu', '');
    expect(declared()).toEqual([]);
  });

  test('an included file has the macros of its includer, and follows their changes', () => {
    const project = projectOf('#define NAME first\n#include "part.cu"\n#undef NAME\n//- part.cu\nint NAME;');
    const declared = () => project.source('/project/part.cu')!.declarations()[0]!.name.id;
    expect(declared()).toBe('first');
    project.setFile('/project/main.cu', '#define NAME second\n#include "part.cu"');
    expect(declared()).toBe('second');
    project.deleteFile('/project/main.cu');
    expect(declared()).toBe('NAME');
  });
});

describe('the index of mentions', () => {
  const macros = `//- m.h
#define INNER(i) tex1D(t, \\
  i) + deep
#define OUTER INNER(0)
#define IMAGE(n) image##n
#define CAT(a, b) a ## b
#define BY_TYPE(T) GET_##T
#define GET_float floats
`;
  const files = {
    outer: 'OUTER',
    image: 'IMAGE(Left)',
    cat: 'CAT(CAT(te, x), 3D)',
    type: 'BY_TYPE(float)',
    none: 'int Left;',
  };
  const fixture =
    macros +
    Object.entries(files)
      .map(([name, code]) => `//- ${name}.cu\n${code}\n`)
      .join('');

  test.each([
    ['deep', ['outer.cu']],
    ['imageLeft', ['image.cu']],
    ['imageRight', []],
    ['tex3D', ['cat.cu']],
    ['floats', ['type.cu']],
  ])('finds %s in %j', (id, names) => {
    const found = projectOf(fixture).pathsMentioning(new Set([id]));
    expect(found.filter((file) => file.endsWith('.cu'))).toEqual(inProject(...names));
  });

  test('follows edits of code and of macros', () => {
    const project = projectOf(fixture);
    const mentioning = () => project.pathsMentioning(new Set(['added']));
    expect(mentioning()).toEqual([]);
    project.setFile('/project/none.cu', 'added');
    expect(mentioning()).toEqual(inProject('none.cu'));
    project.setFile('/project/m.h', '#define OUTER added');
    expect(mentioning()).toEqual(inProject('m.h', 'none.cu', 'outer.cu'));
    project.deleteFile('/project/m.h');
    expect(mentioning()).toEqual(inProject('none.cu'));
  });

  test.each([
    ['// word\n/* word */', false],
    ['"/*" word "*/"', true],
    ["1'000 /* ' */ word", true],
    ['R"(" /*)" word', true],
    ['"word"', true],
  ])('in %j, a word is found: %s', (text, isFound) => {
    expect(projectOf(text).mayMention('/project/main.cu', 'word')).toBe(isFound);
  });

  test('a pasted piece counts only where the file can reach it, if through another paste', () => {
    const header = '#define CAT(a, b) a##b\n#define X(a, b) CAT(a, b)\n#define STEM_2 image\n';
    const project = projectOf(`X(X(STEM_, 2), Left)\n//- other.cu\nCAT(a, Left)\n//- m.h\n${header}`);
    expect(project.pathsMentioning(new Set(['imageLeft']))).toEqual(inProject('main.cu'));
  });
});

test('lines end as they do in editors', () => {
  const lines = new Lines('a\r\nb\rc\nde');
  expect([0, 3, 5, 8].map((offset) => Object.values(lines.at(offset)).join(':'))).toEqual(['1:1', '2:1', '3:1', '4:2']);
  expect(lines.offsetOf({ line: 4, column: 2 })).toBe(8);
});
