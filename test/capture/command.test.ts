import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { openCapture, readStretch } from '../../native/capture/reader';
import { texelscope } from '../support/command-line';
import { scratchFolder } from '../support/scratch';
import {
  address,
  copyDevice,
  copyLaunch,
  copyStep,
  floats,
  launchOf,
  linearResource,
  linearTexture,
  pretendToolkit,
  refusedTexture,
  simulatedProgram,
  words,
} from './simulation';

afterEach(() => vi.unstubAllEnvs());

function capture(options: string[], script: object, files = {}) {
  for (const [name, value] of Object.entries(pretendToolkit(scratchFolder()))) vi.stubEnv(name, value);
  const folder = scratchFolder({ 'script.json': JSON.stringify({ ...copyDevice, ...script }), ...files });
  const result = texelscope(folder, 'capture', ...options, '--', process.execPath, simulatedProgram, 'script.json');
  const written = readdirSync(folder).filter((name) => name !== 'script.json');
  return { ...result, folder, written, open: () => openCapture(path.join(folder, written[0])) };
}

describe.runIf(process.platform === 'linux')('texelscope capture', () => {
  it('records memory before and after the launch, and leaves the output and the status to the program', async () => {
    const run = capture(['--kernel=copy'], { steps: [copyStep, { print: 'done', status: 7 }] });
    expect([run.status, run.stdout, run.written]).toEqual([7, 'done\n', ['copy.texelcapture']]);
    const recorded = await run.open();
    const [texels, out] = recorded.buffers;
    expect(texels.after).toBeUndefined();
    expect((await readStretch(recorded, out.before)).toString('hex')).toBe(floats(0, 0, 0, 0));
    expect((await readStretch(recorded, out.after)).toString('hex')).toBe(floats(1, 2, 3, 4));
    expect(recorded.objects).toMatchObject([{ handle: 1, description: { resource: 'linear', size: [4, 1, 1] } }]);
  });

  it('counts the launches of every instantiation', async () => {
    const steps = ['void ns::blur<1>()', 'unblur()', 'void ns::blur<2>()'].map((name) => ({ launch: launchOf(name) }));
    expect(await capture(['--kernel=blur', '--launch=2'], { steps }).open()).toMatchObject({
      kernel: 'void ns::blur<2>()',
    });
  });

  it('follows pointers and handles through memory, round a cycle, but not through numbers', async () => {
    const memory = {
      [address(0)]: floats(1, 2),
      [address(1)]: words(address(2) + 8),
      [address(2)]: words(address(1), 2),
      [address(3)]: words(3),
    };
    const objects = [1, 2, 3].map((handle) => linearTexture(handle, address(0), 2 ** 32));
    const launch = launchOf('walk(Node*, int const*, unsigned long)', words(address(1)), words(address(3)), words(1));
    const recorded = await capture(['--kernel=walk'], { memory, objects, steps: [{ launch }] }).open();
    expect(recorded.objects).toMatchObject([{ handle: 2, description: { size: [2, 1, 1] } }]);
    expect(recorded.buffers.map(({ pointers }) => pointers)).toEqual([
      [{ offset: 0, buffer: 2, at: 8 }],
      [],
      [{ offset: 0, buffer: 0, at: 0 }],
      [],
    ]);
  });

  it.each([
    [
      'a kernel that never ran',
      ['--kernel=cpy'],
      { steps: [copyStep] },
      'cpy never ran. These kernels used textures: copy.',
    ],
    ['too few launches', ['--kernel=copy', '--launch=3'], { steps: [copyStep, copyStep] }, 'copy ran only 2 times'],
    ['a graph', ['--kernel=copy'], { steps: [{ ending: { graphLaunches: 1 } }] }, 'never ran outside a CUDA graph'],
    [
      'a fault',
      ['--kernel=copy'],
      { steps: [{ ...copyStep, fault: 'ILLEGAL_ADDRESS' }] },
      'the kernel failed (ILLEGAL_ADDRESS)',
    ],
    ['a crash', ['--kernel=copy'], { steps: [{ ...copyStep, crash: true }] }, 'The program was ended by SIGKILL'],
    [
      'too much memory',
      ['--kernel=copy', '--limit=1'],
      { memory: { [address(1)]: '00'.repeat(2 ** 20 + 1) }, steps: [copyStep] },
      'at least 2 MB of memory, which is over the limit of 1 MB',
    ],
  ])('explains %s, and keeps the earlier file', (_, options, script, message) => {
    const run = capture([...options, '-o', 'earlier'], script, { earlier: 'precious' });
    expect(run.stderr).toContain(message);
    expect([run.status, run.written]).toEqual([2, ['earlier']]);
    expect(readFileSync(path.join(run.folder, 'earlier'), 'utf8')).toBe('precious');
  });

  it.each([
    [['--kernel=copy', '--launch=0'], '--launch takes a whole number'],
    [['--launch=2'], 'name it with --kernel'],
    [['--kernel=copy', '-o', 'absent/a'], 'not a folder that you can write to'],
  ])('refuses %j before it runs the program', (options, message) => {
    expect(capture(options, { steps: [{ print: 'ran' }] })).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });

  it('lists the kernels when none is named', () => {
    const { stderr, status } = capture([], { steps: [copyStep, copyStep] });
    expect(stderr).toContain('  copy: 2 launches; the first with grid 1, block 4\n    4 · f32 · point\n');
    expect(status).toBe(0);
  });

  it('reports each fault once with --check', () => {
    const refused = { event: 'refused', details: refusedTexture(linearResource(address(0) + 12, 16)) };
    const suspect = (launch) => ({ event: 'suspect', details: { launch, at: [] } });
    const steps = [
      refused,
      refused,
      suspect(copyLaunch),
      suspect(launchOf('counted(unsigned long)', words(1))),
      suspect(launchOf('boxed(Box)', words(1, 2))),
      {
        ending: {
          leaks: [
            { surface: false, count: 2, at: [] },
            { surface: false, count: 1, at: [] },
          ],
        },
      },
    ];
    const objects = [linearTexture(1, address(0), 16, 'destroyed'), linearTexture(2, address(0), 16)];
    const { stderr, status } = capture(['--check'], { objects, steps });
    expect(stderr.split('\n').slice(1, -1)).toEqual([
      'texelscope: error: cudaCreateTextureObject failed: the pointer is 12 bytes past a 512-byte boundary. [resource-alignment]',
      'texelscope: error: `copy` is given a texture object that was destroyed, in argument 1. [use-after-destroy]',
      'texelscope: warning: 3 texture objects were never destroyed. [texture-leak]',
    ]);
    expect(status).toBe(1);
  });
});
