import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { texelscope } from '../support/command-line';
import { scratchFolder } from '../support/scratch';
import { projectRoot } from '../tools';
import { kernelOf, launchOf, newRunner, sourceOf } from './launches';

const requestOf = (statements: string) =>
  ({ source: sourceOf(kernelOf(statements)), launch: launchOf(), backend: 'cpu' }) as const;

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test('a runner in an endless kernel does not outlive a client that is killed', async () => {
  const request = { kind: 'run', run: 1, keep: [], request: requestOf('for (;;) out[0] = tex2D<float>(t, x, y);') };
  const script = `const runner = require('child_process').fork(process.argv[1], ['{}'], { serialization: 'advanced', execArgv: [] });
    runner.send(JSON.parse(process.argv[2]));
    runner.once('message', () => console.log(runner.pid));`;
  const env = { ...process.env, TMPDIR: scratchFolder() };
  const client = spawn(
    process.execPath,
    ['-e', script, path.join(projectRoot, 'dist/runner.js'), JSON.stringify(request)],
    { env },
  );
  const [printed] = await once(client.stdout, 'data');
  expect(isRunning(parseInt(printed))).toBe(true);
  client.kill('SIGKILL');
  // The runner shares the client's output, which therefore ends only with both.
  await once(client.stdout, 'end');
});

test('a runner leaves no file behind, even after a fault', async () => {
  const folder = scratchFolder();
  vi.stubEnv('TMPDIR', folder);
  const runner = newRunner();
  await runner.run(requestOf('out[0] = 1;')).finally(() => vi.unstubAllEnvs());
  expect(readdirSync(folder)).toHaveLength(1);
  await expect(runner.run(requestOf('out[1ll << 40] = 1;'))).rejects.toMatchObject({ kind: 'fault' });
  expect(readdirSync(folder)).toEqual([]);
});

test('a run that is cancelled while it compiles keeps the process', async () => {
  const runner = newRunner();
  await runner.run(requestOf('out[0] = 1;'));
  const before = runner.processId;
  await runner.run(requestOf('out[0] = 2;'), { signal: AbortSignal.timeout(20) });
  await expect(runner.run(requestOf(''), { signal: AbortSignal.abort() })).rejects.toMatchObject({ kind: 'cancelled' });
  expect(runner.processId).toBe(before);
  runner.dispose();
});

test('one long block that keeps fetching reports progress, which holds off the time limit', async () => {
  const runner = newRunner();
  onTestFinished(() => runner.dispose());
  const source = sourceOf(kernelOf('for (int i = 0; i < 10000; i++) out[0] += tex2D<float>(t, i, x);'));
  const launch = launchOf({ grid: [1, 1, 1], block: [256, 1, 1] });
  const onProgress = vi.fn();
  await runner.run({ source, launch, backend: 'cpu' }, { onProgress });
  expect(onProgress.mock.calls.length).toBeGreaterThan(1);
});

test('new settings apply to the next run', async () => {
  const runner = newRunner({ compiler: 'no-such-c++' });
  onTestFinished(() => runner.dispose());
  const request = requestOf('out[0] = tex2D<float>(t, x, y);');
  await expect(runner.run(request)).rejects.toMatchObject({ kind: 'unavailable' });
  runner.configure({});
  expect((await runner.run(request)).fetches).toBe(64);
});

test('doctor names the compiler, and says where kernels can run', () => {
  const { status, stdout } = texelscope(projectRoot, 'doctor');
  expect(status).toBe(0);
  expect(stdout).toMatch(/^C\+\+ compiler +\S.*\(.+\)$/m);
  expect(stdout).toContain('Kernels can run on the CPU.');
  expect(stdout).toMatch(/Kernels can run on the GPU\.|Kernels cannot run on the GPU\. .*nstall/);
});

test('a compiler that hangs is ended with a cancelled run, and the next run works', async () => {
  const folder = scratchFolder();
  const [compiler, hanging] = [path.join(folder, 'c++'), path.join(folder, 'hanging')];
  const script = `#!/bin/sh\ngrep -qs hang kernel.cpp && echo $$ > '${hanging}' && exec sleep 600\nexec c++ "$@"\n`;
  writeFileSync(compiler, script, { mode: 0o755 });
  vi.stubEnv('XDG_CACHE_HOME', folder);
  const runner = newRunner({ compiler });
  onTestFinished(() => (runner.dispose(), void vi.unstubAllEnvs()));
  const controller = new AbortController();
  const run = runner.run(requestOf('int hang;'), { signal: controller.signal });
  await expect.poll(() => readFileSync(hanging, 'utf8'), { timeout: 100_000 }).toMatch(/\d/);
  controller.abort();
  await expect(run).rejects.toMatchObject({ kind: 'cancelled' });
  await expect.poll(() => isRunning(parseInt(readFileSync(hanging, 'utf8')))).toBe(false);
  expect((await runner.run(requestOf('out[0] = tex2D<float>(t, x, y);'))).fetches).toBe(64);
});
