import { setFlagsFromString } from 'node:v8';
import { startServer } from '../server/lsp/server';

/** Never resolves: the server ends the process when its client says so or goes away. */
export function run(): Promise<number> {
  // The server stays all day. V8 would let its heap grow by a third to spare a little collecting.
  setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=50');
  return new Promise(() => startServer(process.stdin, process.stdout));
}
