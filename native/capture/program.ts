// Runs the user's program with the library in it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Connection } from './connection';
import type { Observer } from './observer';

export type Ending = { readonly status: number } | { readonly signal: NodeJS.Signals };

/** Texelscope outlives the program, so that it can clear up and say what happened. */
async function runToEnd(
  [program, ...programArguments]: readonly string[],
  variables: NodeJS.ProcessEnv,
): Promise<Ending> {
  // The editor sets ELECTRON_RUN_AS_NODE to run Texelscope, not for the program.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined, ...variables };
  const child = spawn(program!, programArguments, { stdio: 'inherit', env });
  const passOn = (signal: NodeJS.Signals): void => {
    // A terminal sends Ctrl+C to the program itself.
    if (signal !== 'SIGINT' || !process.stdin.isTTY) child.kill(signal);
  };
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  for (const signal of signals) process.on(signal, passOn);
  try {
    const [status, signal] = (await once(child, 'exit')) as [number, NodeJS.Signals | null];
    return signal ? { signal } : { status };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const reason =
      code === 'ENOENT' ? 'there is no such program' : code === 'EACCES' ? 'it is not executable' : message;
    throw new Error(`Cannot run ${program}: ${reason}.`, { cause: error });
  } finally {
    for (const signal of signals) process.off(signal, passOn);
  }
}

export async function runObserved(command: readonly string[], library: string, observer: Observer): Promise<Ending> {
  // Only its owner can enter this folder, and so reach the socket.
  const folder = await mkdtemp(path.join(tmpdir(), 'texelscope-'));
  const conversations = new Map<Connection, Promise<void>>();
  const converse = async (connection: Connection): Promise<void> => {
    for await (const event of connection.events()) await observer.handle(connection, event);
  };
  const server = createServer((socket) => {
    const connection = new Connection(socket);
    conversations.set(connection, converse(connection));
  });
  try {
    await once(server.listen(path.join(folder, 'socket')), 'listening');
    return await runToEnd(command, { CUDA_INJECTION64_PATH: library, TEXELSCOPE_CAPTURE: folder });
  } finally {
    server.close();
    for (const connection of conversations.keys()) connection.close();
    await Promise.all(conversations.values());
    await rm(folder, { recursive: true, force: true });
  }
}
