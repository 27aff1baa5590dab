import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { openProject } from '../../server/project/load';
import { writeEdits } from '../../server/project/write';
import { scratchFolder, type Files } from '../support/scratch';

afterEach(() => vi.restoreAllMocks());

async function opened(files: Files) {
  const folder = scratchFolder(files);
  const { project } = await openProject([folder]);
  const renaming = (name: string, text = 'new') => {
    const file = path.join(folder, name);
    const start = project.text(file)?.indexOf('old');
    return start === undefined ? { file, start: 0, end: 0, text } : { file, start, end: start + 3, text };
  };
  const contents = () =>
    Object.fromEntries(
      fs.readdirSync(folder).map((name) => [name, fs.readFileSync(path.join(folder, name), 'latin1')]),
    );
  return { folder, project, renaming, contents };
}

test('every byte outside an edit is kept, in any encoding', async () => {
  const piece = fc.constantFrom('\r\n', '\n', '\t', 'x', '\xe9', '\xd6\xd0\xb1\\', '\xc3\xa9', '\xf0\x9f\x98\x80');
  const text = fc.array(piece).map((pieces) => pieces.join(''));
  const samples = await fc.sample(fc.tuple(fc.constantFrom('', '\xef\xbb\xbf'), text, text), { seed: 3, numRuns: 40 });
  const files = (word: string) =>
    samples.map(([mark, before, after], index) => [`${index}.cu`, mark + before + word + after] as const);
  const { project, renaming, contents } = await opened(
    Object.fromEntries(files('old').map(([name, each]) => [name, Buffer.from(each, 'latin1')])),
  );
  await writeEdits(
    project,
    files('old').map(([name]) => renaming(name)),
  );
  expect(contents()).toEqual(Object.fromEntries(files('new')));
});

test('modes and symbolic links survive, and new files are created', async () => {
  const { folder, project, renaming, contents } = await opened({ 'real.txt': 'old' });
  fs.chmodSync(path.join(folder, 'real.txt'), 0o775);
  fs.symlinkSync('real.txt', path.join(folder, 'link.cu'));
  project.setFile(path.join(folder, 'link.cu'), 'old');
  await writeEdits(project, [renaming('link.cu'), renaming('made.h')]);
  expect(contents()).toEqual({ 'link.cu': 'new', 'real.txt': 'new', 'made.h': 'new' });
  expect(fs.statSync(path.join(folder, 'real.txt')).mode & 0o777).toBe(0o775);
  expect(project.text(path.join(folder, 'made.h'))).toBe('new');
});

test.each([
  ['has changed since', (file: string) => fs.appendFileSync(file, '!')],
  ['read-only', (file: string) => fs.chmodSync(file, 0o444)],
])('nothing is written where a file %s', async (message, spoil) => {
  const { folder, project, renaming, contents } = await opened({ 'a.cu': 'old', 'b.cu': 'old' });
  spoil(path.join(folder, 'b.cu'));
  const before = contents();
  await expect(writeEdits(project, [renaming('a.cu'), renaming('b.cu')])).rejects.toThrow(message);
  expect(contents()).toEqual(before);
});

test('text that a legacy encoding cannot hold, and edits that overlap, are refused', async () => {
  const { project, renaming } = await opened({ 'a.cu': Buffer.from('\xe9 old', 'latin1') });
  await expect(writeEdits(project, [renaming('a.cu', '→')])).rejects.toThrow('not UTF-8');
  await expect(writeEdits(project, [renaming('a.cu', 'x'), renaming('a.cu', 'y')])).rejects.toThrow('overlap');
});

/** Makes the third rename fail, and with `isFatal` all that follows it, as if the process had been killed. */
function failThirdRename(isFatal: boolean) {
  const { renameSync } = fs;
  let renames = 0;
  const fail = () => {
    throw new Error('disk error');
  };
  vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (++renames !== 3) return renameSync(from, to);
    if (isFatal) vi.spyOn(fs, 'rmSync').mockImplementation(fail);
    fail();
  });
}

test('a failure halfway puts back what was replaced', async () => {
  const { project, renaming, contents } = await opened({ 'a.cu': 'old', 'b.cu': 'old' });
  failThirdRename(false);
  await expect(
    writeEdits(
      project,
      ['made.h', 'a.cu', 'b.cu'].map((name) => renaming(name)),
    ),
  ).rejects.toThrow('disk error');
  expect(contents()).toEqual({ 'a.cu': 'old', 'b.cu': 'old' });
});

test('a write that was killed halfway is reported, and the next one that may write finishes it', async () => {
  const { folder, project, renaming, contents } = await opened({ 'a.cu': 'old', 'b.cu': 'old' });
  failThirdRename(true);
  await expect(
    writeEdits(
      project,
      ['made.h', 'a.cu', 'b.cu'].map((name) => renaming(name)),
    ),
  ).rejects.toThrow('disk error');
  vi.restoreAllMocks();
  expect((await openProject([folder])).skipped).toMatchObject([{ reason: expect.stringContaining('interrupted') }]);
  await openProject([folder], { mayWrite: true });
  expect(contents()).toEqual({ 'a.cu': 'new', 'b.cu': 'new', 'made.h': 'new' });
});
