import { startServer } from '../server/lsp/server';

/** Never resolves: the server ends the process when its client says so or goes away. */
export function run(): Promise<number> {
  return new Promise(() => startServer(process.stdin, process.stdout));
}
