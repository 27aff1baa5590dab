// Captures made on an H100, replayed on the CPU.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { texelscope } from '../support/command-line';
import { scratchFolder } from '../support/scratch';
import { projectRoot } from '../tools';
import { copySource } from './simulation';

const copyCapture = readFileSync(path.join(import.meta.dirname, 'fixtures/copy-v1.texelcapture'));
const besideCapture = (files = {}) => scratchFolder({ 'run.texelcapture': copyCapture, ...files });

function verdictOf(folder: string, capture = 'run.texelcapture') {
  const { stdout, stderr } = texelscope(folder, 'sample', capture, '--backend=cpu', '--format=json');
  return stdout ? JSON.parse(stdout).replay : stderr;
}

it.each([
  ['the example', 'examples', 'sharpen.texelcapture'],
  ['every kind of resource', 'test/capture/programs', '../fixtures/kinds-v1.texelcapture'],
  ['a CuPy script', 'test/capture/programs', '../fixtures/rotate-v1.texelcapture'],
  ['a template in the plain strings of a script', 'test/capture/programs', '../fixtures/pitched-v1.texelcapture'],
])('replays %s bit for bit', (_, folder, capture) => {
  expect(verdictOf(path.join(projectRoot, folder), capture)).toMatchObject({ equal: true });
});

it('tells when the current source computes something else', () => {
  const folder = besideCapture({ 'copy.cu': copySource.replace('= tex', '= 0.5f + tex') });
  expect(verdictOf(folder)).toMatchObject({
    equal: false,
    differences: [{ name: 'out', differing: 32, largest: 0.5 }],
  });
});

it('takes the overload that was captured', () => {
  const folder = besideCapture({ 'copy.cu': copySource.replaceAll('float', 'short') + copySource });
  expect(verdictOf(folder)).toMatchObject({ equal: true });
});

it('shows the state of the textures where there is no source', () => {
  const { stdout, stderr } = texelscope(besideCapture(), 'sample', 'run.texelcapture');
  expect(stdout).toMatch(/texture 1\n +resource +linear memory\n +size +32\n/);
  expect(stderr).toContain('The source of copy was not found');
});
