import { execFileSync } from 'node:child_process';
import path from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { migrate } from '../../server/migrate';
import { Project } from '../../server/project/project';
import { textureReferenceFindings } from '../../server/rules/texture-reference';
import { hasGpu } from '../runner/launches';
import { texelscope } from '../support/command-line';
import { scratchFolder } from '../support/scratch';
import { apply, syntaxErrorsIn } from './migrating';
import { expectedOf, programs, sourcesOf } from './programs';

const everything = { kind: 'project' };

function projectWith(program, restyle = (text) => text) {
  const project = new Project();
  for (const [name, text] of Object.entries(sourcesOf(program))) project.setFile(`/project/${name}`, restyle(text));
  return project;
}

const findingsIn = (project) => project.paths().flatMap((file) => textureReferenceFindings(project, file));

test.each(programs)('%s is ported whole, once', (program) => {
  const project = projectWith(program);
  const files = project.paths();
  const errors = syntaxErrorsIn(project, files);
  const { edits, notes } = migrate(project, everything);
  apply(project, edits);
  expect(notes.filter(({ kind }) => kind !== 'global')).toEqual([]);
  expect(findingsIn(project)).toEqual([]);
  expect(syntaxErrorsIn(project, files)).toBeLessThanOrEqual(errors);
  expect(migrate(project, everything).edits).toEqual([]);
});

describe('whatever the layout', () => {
  const settings = { seed: 4, numRuns: 40 };
  const anyProgram = fc.constantFrom(...programs);
  const tokensOf = (project) =>
    project.paths().map((file) =>
      project
        .source(file)
        .tokens()
        .map(({ text }) => text),
    );
  const commentsOf = (project, file) =>
    project
      .source(file)
      .comments()
      .map(({ text }) => text);
  const filler = fc.constantFrom(' ', '\t', ' /* é, texture<int> t; ) */ ', '  ');

  test('the port has the same tokens, and keeps every comment and the line ends', async () => {
    const layouts = fc.record({ lineEnd: fc.constantFrom('\n', '\r\n'), fillers: fc.array(filler, { minLength: 1 }) });
    await fc.assert(
      fc.property(anyProgram, layouts, (program, { lineEnd, fillers }) => {
        let turn = 0;
        const spaced = (line) =>
          /["#]|\/\//.test(line) ? line : line.replaceAll(', ', () => `,${fillers[turn++ % fillers.length]}`);
        const [plain, styled] = [
          projectWith(program),
          projectWith(program, (text) => text.split('\n').map(spaced).join(lineEnd)),
        ];
        const comments = new Map(styled.paths().map((file) => [file, commentsOf(styled, file)]));
        for (const project of [plain, styled]) apply(project, migrate(project, everything).edits);
        expect(tokensOf(styled)).toEqual(tokensOf(plain));
        for (const [file, before] of comments) expect(commentsOf(styled, file)).toEqual(before);
        for (const file of styled.paths())
          expect(new Set(styled.text(file).match(/\r?\n/g))).toEqual(new Set([lineEnd]));
      }),
      settings,
    );
  });

  test('quick-fixes in any order add no syntax error, and end with no reference', async () => {
    await fc.assert(
      fc.property(anyProgram, fc.array(fc.nat(), { minLength: 1 }), (program, choices) => {
        const project = projectWith(program);
        const files = project.paths();
        const errors = syntaxErrorsIn(project, files);
        for (let findings = findingsIn(project); findings.length > 0; findings = findingsIn(project)) {
          const edits = findings[choices[findings.length % choices.length] % findings.length].fixes[0].edits();
          expect(edits).not.toEqual([]);
          apply(project, edits);
          expect(syntaxErrorsIn(project, files)).toBeLessThanOrEqual(errors);
        }
      }),
      { ...settings, numRuns: 25 },
    );
  });

  test('half-typed code gives edits that apply, or none', async () => {
    await fc.assert(
      fc.property(anyProgram, fc.nat(), fc.nat(60), (program, position, length) => {
        const cut = (text) => text.slice(0, position % text.length) + text.slice((position % text.length) + length);
        const project = projectWith(program, cut);
        expect(() => apply(project, migrate(project, everything).edits)).not.toThrow();
      }),
      { ...settings, numRuns: 150 },
    );
  });
});

describe.skipIf(!hasGpu)('on the GPU', () => {
  test.each(programs)('%s prints what it printed with references', { timeout: 120_000 }, (program) => {
    const sources = sourcesOf(program);
    const cwd = scratchFolder(sources);
    expect(texelscope(cwd, 'migrate', '--write').status).toBe(0);
    const units = Object.keys(sources).filter((name) => /\.(cu|cpp)$/.test(name));
    // The Thrust of CUDA 13 needs C++17.
    const standard = Object.values(sources).some((text) => text.includes('<thrust/')) ? 'c++17' : 'c++11';
    execFileSync('nvcc', [`-std=${standard}`, '-w', '-arch=native', '-o', 'program', ...units], { cwd });
    expect(execFileSync(path.join(cwd, 'program'), { encoding: 'utf8' })).toBe(expectedOf(program));
  });
});
