// The command line must work away from the checkout, with only what its package ships.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import which from 'which';
import { scratchFolder } from '../support/scratch';
import { lacks, projectRoot } from '../tools';

const run = (cwd: string, program: string, ...parameters: string[]) =>
  promisify(execFile)(program, parameters, { cwd });

/** A repository of the sources as they stand. Packing builds, which must not disturb the dist/ that other tests use. */
async function snapshot() {
  const folder = scratchFolder();
  const { stdout } = await run(projectRoot, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of stdout.split('\0').filter((name) => name && existsSync(path.join(projectRoot, name)))) {
    cpSync(path.join(projectRoot, file), path.join(folder, file));
  }
  await run(folder, 'git', 'init');
  await run(folder, 'git', 'add', '.');
  await run(
    folder,
    'git',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.invalid',
    'commit',
    '--no-gpg-sign',
    '-m',
    'Snapshot',
  );
  return folder;
}

async function packed() {
  const folder = await snapshot();
  await run(folder, 'npm', 'ci', '--prefer-offline', '--no-audit');
  const { stdout } = await run(folder, 'npm', 'pack', '--silent');
  return path.join(folder, stdout.trim());
}

const gitUrl = async () => `git+${pathToFileURL(await snapshot()).href}`;

describe.skipIf(lacks('g++', which.sync('g++', { nothrow: true })))('installed from', () => {
  test.each([
    ['npm pack', packed],
    ['a git URL', gitUrl],
  ])('%s, it checks, migrates and samples', { timeout: 600_000 }, async (_, source) => {
    const folder = scratchFolder({ 'package.json': '{}' });
    cpSync(path.join(projectRoot, 'examples'), path.join(folder, 'examples'), { recursive: true });
    await run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', await source());
    const texelscope = (line: string) =>
      run(folder, path.join(folder, 'node_modules/.bin/texelscope'), ...line.split(' '));

    await expect(texelscope('check examples')).rejects.toMatchObject({
      code: 1,
      stdout: expect.stringContaining('[missing-half-texel]'),
    });
    await texelscope('migrate --write examples');
    expect(readFileSync(path.join(folder, 'examples/rotate.cu'), 'utf8')).toContain('cudaTextureObject_t');
    const { stdout } = await texelscope('sample examples/sharpen.cu --backend cpu --format json --html report.html');
    expect(JSON.parse(stdout)).toMatchObject({ backend: 'cpu', kernel: 'sharpen' });
    expect(JSON.parse(stdout).fetches).toBeGreaterThan(0);
    expect(readFileSync(path.join(folder, 'report.html'), 'utf8')).toContain('sharpen');
  });
});
