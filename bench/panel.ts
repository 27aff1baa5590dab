// The whole way from an edit or a setting to what the panel draws: the plan, the run, and the output's pixels.
import { copyFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Backend } from '../model/trace';
import { Runner } from '../native/runner-client';
import { Runs } from '../panel/runs';
import { Engine } from '../server/engine';
import { planSample } from '../server/kernel';
import { openProject } from '../server/project/load';
import { loadParser } from '../server/syntax/parser';
import { medianMilliseconds, report } from './report';

const stagePixels = 512;
const output = { kind: 'buffer', name: 'out', level: 0, z: 0 } as const;

async function measure(scratch: string, backend: Backend, side: number, turns: number): Promise<void> {
  for (const name of ['sharpen.cu', 'check.cuh']) copyFileSync(path.join('examples', name), path.join(scratch, name));
  const file = path.join(scratch, 'sharpen.cu');
  const text = readFileSync(file, 'utf8');
  const { project } = await openProject([file]);
  const engine = new Engine(project);
  const runner = new Runner(path.resolve('dist/runner.js'));
  const runs = new Runs({ kernel: 'sharpen', prepare: async () => planSample(engine, { file }) }, runner);

  async function frame(filter: string): Promise<void> {
    const overrides = { 'textures.image.size': [side, side, 1], 'textures.image.sampler.filter': filter };
    await runs.attempt({ backend, overrides, allows: () => true }, {});
    if (!runs.current?.summary || runs.stale) throw new Error(runs.notices[0]?.text);
    const run = runs.current.id;
    const whole = { x: 0, y: 0, width: side, height: side, step: Math.ceil(side / stagePixels) };
    await runs.answer({ run, name: 'tile', args: [{ ...output, ...whole }] });
  }

  const what = `Panel, ${backend.toUpperCase()}, ${side}², 10 fetches a thread`;
  try {
    await frame('linear');
    const edit = await medianMilliseconds(turns, () => {
      // A number that was never compiled before, so that no cache can answer.
      project.setFile(file, text.replace('9.0f', `${9 + Math.random()}f`));
      runs.invalidate();
      return frame('linear');
    });
    report(`${what}: edit to frame`, `${edit.toFixed(1)} ms`);
    const setting = await medianMilliseconds(turns, (turn) => frame(turn % 2 ? 'linear' : 'point'));
    report(`${what}: setting to frame`, `${setting.toFixed(1)} ms`);
  } catch (error) {
    report(what, (error as Error).message);
  } finally {
    runner.dispose();
  }
}

export async function benchPanel(scratch: string): Promise<void> {
  await loadParser((name) => path.resolve('dist', name));
  await measure(scratch, 'gpu', 1024, 21);
  await measure(scratch, 'cpu', 256, 5);
}
