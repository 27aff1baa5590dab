// Whatever else is in the workspace, the server goes on answering about the rest of it.
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { blurProject, kernelFile } from '../support/programs';
import { startSession } from './client';

const levels = (line: (level: number) => string) => Array.from({ length: 40 }, (_, i) => line(i + 1)).join('\n');
const kernel = (body: string) => `\n__global__ void odd(float *out, cudaTextureObject_t t) { *out = ${body}; }\n`;

async function expectAnswers(session: Awaited<ReturnType<typeof startSession>>) {
  await session.open('blur.cu');
  await session.expectRules('blur.cu', ['missing-half-texel']);
  expect((await session.at('hover', 'blur.cu', 'tex2D')).contents.value).toContain('linear');
  expect(session.errors).toEqual([]);
}

test.each(
  Object.entries({
    '50,000 parentheses': () => kernel(`tex1D<float>(t, ${'('.repeat(50_000)}0${')'.repeat(50_000)})`),
    '16 MB of table': () => `float table[] = {${'0.125f,\n'.repeat(2 ** 21)}};${kernel('tex1D<float>(t, 0)')}`,
    'macros that double': () =>
      `#define M0 tex1D<float>(t, 0)\n${levels((i) => `#define M${i} (M${i - 1} + M${i - 1})`)}${kernel('M40')}`,
    'calls that double': () =>
      '__device__ float f0(cudaTextureObject_t t, float x) { return tex1D<float>(t, x); }\n' +
      levels(
        (i) =>
          `__device__ float f${i}(cudaTextureObject_t t, float x) { return f${i - 1}(t, x) + f${i - 1}(t, 2 * x + 1); }`,
      ) +
      kernel('f40(t, 0)'),
    'an include cycle': () => `#include "odd.cu"\n#include "odd.cu"${kernel('tex1D<float>(t, 0)')}`,
  }),
)('answers about an open file with %s, and then about others', async (_, text) => {
  const session = await startSession({ ...blurProject, 'odd.cu': text() });
  await session.open('odd.cu');
  await expect.poll(() => session.published('odd.cu')?.version).toBe(1);
  const range = { start: { line: 0, character: 0 }, end: { line: 100, character: 0 } };
  for (const method of ['codeLens', 'inlayHint', 'codeAction']) {
    expect(await session.at(method, 'odd.cu', '', { range })).toBeInstanceOf(Array);
  }
  await expectAnswers(session);
});

test('passes over binary files, UTF-16 and loops of links', async () => {
  const session = await startSession({
    ...blurProject,
    'binary.cu': Uint8Array.from({ length: 4096 }, (_, i) => i),
    'wide.cu': Buffer.from(`\uFEFF${kernelFile}`, 'utf16le'),
  });
  symlinkSync('.', path.join(session.folder, 'again'));
  symlinkSync('self.cu', path.join(session.folder, 'self.cu'));
  await session.movedOnDisk('again', 'self.cu');
  await expectAnswers(session);
  await expect.poll(() => session.warnings.join('\n')).toMatch(/binary\.cu was not read[^]*wide\.cu was not read/);
});
