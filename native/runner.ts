// The runner process: the only place where the user's code runs.
import { Worker } from 'node:worker_threads';
import { type Reply, type Request, RunFailure, type RunnerSettings } from './protocol';
import { Session } from './run/session';

function tell(reply: Reply): void {
  process.send!(reply);
}

function failureOf(error: unknown): RunFailure {
  if (error instanceof RunFailure) return error;
  if (error instanceof RangeError && /allocation failed/.test(error.message)) {
    return new RunFailure('outOfMemory', 'There is not enough memory for this launch. Make it smaller.');
  }
  return new RunFailure('internal', `The runner failed: ${error instanceof Error ? error.stack : String(error)}`);
}

/** An endless kernel blocks this thread, so another one sees to it that the process does not outlive its client. */
function endWithParent(): void {
  const watch = `setInterval(() => process.ppid === ${process.ppid} || process.kill(process.pid, 'SIGKILL'), 1000)`;
  new Worker(watch, { eval: true, stdout: true, stderr: true }).unref();
}

const session = new Session(JSON.parse(process.argv[2]!) as RunnerSettings, tell);
endWithParent();
process.on('disconnect', () => process.exit());
process.on('message', (request: Request) => {
  try {
    tell({ kind: 'answer', value: session.answer(request) });
  } catch (error) {
    const { kind, message, messages } = failureOf(error);
    tell({ kind: 'failure', failure: kind, message, messages });
  }
});
