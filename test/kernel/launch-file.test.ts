import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { launchFileName, loadLaunch, saveLaunch } from '../../server/kernel/launch-file';
import { scratchFolder } from '../support/scratch';

const versionOne = readFileSync(path.join(import.meta.dirname, 'fixtures/launch-v1.json'), 'utf8');

function workspaceWith(text?: string) {
  const folder = scratchFolder(text === undefined ? {} : { [launchFileName]: text });
  const read = () => readFileSync(path.join(folder, launchFileName), 'utf8');
  return { folder, source: path.join(folder, 'src/blur.cu'), read };
}

it('reads version 1', () => {
  const { folder, source } = workspaceWith(versionOne);
  expect(loadLaunch(source, 'blur', folder)).toEqual({
    instantiation: 'blur<float, 3>',
    overrides: {
      block: [8, 8, 1],
      'arguments.gain': 2,
      'textures.image.sampler.filter': 'point',
      'textures.image.data': { kind: 'file', path: path.join(folder, 'data/photo.png') },
    },
  });
  expect(loadLaunch(source, 'other', folder)).toEqual({ overrides: {} });
});

it('makes a file with relative paths', () => {
  const { folder, source, read } = workspaceWith();
  const saved = { overrides: { 'textures.t.data': { kind: 'file', path: path.join(folder, 'a b.png') } } };
  saveLaunch(source, 'blur', saved, folder);
  expect(read()).not.toContain(folder);
  expect(loadLaunch(source, 'blur', folder)).toEqual(saved);
});

it('keeps other entries, comments, a byte order mark and CRLF', () => {
  const { folder, source, read } = workspaceWith(`\uFEFF${versionOne.replaceAll('\n', '\r\n')}`);
  const before = loadLaunch(source, 'blur', folder);
  for (const sharedBytes of [1, 2]) saveLaunch(source, 'other', { overrides: { sharedBytes } }, folder);
  expect(loadLaunch(source, 'other', folder).overrides).toEqual({ sharedBytes: 2 });
  expect(loadLaunch(source, 'blur', folder)).toEqual(before);
  expect(read()).toMatch(/^\uFEFF[^]*Comments are allowed/);
  expect(read()).not.toMatch(/[^\r]\n/);
});

it.each([
  ['cut short', versionOne.slice(0, 90), 'is not valid JSON'],
  ['of a later version', versionOne.replace('1,', '2,'), 'reads version 1'],
  ['with a misspelt key', versionOne.replace('"kernel"', '"kernal"'), 'launches.0.kernel'],
])('explains a file %s, and does not write over it', (_, text, cause) => {
  const { folder, source, read } = workspaceWith(text);
  expect(() => loadLaunch(source, 'blur', folder)).toThrow(cause);
  expect(() => saveLaunch(source, 'blur', { overrides: {} }, folder)).toThrow(cause);
  expect(read()).toBe(text);
});

it('names a value that a setting cannot have', () => {
  const { folder, source } = workspaceWith(versionOne.replace('[8, 8, 1]', '[8, 0, 1]'));
  expect(() => loadLaunch(source, 'blur', folder)).toThrow(/texelscope.launch.json: "block": .*>=1/);
});
