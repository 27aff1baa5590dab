// What capturing costs a program. It needs a GPU and nvcc.
import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { scratchFolder } from '../native/scratch';
import programSource from './capture.cu?raw';

const median = (figures: number[]): number => figures.sort((a, b) => a - b)[figures.length >> 1]!;

/** The microseconds that the program says a launch took, and the seconds that the whole command did. */
function measure([program, ...parameters]: readonly string[], turns: number): { launch: number; whole: number } {
  const runs = Array.from({ length: turns }, () => {
    const start = performance.now();
    const { stdout, stderr } = spawnSync(program!, parameters, { encoding: 'utf8' });
    if (!stdout) throw new Error(stderr);
    return { launch: parseFloat(stdout), whole: (performance.now() - start) / 1000 };
  });
  return { launch: median(runs.map(({ launch }) => launch)), whole: median(runs.map(({ whole }) => whole)) };
}

export function captureRows(turns = 3): [what: string, figure: string][] {
  const folder = scratchFolder();
  const program = path.join(folder.path, 'program');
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

  const alone = measure([program, 'launches'], turns).launch;
  const overhead = (...options: string[]): string => {
    const { launch } = measure(captured('launches', ...options), turns);
    return `${(launch - alone).toFixed(2)} µs more than ${alone.toFixed(2)}`;
  };
  const rows: [string, string][] = [
    ['a launch that is not captured', overhead(...wanted, '--launch=100000')],
    ['a launch under --check', overhead('--check')],
  ];
  const volume = measure(captured('volume', ...wanted), turns);
  rows.push(
    ['capturing a 512 MB volume: the program is stopped for', `${(volume.launch / 1e6).toFixed(2)} s`],
    [
      'the whole command, against the program alone',
      `${volume.whole.toFixed(2)} s, against ${measure([program, 'volume'], turns).whole.toFixed(2)}`,
    ],
  );
  folder.free();
  return rows;
}
