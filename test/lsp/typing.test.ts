import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot } from '../tools';
import { startSession } from './client';

const example = (name: string) => readFileSync(path.join(projectRoot, 'examples', name), 'utf8');
const requests = ['hover', 'definition', 'references', 'inlayHint', 'codeLens', 'codeAction'];

test.each(['sharpen.cu', 'rotate.cu'])('answers at each keystroke of %s, and ends as a cold run does', async (name) => {
  const text = example(name);
  const session = await startSession({ 'check.cuh': example('check.cuh'), [name]: text });
  await session.open(name);
  await expect.poll(() => session.published(name)?.diagnostics.length).toBeGreaterThan(0);
  const cold = session.published(name)!.diagnostics;

  // The kernel is typed again above the host code, which is at its mercy while a brace or a bracket is open.
  const start = text.indexOf('__global__');
  const kernel = text.slice(start, text.indexOf('int main'));
  await session.type(name, kernel, '');
  for (const [index, key] of [...kernel].entries()) {
    await session.type(name, '', key, start + index);
    await session.at(requests[index % requests.length]!, name, 'tex2D');
  }
  await expect.poll(() => session.published(name)).toMatchObject({ version: kernel.length + 2, diagnostics: cold });
  expect(session.errors).toEqual([]);
});
