import { once } from 'node:events';
import { existsSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import {
  blurProject,
  hostFile,
  kernelFile,
  legacyProject,
  pointFilteringHostFile,
  uninitializedProgram,
} from '../support/programs';
import { writeFiles } from '../support/scratch';
import { startSession } from './client';

const halfTexel = ['missing-half-texel'];
const inFolder = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

test('pushes a finding with its version, its proof in another file and a page that exists', async () => {
  const session = await startSession(blurProject);
  await session.open('blur.cu');
  await expect.poll(() => session.published('blur.cu')?.version).toBe(1);
  const [diagnostic] = session.published('blur.cu')!.diagnostics;
  expect(diagnostic).toMatchObject({ code: 'missing-half-texel', severity: 2, range: { start: { line: 6 } } });
  expect(diagnostic!.relatedInformation!.map(({ location }) => location.uri)).toContain(session.uri('main.cu'));
  expect(existsSync(fileURLToPath(diagnostic!.codeDescription!.href))).toBe(true);
});

test('answers each edit with its version, even if nothing else changed', async () => {
  const session = await startSession(blurProject);
  await session.open('main.cu');
  for (let typed = 0; typed < 20; typed++) await session.type('main.cu', 'int main', ' int main');
  await expect.poll(() => session.published('main.cu')).toMatchObject({ version: 21, diagnostics: [] });
});

test('tags references as deprecated', async () => {
  const session = await startSession(legacyProject);
  await expect.poll(() => session.published('table.cuh')?.diagnostics[0]?.tags).toEqual([2]);
});

test('an unsaved edit changes the findings of a closed file, until it is discarded', async () => {
  const session = await startSession(blurProject);
  await session.expectRules('blur.cu', halfTexel);
  await session.open('main.cu');
  await session.type('main.cu', 'cudaFilterModeLinear', 'cudaFilterModePoint');
  await session.expectRules('blur.cu', []);
  await session.close('main.cu');
  await session.expectRules('blur.cu', halfTexel);
});

test('follows changes on disk, but an open file keeps the text of the editor', async () => {
  const session = await startSession(blurProject);
  await session.open('blur.cu');
  await session.expectRules('blur.cu', halfTexel);
  writeFiles(session.folder, { 'main.cu': pointFilteringHostFile });
  await session.changedOnDisk('main.cu');
  await session.expectRules('blur.cu', []);

  writeFiles(session.folder, { 'main.cu': hostFile });
  rmSync(path.join(session.folder, 'blur.cu'));
  await session.changedOnDisk('main.cu', 'blur.cu');
  await session.expectRules('blur.cu', halfTexel);
  await session.close('blur.cu');
  await session.expectRules('blur.cu', []);
});

test('follows a renamed file and a renamed folder', async () => {
  const session = await startSession(inFolder('old', blurProject));
  async function rename(from: string, to: string) {
    renameSync(path.join(session.folder, from), path.join(session.folder, to));
    await session.movedOnDisk(from, to);
  }
  await session.expectRules('old/blur.cu', halfTexel);
  await rename('old/blur.cu', 'old/smooth.cu');
  await session.expectRules('old/smooth.cu', halfTexel);
  await session.expectRules('old/blur.cu', []);
  await rename('old', 'new');
  await session.expectRules('new/smooth.cu', halfTexel);
  await session.expectRules('old/smooth.cu', []);
});

test('applies a changed project file, and names a fault in it', async () => {
  const session = await startSession(blurProject);
  await session.expectRules('blur.cu', halfTexel);
  writeFiles(session.folder, { 'texelscope.json': '{ "rules": { "missing-half-texel": "off" } }' });
  await session.changedOnDisk('texelscope.json');
  await session.expectRules('blur.cu', []);
  writeFiles(session.folder, { 'texelscope.json': '{ "rules": 3 }' });
  await session.changedOnDisk('texelscope.json');
  await expect.poll(() => session.messages.join()).toContain('texelscope.json');
});

test('is silent on an excluded file, even an open one', async () => {
  const session = await startSession({ ...blurProject, 'texelscope.json': '{ "exclude": ["blur.cu"] }' });
  await session.open('blur.cu');
  await expect.poll(() => session.published('blur.cu')).toMatchObject({ version: 1, diagnostics: [] });
});

test('keeps the folders of a workspace apart, as they come and go', async () => {
  const files = {
    ...inFolder('a', blurProject),
    ...inFolder('b', { ...blurProject, 'main.cu': pointFilteringHostFile }),
    ...inFolder('c', blurProject),
  };
  const session = await startSession(files, {
    folders: ['a', 'b'],
    capabilities: { workspace: { workspaceFolders: true } },
  });
  await session.open('b/blur.cu');
  await session.expectRules('a/blur.cu', halfTexel);
  await session.expectRules('b/blur.cu', []);
  const folder = (name: string) => [{ name, uri: session.uri(name) }];
  await session.notify('workspace/didChangeWorkspaceFolders', { event: { added: folder('c'), removed: folder('a') } });
  await session.expectRules('c/blur.cu', halfTexel);
  await session.expectRules('a/blur.cu', []);
});

test('with no folder open, a file still sees its neighbours', async () => {
  const session = await startSession(blurProject, { folders: [] });
  await session.open('blur.cu');
  await session.expectRules('blur.cu', halfTexel);
});

test.each([[['.']], [[]]])('checks an untitled document, with the folders %j', async (folders) => {
  const session = await startSession({}, { folders });
  await session.open('untitled:Untitled-1', uninitializedProgram);
  await session.expectRules('untitled:Untitled-1', ['uninitialized-descriptor']);
  await session.close('untitled:Untitled-1');
  await session.expectRules('untitled:Untitled-1', []);
});

test('in a large project, reports the closed files that share a texture with an open one', async () => {
  const { 'main.cu': host, ...kernels } = blurProject;
  const filler = { 'vendor/table.h': '// filler\n'.repeat(250_000), 'far/one.cu': uninitializedProgram };
  const session = await startSession({ ...inFolder('kernels', kernels), 'host/main.cu': host, ...filler });
  await session.open('host/main.cu');
  await session.expectRules('kernels/blur.cu', halfTexel);
  expect(session.published('far/one.cu')).toBeUndefined();
  await session.configure({ diagnostics: { scope: 'workspace' } });
  await session.expectRules('far/one.cu', ['uninitialized-descriptor']);
});

test('in a project of many files, answers from the neighbours first and from the whole later', async () => {
  const { 'main.cu': host, ...kernels } = blurProject;
  const near = JSON.parse(JSON.stringify(blurProject).replace(/blur/g, 'soften'));
  const filler = Array.from({ length: 1500 }, (_, index) => [`filler/${index}.h`, `int n${index};`]);
  const files = { ...inFolder('kernels', kernels), 'host/main.cu': host, ...inFolder('near', near) };
  const session = await startSession({ ...files, ...Object.fromEntries(filler) });
  await session.open('near/soften.cu');
  expect((await session.at('hover', 'near/soften.cu', 'tex2D')).contents.value).toContain('linear');
  await session.open('kernels/blur.cu');
  await session.open('near/main.cu');
  await session.type('near/main.cu', 'ModeLinear', 'ModePoint');
  await session.expectRules('kernels/blur.cu', halfTexel);
  await session.expectRules('near/soften.cu', []);
});

test('can be limited to open files', async () => {
  const session = await startSession(blurProject);
  await session.expectRules('blur.cu', halfTexel);
  await session.configure({ diagnostics: { scope: 'openFiles' } });
  await session.expectRules('blur.cu', []);
});

test('still answers after source that is past every limit', async () => {
  const session = await startSession(blurProject);
  await session.open('blur.cu');
  const deep = `${'('.repeat(50_000)}x${')'.repeat(50_000)}, y)`;
  await session.type('blur.cu', 'x, y)', deep);
  await expect.poll(() => session.published('blur.cu')?.version).toBe(2);
  await session.type('blur.cu', kernelFile.replace('x, y)', deep), kernelFile);
  await expect.poll(() => session.published('blur.cu')?.version).toBe(3);
  await session.expectRules('blur.cu', halfTexel);
});

test('ends when its editor goes away', async () => {
  const { server } = await startSession({});
  server.stdin.end();
  expect(await once(server, 'exit')).toEqual([1, null]);
});
