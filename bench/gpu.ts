// The runner's speed and memory, through its client.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Launch, LaunchTexture } from '../model/launch';
import type { Sampler } from '../model/sampler';
import type { Backend, RunSummary } from '../model/trace';
import type { Runner } from '../native/runner-client';
import { bufferOf, hasGpu, kernelOf, launchOf, newRunner, sourceOf, textureOf } from '../test/runner/launches';
import peerSource from './gpu-peer.cu?raw';
import { advantage, medianMilliseconds, report, verdict } from './report';
import { megabytesOf } from './usage';

const megabyte = 2 ** 20;
const output = { kind: 'buffer', name: 'out', level: 0, z: 0 } as const;

function square(side: number, sampler: Partial<Sampler> = {}, texture: Partial<LaunchTexture> = {}): Launch {
  const image = textureOf(
    { size: [side, side, 1], data: { kind: 'pattern', pattern: 'checker' }, ...texture },
    { filter: 'linear', ...sampler },
  );
  return launchOf({
    grid: [side / 16, side / 16, 1],
    block: [16, 16, 1],
    buffers: [bufferOf(side, side)],
    textures: [image],
    // A size that is a guess costs a little more.
    origins: { 'buffers.out.size': { kind: 'default' } },
  });
}

const shear = (side: number, gain = 1): string =>
  `out[y * ${side} + x] = ${gain} * tex2D<float>(t, x * 0.9f + y * 0.1f, y + 0.5f);`;
const blur = (side: number): string =>
  `for (int i = 0; i < 25; i++) out[y * ${side} + x] += tex2D<float>(t, x + i % 5 - 2, y + i / 5 - 2);`;
const march = `float sum = 0;
  for (float z = 0.5f; z < 512; z++) sum += tex3D<float>(t, x * 0.4f + z * 0.2f, y * 0.5f, z);
  out[y * 1024 + x] = sum;`;

/** A run, and its whole output back in the client. */
async function frame(runner: Runner, backend: Backend, statements: string, launch: Launch): Promise<RunSummary> {
  const summary = await runner.run({ source: sourceOf(kernelOf(statements)), launch, backend });
  const [width, height] = launch.buffers[0]!.size;
  await runner.ask(summary.id, 'tile', [{ ...output, x: 0, y: 0, width, height, step: Math.ceil(width / 1024) }]);
  return summary;
}

const settingOf = (turn: number): Partial<Sampler> => ({ filter: turn % 2 ? 'linear' : 'point' });

const hostMegabytes = (runner: Runner): number => megabytesOf(runner.processId, 'VmRSS');

function gpuMegabytes(): number {
  return parseFloat(
    execFileSync('nvidia-smi', ['--query-gpu=memory.used', '--format=csv,noheader,nounits'], { encoding: 'utf8' }),
  );
}

function withNvcc(scratch: string): Promise<number> {
  writeFileSync(path.join(scratch, 'peer.cu'), peerSource);
  return medianMilliseconds(3, () => {
    execFileSync('nvcc', ['-arch=native', 'peer.cu', '-o', 'peer'], { cwd: scratch });
    execFileSync(path.join(scratch, 'peer'));
  });
}

async function liveOnGpu(runner: Runner, scratch: string): Promise<void> {
  report('GPU', (await frame(runner, 'gpu', shear(1024), square(1024))).device);
  // A gain that was never compiled before, so that no cache of NVRTC's can answer.
  const edit = await medianMilliseconds(15, () => frame(runner, 'gpu', shear(1024, Math.random()), square(1024)));
  const peer = await withNvcc(scratch);
  report(
    'GPU, 1024²: kernel edit to frame',
    `${edit.toFixed(1)} ms`,
    `nvcc ${peer.toFixed(0)} ms`,
    `${verdict('80 ms', edit <= 80)}; ${advantage(edit, peer, 15)}`,
  );
  const setting = await medianMilliseconds(101, (turn) =>
    frame(runner, 'gpu', shear(1024), square(1024, settingOf(turn))),
  );
  report('GPU, 1024²: changed setting to frame', `${setting.toFixed(1)} ms`, '', verdict('10 ms', setting <= 10));
}

async function rerunsOn(backend: Backend, runner: Runner): Promise<void> {
  const rerun = (turn: number): unknown =>
    frame(runner, backend, shear(32), square(32, settingOf(turn), { size: [32 + (turn % 7), 32, 1] }));
  const held = (): string => `${hostMegabytes(runner).toFixed(0)}${backend === 'gpu' ? ` + ${gpuMegabytes()}` : ''} MB`;
  // JavaScript's heap takes this long to reach its working size.
  await medianMilliseconds(2000, rerun);
  const before = held();
  await medianMilliseconds(1000, rerun);
  report(`${backend.toUpperCase()}: memory before and after 1,000 reruns`, `${before}, then ${held()}`);
}

async function atScale(
  runner: Runner,
  what: string,
  statements: string,
  launch: Launch,
  dataBytes: number,
  idle: number,
): Promise<void> {
  await frame(runner, 'gpu', statements, launch);
  const { id, fetches, milliseconds } = await frame(runner, 'gpu', statements, launch);
  const thread = { block: [9, 9, 0], thread: [3, 3, 0] } as const;
  const detail = await medianMilliseconds(1, () => runner.ask(id, 'fetches', [{ thread }, 0, 1000]));
  const memory = `host ${hostMegabytes(runner).toFixed(0)} MB, GPU ${gpuMegabytes() - idle} MB with its context, of which data ${dataBytes / megabyte} MB`;
  report(
    `GPU, ${what}: ${fetches} fetches`,
    `${milliseconds.execute.toFixed(0)} ms; one thread ${detail.toFixed(0)} ms; ${memory}`,
  );
}

async function liveOnCpu(runner: Runner): Promise<void> {
  report('CPU', (await frame(runner, 'cpu', shear(256), square(256))).device);
  const edit = await medianMilliseconds(5, (turn) => frame(runner, 'cpu', shear(256, turn + 2), square(256)));
  report('CPU, 256²: kernel edit to frame', `${edit.toFixed(0)} ms`);
  for (const [what, statements] of [
    ['1 fetch', shear(256)],
    ['25 fetches', blur(256)],
  ] as const) {
    const setting = await medianMilliseconds(3, () => frame(runner, 'cpu', statements, square(256)));
    report(
      `CPU, 256², ${what} a thread: rerun to frame`,
      `${setting.toFixed(0)} ms`,
      '',
      verdict('1 s', setting < 1000),
    );
  }
}

async function withRunner(measure: (runner: Runner) => Promise<void>): Promise<void> {
  const runner = newRunner();
  await measure(runner).finally(() => runner.dispose());
}

export async function benchGpu(scratch: string): Promise<void> {
  if (!hasGpu) return report('GPU', 'none, so its rows are left out');
  const idle = gpuMegabytes();
  const volume = square(
    1024,
    { read: 'normalized' },
    { shape: '3D', size: [512, 512, 512], format: { type: 'u8', channels: 1 } },
  );
  await withRunner((runner) => liveOnGpu(runner, scratch));
  await withRunner((runner) => rerunsOn('gpu', runner));
  await withRunner((runner) => atScale(runner, '4096² blur', blur(4096), square(4096), 2 * 4 * 4096 ** 2, idle));
  await withRunner((runner) => atScale(runner, 'march through 512³', march, volume, 512 ** 3 + 4 * 1024 ** 2, idle));
}

export async function benchCpu(): Promise<void> {
  await withRunner(liveOnCpu);
  await withRunner((runner) => rerunsOn('cpu', runner));
}
