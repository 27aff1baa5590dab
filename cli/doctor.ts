import path from 'node:path';
import type { Survey } from '../native/protocol';
import { Runner } from '../native/runner-client';
import { exitStatus } from './exit';

function report({ driver, gpus, nvrtc, nvcc, hostCompiler, obstacles }: Survey): string {
  const rows: [string, readonly string[]][] = [
    ['NVIDIA driver', driver],
    ['GPU', gpus],
    ['NVRTC', nvrtc],
    ['nvcc', nvcc],
    ['C++ compiler', hostCompiler],
  ];
  const found = rows.flatMap(([label, items]) =>
    (items.length > 0 ? items : ['not found']).map((item, i) => `${(i === 0 ? label : '').padEnd(15)}${item}`),
  );
  const verdict = (where: string, obstacle?: string): string =>
    obstacle ? `Kernels cannot run on the ${where}. ${obstacle}` : `Kernels can run on the ${where}.`;
  const slow =
    !obstacles.gpu && nvrtc.length === 0 ? ['Install NVRTC, which reruns an edited kernel far sooner than nvcc.'] : [];
  return [
    ...found,
    '',
    verdict('GPU', obstacles.gpu),
    ...slow,
    verdict('CPU', obstacles.cpu),
    'Checking and migrating need none of these.',
  ].join('\n');
}

export async function run(): Promise<number> {
  const runner = new Runner(path.join(__dirname, 'runner.js'));
  console.log(report(await runner.survey().finally(() => runner.dispose())));
  return exitStatus.fine;
}
