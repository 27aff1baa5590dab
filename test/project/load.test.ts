import { rmSync, symlinkSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openProject, type OpenOptions } from '../../server/project/load';
import { scratchFolder } from '../support/scratch';

async function open(folder: string, given = ['.'], options: OpenOptions = {}) {
  const opened = await openProject(
    given.map((name) => path.join(folder, name)),
    options,
  );
  const short = (file: string) => path.relative(folder, file).replaceAll(path.sep, '/');
  return {
    ...opened,
    loaded: opened.project.paths().map(short),
    targets: opened.targets.map(short),
    reasons: Object.fromEntries(opened.skipped.map(({ file, reason }) => [short(file), reason])),
  };
}

test('files that are not source text are named, with the cause', async () => {
  const folder = scratchFolder({
    'good.cu': 'int a;',
    'wide.cu': Buffer.from('\ufeffint a;', 'utf16le'),
    'bare.cu': Buffer.from('int a;', 'utf16le').swap16(),
    'object.cu': Buffer.from('\x7fELF\x02\x01\x01\0\0\0'),
    'huge.h': '',
  });
  truncateSync(path.join(folder, 'huge.h'), 65 * 2 ** 20);
  expect(await open(folder)).toMatchObject({
    targets: ['good.cu'],
    reasons: {
      'wide.cu': expect.stringContaining('UTF-16'),
      'bare.cu': expect.stringContaining('UTF-16'),
      'object.cu': expect.stringContaining('binary'),
      'huge.h': expect.stringContaining('64 MB'),
    },
  });
});

test('symbolic links neither loop, repeat a file nor lead outside', async () => {
  const folder = scratchFolder({ 'src/a.cu': '#include "alias.h"', 'src/real.h': '', 'other/b.cu': '' });
  const links = { again: '.', 'alias.h': 'real.h', 'loop.cu': 'loop.cu', 'b.cu': '../other/b.cu' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, path.join(folder, 'src', name));
  const { targets, reasons, project } = await open(folder, ['src']);
  expect(targets).toEqual(['src/a.cu', 'src/real.h']);
  expect(reasons).toEqual({
    'src/loop.cu': expect.stringContaining('loops'),
    'src/b.cu': expect.stringContaining('outside'),
  });
  expect(project.includers(path.join(folder, 'src/real.h'))).toEqual([path.join(folder, 'src/a.cu')]);
});

test('an included link that leads outside is read, but is no target', async () => {
  const folder = scratchFolder({ 'src/a.cu': '#include "b.h"', 'other/b.h': '' });
  symlinkSync('../other/b.h', path.join(folder, 'src/b.h'));
  expect(await open(folder, ['src'])).toMatchObject({ targets: ['src/a.cu'], loaded: ['src/a.cu', 'src/b.h'] });
});

test('a lone file brings its neighbours and its headers, and the rest of the repository on request', async () => {
  const folder = scratchFolder({
    '.git/HEAD': '',
    'app/a.cu': '#include "../table.def"\n#include <lib/b.h>',
    'app/host.cpp': '',
    'table.def': '',
    'include/lib/b.h': '',
    'tool/c.cu': '',
  });
  const loaded = ['app/a.cu', 'app/host.cpp', 'include/lib/b.h', 'table.def'];
  expect(await open(folder, ['app/a.cu'])).toMatchObject({ targets: ['app/a.cu'], loaded });
  expect((await open(folder, ['app/a.cu'], { wholeRepository: true })).loaded).toEqual([...loaded, 'tool/c.cu']);
});

test('a version 1 project file applies to the folders below it', async () => {
  const folder = scratchFolder({
    'texelscope.json': `\ufeff{ "version": 1, // a comment
      "rules": { "texture-leak": "off" }, "exclude": ["src/vendor/", "**/*.gen.cu"],
      "includePaths": ["src/vendor"], "defines": ["N=1"], "compileCommands": "out/commands.json" }`,
    'out/commands.json': JSON.stringify([{ directory: '..', file: 'src/a.cu', arguments: ['nvcc', '-DM'] }]),
    'src/a.cu': '#include <used.h>',
    'src/x.gen.cu': '',
    'src/vendor/used.h': '',
    'src/vendor/unused.h': '',
  });
  const { project, targets, loaded, accepts } = await open(folder, ['src']);
  expect({ targets, loaded }).toEqual({ targets: ['src/a.cu'], loaded: ['src/a.cu', 'src/vendor/used.h'] });
  expect(project.rules).toEqual({ 'texture-leak': 'off' });
  expect(project.flagsOf(path.join(folder, 'src/a.cu')).defines).toEqual(['M', 'N=1']);
  expect(['new.cu', 'new.gen.cu', '.cache/b.cu'].map((name) => accepts(path.join(folder, 'src', name)))).toEqual([
    true,
    false,
    false,
  ]);
});

test('compile commands are found in a build folder, and lead to headers outside the project', async () => {
  const folder = scratchFolder({
    'app/build/Release/compile_commands.json': JSON.stringify([
      { directory: '../..', file: 'a.cu', command: 'nvcc -I../one -isystem=../two -include ../first.h -c a.cu' },
    ]),
    'app/a.cu': '#include <one.h>',
    'one/one.h': '#include <two.h>',
    'two/two.h': '',
    'first.h': '',
  });
  expect((await open(folder, ['app/a.cu'])).loaded).toEqual(['app/a.cu', 'first.h', 'one/one.h', 'two/two.h']);
});

test.each([
  [{ 'compile_commands.json': '[{ "directory": ".", "file": "a", "command": "cc \\"" }]' }, /json has a command/],
  [{ 'texelscope.json': '{\n  "exclude": [}' }, /texelscope.json:2:15 is not valid JSON/],
  [{ 'texelscope.json': '{ "rules": { "a": "loud" } }' }, /rules.a: .*"loud"/],
  [{ 'texelscope.json': '{ "excludes": [] }' }, /there is no setting "excludes"/],
  [{ 'texelscope.json': '{ "version": 2 }' }, /newer Texelscope/],
  [{ 'build/compile_commands.json': '[{ "file": 1 }]' }, /compile_commands.json: 0/],
])('%j is refused', async (files, message) => {
  await expect(open(scratchFolder(files))).rejects.toThrow(message);
});

test('opening again follows the disk, but for the files that an editor holds', async () => {
  const folder = scratchFolder({ 'a.cu': 'int a;', 'b.cu': '' });
  const [a, b] = [path.join(folder, 'a.cu'), path.join(folder, 'b.cu')];
  const { project } = await open(folder);
  project.setFile(a, 'int unsaved;');
  rmSync(b);
  expect((await open(folder, ['.'], { project, isOpen: (file) => file === a })).loaded).toEqual(['a.cu']);
  expect(project.text(a)).toBe('int unsaved;');
});

test('a large project that is kept compressed reads the same', async () => {
  const kernel = '// Größe 尺寸\r\n#define READ(t) tex1D<float>(t, 0)\n__global__ void k() { READ(image); }\n';
  const folder = scratchFolder({ 'a.h': '// padding\n'.repeat(300_000), 'b.cu': kernel });
  const file = path.join(folder, 'b.cu');
  const { project } = await openProject([folder], { savesMemory: true });
  expect(project.sizeOf(file)).toBe(kernel.length);
  expect(project.pathsMentioning(new Set(['tex1D']))).toEqual([file]);
  expect(project.source(file)!.declaring('k')).toHaveLength(1);
  expect(project.text(file)).toBe(kernel);
});
