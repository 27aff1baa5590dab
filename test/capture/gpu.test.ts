// Real programs on a real GPU.
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { hasGpu } from '../runner/launches';
import { texelscope } from '../support/command-line';
import { scratchFolder } from '../support/scratch';
import { projectRoot } from '../tools';

const programs = path.join(projectRoot, 'test/capture/programs');
const hasCupy = hasGpu && spawnSync('python3', ['-c', 'import cupy']).status === 0;

function build(name: string) {
  const folder = scratchFolder();
  execFileSync('nvcc', ['-g', '-arch=native', path.join(programs, name), '-lcuda', '-o', 'app'], { cwd: folder });
  return folder;
}

function replay(folder: string, source: string, backend = 'gpu') {
  const options = [`--source=${path.join(programs, source)}`, `--backend=${backend}`];
  const { stdout, stderr } = texelscope(folder, 'sample', 'run.texelcapture', ...options);
  return stdout + stderr;
}

const capture = (folder: string, kernel: string, ...rest: string[]) =>
  texelscope(folder, 'capture', `--kernel=${kernel}`, '--output=run.texelcapture', ...rest);
const equal = 'equals the captured output';

describe.skipIf(!hasGpu)('capturing on the GPU', () => {
  it('replays every kind of resource, wherever its handle lies', () => {
    const folder = build('kinds.cu');
    const { stdout, status } = capture(folder, 'mix', '--launch=2', '--', './app');
    expect([stdout, status]).toEqual([execFileSync('./app', { cwd: folder, encoding: 'utf8' }), 0]);
    expect(replay(folder, 'kinds.cu')).toContain(equal);
    expect(replay(folder, 'kinds.cu', 'cpu')).toContain(equal);
  });

  it('follows memory from pools, the host and mappings made by hand', () => {
    const folder = build('allocators.cu');
    capture(folder, 'gather', '--', './app');
    expect(replay(folder, 'allocators.cu')).toContain(equal);
  });

  it.skipIf(!hasCupy)('replays a kernel of a CuPy script', () => {
    const folder = scratchFolder();
    capture(folder, 'turn', '--', 'python3', path.join(programs, 'rotate.py'));
    expect(replay(folder, 'rotate.py')).toContain(equal);
  });

  it('waits for other streams, and leaves no file where it cannot capture', () => {
    const folder = build('situations.cu');
    for (const [situation, cause] of [
      ['graph', 'CUDA graph'],
      ['crash', 'SIGSEGV'],
      ['fault', 'ILLEGAL_ADDRESS'],
    ]) {
      expect(capture(folder, 'copy', '--', './app', situation).stderr).toContain(cause);
    }
    expect(readdirSync(folder)).toEqual(['app']);
    expect(capture(folder, 'copy', '--launch=2', '--', './app', 'streams').stdout).toEqual('sum 160.000\n');
    expect(replay(folder, 'situations.cu')).toContain(equal);
  });

  it('finds faults at their lines', () => {
    const folder = build('situations.cu');
    const lines = readFileSync(path.join(programs, 'situations.cu'), 'utf8').split('\n');
    const at = (text: string) => `situations.cu:${lines.findLastIndex((line) => line.includes(text)) + 1}`;
    const check = (situation: string) => texelscope(folder, 'capture', '--check', '--', './app', situation).stderr;
    expect(check('sound')).toEqual('');
    expect(check('destroyed')).toContain(
      `${at('copy<<<')}: error: \`copy\` is given a texture object that was destroyed`,
    );
    expect(check('freed')).toContain(`${at('cudaFree')}: freed here`);
    expect(check('misaligned')).toContain(
      `${at('&refused')}: error: cudaCreateTextureObject failed: the pointer is 12 bytes past`,
    );
    expect(check('leak')).toContain('never destroyed');
  });
});
