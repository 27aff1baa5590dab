import { describe, expect, test } from 'vitest';
import type { Launch } from '../../model/launch';
import {
  bufferOf,
  file,
  floatsOf,
  handle,
  hasGpu,
  kernelOf,
  launchOf,
  newRunner,
  pointer,
  scalar,
  sourceOf,
  textureOf,
} from './launches';
import { onEachExecutor } from './executors';

const copy = 'out[y * 8 + x] = tex2D<float>(t, x, y);';
const endless = 'while (tex2D<float>(t, out[0], y) >= 0) out[0] = 0;';
const failure = (kind: string, message: RegExp) => ({ kind, message: expect.stringMatching(message) });

onEachExecutor(
  (runner, backend) => {
    const request = (statements: string, launch: Launch = launchOf()) => ({
      source: sourceOf(kernelOf(statements)),
      launch,
      backend,
    });
    const run = (statements: string, launch?: Launch) => runner.run(request(statements, launch));
    const expectWorking = async () => expect((await floatsOf(runner, (await run(copy)).id))[9]).toBe(9);

    test("points at the user's line when the kernel does not compile", async () => {
      const { id } = await run(copy);
      await expect(run(`${copy}\n out[0] = missing;`)).rejects.toMatchObject({
        ...failure('compile', /my kernel\.cu:4: .*missing/),
        messages: [{ at: { file, line: 4 } }],
      });
      await expect(run('\nout[0] = tex2D<float3>(t, 0, 0).x;')).rejects.toMatchObject(
        failure('compile', /my kernel\.cu:4: /),
      );
      expect((await floatsOf(runner, id))[9]).toBe(9);
    });

    test('names a function that has no definition', async () => {
      const source = sourceOf(`__device__ float elsewhere(int); ${kernelOf('out[0] = elsewhere(x);')}`);
      await expect(runner.run({ ...request(copy), source })).rejects.toMatchObject(failure('compile', /elsewhere/));
    });

    test('stops an endless kernel, and keeps the pinned run', async () => {
      const pinned = await run(copy);
      runner.pin(pinned.id);
      await expect(run(endless)).rejects.toMatchObject(failure('timeout', /still running after 2 s/));
      await expectWorking();
      expect((await floatsOf(runner, pinned.id))[9]).toBe(9);
      runner.pin(undefined);
    });

    test('survives a fault and a failed assertion', async () => {
      await expect(run('out[(x + 1ll) << 36] = 1;')).rejects.toMatchObject(failure('fault', /outside its buffers/));
      await expect(run('assert(x < 3);')).rejects.toMatchObject(failure('fault', /x < 3/));
      await expectWorking();
    });

    test('keeps its counts when the kernel overruns a buffer, and says so', async () => {
      const { fetches, notes } = await run(
        'for (int i = 0; i < 16; i++) out[(y * 8 + x) * 16 + i] = tex2D<float>(t, 1, 1);',
      );
      expect([fetches, ...notes]).toEqual([1024, expect.stringContaining('960 elements past the end of `out`')]);
    });

    test('leaves room on both sides of a buffer whose size is a guess', async () => {
      const launch = launchOf({ origins: { 'buffers.out.size': { kind: 'default' } } });
      const { notes } = await run('out[-9] = out[1000063] = 1;', launch);
      expect(notes).toEqual([
        expect.stringContaining('before the start'),
        expect.stringMatching(/1,000,000 .* a guess/),
      ]);
    });

    test('explains a surface written in texels', async () => {
      const launch = launchOf({}, [{ kind: 'surface', name: 'image' }, pointer()]);
      await expect(run('surf2Dwrite(1.0f, t, x, y);', launch)).rejects.toMatchObject(
        failure('fault', /x counts bytes/),
      );
    });

    test('survives being killed or cancelled', async () => {
      const killed = runner.run(request(endless), { onProgress: () => process.kill(runner.processId!, 'SIGKILL') });
      await expect(killed).rejects.toMatchObject(failure('killed', /SIGKILL/));
      const controller = new AbortController();
      const cancelled = runner.run(request(endless), {
        signal: controller.signal,
        onProgress: () => controller.abort(),
      });
      await expect(cancelled).rejects.toMatchObject({ kind: 'cancelled' });
      await expectWorking();
    });

    test('survives running out of memory', async () => {
      await expect(run(copy, launchOf({ buffers: [bufferOf(2 ** 24, 2 ** 24)] }))).rejects.toMatchObject({
        kind: 'outOfMemory',
      });
      await expectWorking();
    });

    test.each<[Launch, RegExp]>([
      [
        launchOf({ textures: [textureOf({ format: { type: 'u8', channels: 1 } }, { filter: 'linear' })] }),
        /refuses the texture `image`: .*filter/,
      ],
      [launchOf({ textures: [textureOf({ shape: 'cubemap' })] }), /6 square faces/],
      [
        launchOf({ textures: [textureOf({ data: { kind: 'bytes', bytes: new Uint8Array(3) } })] }),
        /needs 256 bytes, and its data has 3/,
      ],
      [launchOf({ textures: [textureOf({ data: { kind: 'file', path: file } })] }), /Cannot read my kernel\.cu/],
      [launchOf({ block: [64, 64, 1] }), /at most 1024 threads, not 4096/],
      [launchOf({ grid: [0, 1, 1] }), /grid is 0 × 1 × 1/],
      [launchOf({}, [handle()]), /takes 2 arguments/],
      [launchOf({}, [scalar('s32', 1), pointer()]), /takes 8 bytes, and the launch gives 4/],
      [launchOf({}, [handle('other'), pointer()]), /texture `other`/],
    ])('refuses a launch in words (%#)', async (launch, message) => {
      await expect(run(copy, launch)).rejects.toMatchObject(failure('refused', message));
    });
  },
  { timeoutSeconds: 2 },
);

describe('choosing an executor', () => {
  async function runOnce(settings: object, backend: 'auto' | 'cpu' | 'gpu', code = kernelOf(copy)) {
    const runner = newRunner(settings);
    return runner.run({ source: sourceOf(code), launch: launchOf(), backend }).finally(() => runner.dispose());
  }

  test('takes the CPU where there is no such GPU, and says why', async () => {
    const { backend, notes } = await runOnce({ device: 99 }, 'auto');
    expect([backend, ...notes]).toEqual(['cpu', expect.stringMatching(hasGpu ? /no GPU 99/ : /driver/)]);
    await expect(runOnce({ device: 99 }, 'gpu')).rejects.toMatchObject({ kind: 'unavailable' });
  });

  test('says what to install where there is neither', async () => {
    await expect(runOnce({ device: 99, compiler: 'no-such-c++' }, 'auto')).rejects.toMatchObject(
      failure('unavailable', /install g\+\+/),
    );
  });

  test.each([
    [kernelOf('asm volatile("mov.u32 %0, %%laneid;" : "=r"(x));'), /:3: The CPU executor cannot run inline PTX/],
    [kernelOf('out[0] = __dp2a_lo(x, y, 0);'), /:3: The CPU executor cannot run __dp2a_lo/],
    [`#include <cub/cub.cuh>\n${kernelOf('')}`, /:1: The CPU executor cannot run cub\/cub\.cuh/],
  ])('names what the CPU cannot run (%#)', async (code, message) => {
    await expect(runOnce({}, 'cpu', code)).rejects.toMatchObject(failure('unsupported', message));
  });
});
