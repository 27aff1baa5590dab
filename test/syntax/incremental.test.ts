import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Project } from '../../server/project/project';
import type { Reading } from '../../server/syntax/reading';
import { filesOf, projectOf } from '../support/project';
import { main, nodesOf } from './print';

const fixture = `#include "common.h"
#define SCALE 2
namespace blur {
texture<float, 2> image;
#include "kernel.cuh"
struct Filter {
  Filter(int n) : size(n) {}
  __device__ float operator()(int x) const { return FETCH(image, x) * SCALE; }
  int size;
};
}
void run(dim3 grid) {
#ifdef FAST
  CHECK(bind(blur::image, "fast"));
#endif
  blur::kernel<<<grid, 64>>>(SCALE); // go
}
//- common.h
#pragma once
#define FAST
#define CHECK(call) do { if (call) fail(#call); } while (0)
#define FETCH(t, x) tex##2D(t, x, 0.5f)
//- kernel.cuh
__global__ void kernel(int n) { for (int i = 0; i < n; i++) out[i] = FETCH(image, i + SCALE); }
`;

function everythingOf(project: Project) {
  return project.paths().map((file) => ({
    includers: project.includers(file),
    mentions: ['tex2D', 'fail', 'image'].map((id) => project.pathsMentioning(new Set([id])).includes(file)),
    readings: project
      .readings(file)
      .map((source) =>
        nodesOf(source).map(({ kind, span }) => JSON.stringify([kind, span.text(), span.shown(), span.spelled()])),
      ),
  }));
}

function coldCopy(project: Project) {
  const cold = new Project();
  for (const file of project.paths()) cold.setFile(file, project.text(file)!);
  return cold;
}

test('after any edits, a project reads as a fresh one does', async () => {
  const edit = fc.record({
    file: fc.constantFrom(...filesOf(fixture).keys()),
    place: fc.nat(1000),
    removed: fc.constantFrom(0, 0, 1, 12, Infinity),
    text: fc.constantFrom(
      '',
      ' ',
      '\n',
      'x',
      '{',
      '}',
      '(',
      ';',
      '"',
      '/*',
      'int n;',
      'namespace n {',
      'SCALE',
      'FETCH(a, b)',
      ...['#undef FAST', '#define SCALE 3', '#if 0', '#endif', '#include "kernel.cuh"'].map((line) => `\n${line}\n`),
    ),
    isRead: fc.boolean(),
  });
  const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 6 }), (edits) => {
    const project = projectOf(fixture);
    everythingOf(project);
    for (const { file, place, removed, text, isRead } of edits) {
      const before = project.text(file) ?? filesOf(fixture).get(file)!;
      const at = Math.floor((before.length * place) / 1000);
      if (removed === Infinity) project.deleteFile(file);
      else project.setFile(file, before.slice(0, at) + text + before.slice(at + removed));
      if (isRead) everythingOf(project);
    }
    expect(everythingOf(project)).toEqual(everythingOf(coldCopy(project)));
  });
  await fc.assert(property, { seed: 11, numRuns: 150 });
});

test('after any edits among macro calls, a file expands as a fresh one does', async () => {
  const macros = '#define A 1\n#define F(x) [x];\n#define G F\n#define H F(\n';
  const piece = fc.constantFrom(...'A A F(A) F(b) G F H b ( ) ; , / * // " R'.split(' '), ' ', ' ', '\n', '\n#if 1\n');
  const code = (minLength: number, maxLength: number) =>
    fc.array(piece, { minLength, maxLength, size: 'max' }).map((pieces) => pieces.join(''));
  const edits = fc.array(fc.tuple(fc.nat(1000), fc.nat(3), code(0, 2)), { minLength: 4 });
  const expansionOf = (project: Project) => {
    const { text, pieces, offsets } = (project.source(main) as Reading).map.expanded;
    return { text, offsets, sources: pieces.map(({ source }) => source) };
  };
  const property = fc.property(code(10, 60), edits, (first, changes) => {
    const project = new Project();
    let text = first;
    for (const [place, removed, added] of changes) {
      const at = Math.floor((text.length * place) / 1000);
      text = text.slice(0, at) + added + text.slice(at + removed);
      project.setFile(main, macros + text);
      expect(expansionOf(project)).toEqual(expansionOf(coldCopy(project)));
    }
  });
  await fc.assert(property, { seed: 12, numRuns: 200 });
});

test('a file typed a key at a time always has its spans inside it, and ends as a fresh one', () => {
  const project = projectOf(fixture);
  const text = project.text(main)!;
  for (let typed = 0; typed <= text.length; typed++) {
    project.setFile(main, text.slice(0, typed));
    const places = nodesOf(project.source(main)!).map(({ span }) => span.shown());
    expect(places.filter(({ start, end }) => !(start >= 0 && start <= end && end <= typed))).toEqual([]);
  }
  expect(everythingOf(project)).toEqual(everythingOf(projectOf(fixture)));
});
