import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Backend, CompilerMessage } from '../model/trace';
import { judgeReplay } from '../native/capture/verdict';
import { type FailureKind, RunFailure, type RunnerSettings } from '../native/protocol';
import { Runner } from '../native/runner-client';
import { noteNotices } from '../panel/notices';
import { shownPath } from './check-formats/report';
import { exitStatus } from './exit';
import { type Job, type JobOptions, prepareJob } from './sample/job';
import { asFailedLaunch, asJson, asText, type Outcome } from './sample/output';

interface SampleOptions extends JobOptions, Pick<RunnerSettings, 'cudaPath' | 'compiler'> {
  readonly backend: Backend | 'auto';
  readonly format: 'text' | 'json';
  readonly html?: string;
  readonly timeout?: string;
  readonly device?: string;
}

const progressMilliseconds = 5000;
const failuresOfLaunch: readonly FailureKind[] = ['fault', 'timeout', 'outOfMemory', 'refused'];

function runnerSettings({ cudaPath, compiler, timeout, device = '0' }: SampleOptions): RunnerSettings {
  if (timeout !== undefined && !(Number(timeout) > 0)) {
    throw new Error(`--timeout takes a number of seconds, not "${timeout}".`);
  }
  if (!/^\d+$/.test(device)) throw new Error(`--device takes a GPU's number, not "${device}".`);
  return { cudaPath, compiler, device: Number(device), timeoutSeconds: timeout ? Number(timeout) : undefined };
}

function describeMessage({ severity, message, at }: CompilerMessage): string {
  return `${at ? `${shownPath(at.file)}:${at.line}:${at.column}: ` : ''}${severity}: ${message}`;
}

/** A large launch takes the CPU a while. */
function progressReporter(): (done: number) => void {
  let reported = performance.now();
  return (done) => {
    if (done === 0 || performance.now() - reported < progressMilliseconds) return;
    reported = performance.now();
    console.error(`Running on the CPU: ${Math.floor(done * 100)}%`);
  };
}

async function runJob(runner: Runner, job: Job, backend: SampleOptions['backend']): Promise<Outcome> {
  const { kernel, source, launch, capture } = job;
  const summary = await runner.run({ source, launch, backend }, { onProgress: progressReporter() }).catch((error) => {
    // What went wrong may be one of our guesses.
    const isOfLaunch = error instanceof RunFailure && failuresOfLaunch.includes(error.kind);
    if (isOfLaunch) console.error(asFailedLaunch(job));
    throw error;
  });
  const accuracy = await runner.ask(summary.id, 'accuracy', []);
  const replay =
    capture && (await judgeReplay(capture, launch, (...stretch) => runner.ask(summary.id, 'bytes', stretch)));
  return { kernel, launch, summary, accuracy, replay, notes: [...job.notes, ...summary.notes] };
}

async function writeReport(
  runner: Runner,
  { kernel, launch, summary, notes, replay }: Outcome,
  file: string,
): Promise<void> {
  const { renderReport } = await import('../panel/report/render');
  const notices = noteNotices({ notes: replay ? [...notes, replay.text] : notes });
  await writeFile(
    file,
    await renderReport(runner, { kernel, run: { id: summary.id, launch, summary }, notices }, __dirname),
  );
  console.error(`Wrote ${file}.`);
}

export async function run(file: string, options: SampleOptions): Promise<number> {
  const runner = new Runner(path.join(__dirname, 'runner.js'), runnerSettings(options));
  // The runner's temporary folder would stay behind.
  process.once('SIGINT', () => (runner.dispose(), process.kill(process.pid, 'SIGINT')));
  try {
    const outcome = await runJob(runner, await prepareJob(file, options), options.backend);
    console.log((options.format === 'json' ? asJson : asText)(outcome));
    if (options.html) await writeReport(runner, outcome, options.html);
    return exitStatus.fine;
  } catch (error) {
    if (error instanceof RunFailure) for (const message of error.messages) console.error(describeMessage(message));
    throw error;
  } finally {
    runner.dispose();
  }
}
