// What capturing costs a program.
import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { hasGpu } from '../test/runner/launches';
import programSource from './capture.cu?raw';
import { median, medianMilliseconds, report, verdict } from './report';

const turns = 3;

/** The microseconds that the program says a launch took, and the seconds that the whole command did. */
async function measure([program, ...parameters]: readonly string[]): Promise<{ launch: number; whole: string }> {
  const launches: number[] = [];
  const milliseconds = await medianMilliseconds(turns, () => {
    const { stdout, stderr, status } = spawnSync(program!, parameters, { encoding: 'utf8' });
    if (status !== 0) throw new Error(stderr);
    launches.push(parseFloat(stdout));
  });
  return { launch: median(launches), whole: `${(milliseconds / 1000).toFixed(2)} s` };
}

export async function benchCapture(scratch: string): Promise<void> {
  if (!hasGpu) return report('capture', 'needs a GPU');
  const program = path.join(scratch, 'captured');
  writeFileSync(`${program}.cu`, programSource);
  execFileSync('nvcc', ['-O2', '-arch=native', `${program}.cu`, '-o', program]);
  const captured = (mode: string, ...options: string[]): string[] => [
    process.execPath,
    'dist/cli.js',
    'capture',
    ...options,
    '--',
    program,
    mode,
  ];
  const wanted = ['--kernel=probe', `--output=${program}.texelcapture`];

  const alone = (await measure([program, 'launches'])).launch;
  const reportOverhead = async (what: string, ...options: string[]): Promise<void> => {
    const { launch } = await measure(captured('launches', ...options));
    const goal = verdict('2 µs more', launch - alone <= 2);
    report(`capture: a launch ${what}`, `${launch.toFixed(2)} µs`, `${alone.toFixed(2)} µs alone`, goal);
  };
  await reportOverhead('before the captured one', ...wanted, '--launch=100000');
  await reportOverhead('under --check', '--check');

  const volume = await measure(captured('volume', ...wanted));
  const stopped = volume.launch / 1e6;
  report('capture: a 512 MB volume stops the program for', `${stopped.toFixed(2)} s`, '', verdict('3 s', stopped < 3));
  report('capture: that whole command', volume.whole, `${(await measure([program, 'volume'])).whole} alone`);
}
