import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { projectRoot } from '../tools';

export const cliPath = path.join(projectRoot, 'dist/cli.js');

/** Runs the built command line in a folder. */
export function texelscope(cwd: string, ...parameters: string[]) {
  const env = { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined };
  return spawnSync(process.execPath, [cliPath, ...parameters], { cwd, env, encoding: 'utf8', maxBuffer: 1 << 28 });
}
