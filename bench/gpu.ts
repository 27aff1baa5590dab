// The runner's speed and memory, through its client. Rows that need a GPU are left out where there is none.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Launch, LaunchTexture } from '../model/launch';
import type { Sampler } from '../model/sampler';
import type { Backend, RunSummary } from '../model/trace';
import type { Runner } from '../native/runner-client';
import { scratchFolder } from '../native/scratch';
import { bufferOf, hasGpu, kernelOf, launchOf, newRunner, sourceOf, textureOf } from '../test/runner/launches';
import peerSource from './gpu-peer.cu?raw';

const megabyte = 2 ** 20;
const output = { kind: 'buffer', name: 'out', level: 0, z: 0 } as const;

function report(what: string, figure: string): void {
  console.log(`${what.padEnd(64)}${figure}`);
}

async function medianMilliseconds(turns: number, work: (turn: number) => unknown): Promise<number> {
  const times: number[] = [];
  for (let turn = 0; turn < turns; turn++) {
    const start = performance.now();
    await work(turn);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[turns >> 1]!;
}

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

function numberFrom(program: string, ...parameters: string[]): number {
  return parseFloat(execFileSync(program, parameters, { encoding: 'utf8' }));
}

const hostMegabytes = (runner: Runner): number => numberFrom('ps', '-o', 'rss=', '-p', `${runner.processId}`) / 1024;
const gpuMegabytes = (): number => numberFrom('nvidia-smi', '--query-gpu=memory.used', '--format=csv,noheader,nounits');

async function withNvcc(): Promise<number> {
  const folder = scratchFolder();
  writeFileSync(path.join(folder.path, 'peer.cu'), peerSource);
  return medianMilliseconds(3, () => {
    execFileSync('nvcc', ['-arch=native', 'peer.cu', '-o', 'peer'], { cwd: folder.path });
    execFileSync(path.join(folder.path, 'peer'));
  }).finally(() => folder.free());
}

async function liveOnGpu(runner: Runner): Promise<void> {
  report('GPU', (await frame(runner, 'gpu', shear(1024), square(1024))).device);
  // A gain that was never compiled before, so that no cache of NVRTC's can answer.
  const edit = await medianMilliseconds(15, () => frame(runner, 'gpu', shear(1024, Math.random()), square(1024)));
  const peer = await withNvcc();
  report(
    'GPU, 1024²: kernel edit to frame',
    `${edit.toFixed(1)} ms; nvcc ${peer.toFixed(0)} ms (${(peer / edit).toFixed(1)}×)`,
  );
  const setting = await medianMilliseconds(101, (turn) =>
    frame(runner, 'gpu', shear(1024), square(1024, settingOf(turn))),
  );
  report('GPU, 1024²: changed setting to frame', `${setting.toFixed(1)} ms`);
}

async function rerunsOn(backend: Backend, runner: Runner): Promise<void> {
  const rerun = (turn: number): unknown =>
    frame(runner, backend, shear(32), square(32, settingOf(turn), { size: [32 + (turn % 7), 32, 1] }));
  const held = (): string => `${hostMegabytes(runner).toFixed(0)}${backend === 'gpu' ? ` + ${gpuMegabytes()}` : ''} MB`;
  await medianMilliseconds(300, rerun);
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
): Promise<void> {
  const idle = gpuMegabytes();
  await frame(runner, 'gpu', statements, launch);
  const { id, fetches, milliseconds } = await frame(runner, 'gpu', statements, launch);
  const thread = { block: [9, 9, 0], thread: [3, 3, 0] } as const;
  const detail = await medianMilliseconds(1, () => runner.ask(id, 'fetches', [{ thread }, 0, 1000]));
  const memory = `host ${hostMegabytes(runner).toFixed(0)} MB, GPU ${gpuMegabytes() - idle} MB, of which data ${dataBytes / megabyte} MB`;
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
    report(`CPU, 256², ${what} a thread: rerun to frame`, `${setting.toFixed(0)} ms`);
  }
}

const volume = square(
  1024,
  { read: 'normalized' },
  { shape: '3D', size: [512, 512, 512], format: { type: 'u8', channels: 1 } },
);
const onCpu: Record<string, (runner: Runner) => Promise<void>> = {
  cpu: liveOnCpu,
  cpuReruns: (runner) => rerunsOn('cpu', runner),
};
const onGpu: typeof onCpu = {
  live: liveOnGpu,
  reruns: (runner) => rerunsOn('gpu', runner),
  blur: (runner) => atScale(runner, '4096² blur', blur(4096), square(4096), 2 * 4 * 4096 ** 2),
  march: (runner) => atScale(runner, 'march through 512³', march, volume, 512 ** 3 + 4 * 1024 ** 2),
};

async function main(wanted: readonly string[]): Promise<void> {
  for (const [name, measure] of Object.entries({ ...(hasGpu ? onGpu : {}), ...onCpu })) {
    if (wanted.length > 0 && !wanted.includes(name)) continue;
    const runner = newRunner();
    await measure(runner).finally(() => runner.dispose());
  }
}

void main(process.argv.slice(2));
