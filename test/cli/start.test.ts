// `npm start`, after its build.
import { execFile } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch';
import { projectRoot } from '../tools';

async function start(folder: string, env: Record<string, string>) {
  cpSync(path.join(projectRoot, 'examples'), path.join(folder, 'examples'), { recursive: true });
  symlinkSync(path.join(projectRoot, 'dist'), path.join(folder, 'dist'));
  const script = path.join(projectRoot, 'scripts/start.mts');
  const options = { cwd: folder, env: { ...process.env, ...env } };
  return (await promisify(execFile)(process.execPath, [script], options)).stdout;
}

test.runIf(process.platform === 'linux')('with no display, checks and samples the examples', async () => {
  const folder = scratchFolder();
  expect(await start(folder, { DISPLAY: '', WAYLAND_DISPLAY: '' })).toContain('missing-half-texel');
  expect(readFileSync(path.join(folder, 'out/sharpen.html'), 'utf8')).toContain('<title>sharpen');
});

test('with an editor, opens the examples in it with the extension loaded', async () => {
  const folder = scratchFolder({ 'bin/code': '#!/bin/sh\nprintf "%s\\n" "$@"\n' });
  chmodSync(path.join(folder, 'bin/code'), 0o755);
  const printed = await start(folder, { DISPLAY: ':0', PATH: path.join(folder, 'bin') });
  expect(printed.trimEnd().split('\n')).toEqual([
    `--extensionDevelopmentPath=${folder}`,
    path.join(folder, 'examples'),
    path.join(folder, 'examples/sharpen.cu'),
  ]);
});
