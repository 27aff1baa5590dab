import { type ChildProcess, fork } from 'node:child_process';
import type { Backend, RunSummary } from '../model/trace';
import {
  type LoadRequest,
  type Reply,
  type Request,
  RunFailure,
  type RunnerSettings,
  type RunRequest,
} from './protocol';
import { scratchFolder } from './scratch';

export interface CallOptions {
  /** Aborting a long kernel costs the process, and so makes the next run slower. A short one runs to its end. */
  readonly signal?: AbortSignal;
  /** From 0 to 1, while the kernel runs on the CPU. */
  readonly onProgress?: (done: number) => void;
}

const defaultTimeoutSeconds = 10;
/** A kernel that ends this soon after it was cancelled keeps its process, with the GPU context in it. */
const cancelGraceMilliseconds = 500;
/** Compiling is given longer to end by itself, since a new process would have to do more of it. */
const compileGraceMilliseconds = 5000;
const preparingSeconds = 120;
/** A timer that is set for longer fires at once. */
const longestTimer = 2 ** 31 - 1;
const maxPrintedLength = 1 << 20;
const maxComplaintLength = 1000;

const faultsBySignal: Readonly<Record<string, string>> = {
  SIGSEGV: 'read or wrote memory outside its buffers',
  SIGBUS: 'read or wrote memory outside its buffers',
  SIGFPE: 'divided an integer by zero, which stops a CPU and gives a GPU a meaningless number',
  SIGILL: 'reached code that cannot run, such as the end of a function that returns no value',
  SIGTRAP: 'reached code that cannot run, such as the end of a function that returns no value',
};

interface Call extends CallOptions {
  resolve(value: unknown): void;
  reject(failure: RunFailure): void;
}

export function cancelled(): RunFailure {
  return new RunFailure('cancelled', 'The run was cancelled.');
}

function killWithChildren(pid: number | undefined): void {
  try {
    if (pid) process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
  } catch {
    // They have all ended already.
  }
}

/** One life of the runner process. It takes one call at a time. */
export class RunnerProcess {
  alive = true;
  private readonly child: ChildProcess;
  private readonly held = new Set<number>();
  private readonly scratch = scratchFolder();
  private pending?: Call;
  private executing?: Backend;
  private fault?: RunFailure;
  private grace?: NodeJS.Timeout;
  private watchdog?: NodeJS.Timeout;
  private printed = '';
  private complaints = '';

  constructor(
    script: string,
    private readonly settings: RunnerSettings,
  ) {
    this.child = fork(script, [JSON.stringify(settings)], {
      serialization: 'advanced',
      execArgv: [],
      // A process group of its own, so that a compiler ends with it.
      detached: process.platform !== 'win32',
      // So that what it and its compilers leave behind goes with it, however it ends.
      env: { ...process.env, TMPDIR: this.scratch.path, TEMP: this.scratch.path },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    this.child.stdout!.setEncoding('utf8').on('data', (text: string) => {
      if (this.printed.length <= maxPrintedLength) this.printed += text;
    });
    this.child.stderr!.setEncoding('utf8').on('data', (text: string) => {
      this.complaints = (this.complaints + text).slice(0, maxComplaintLength);
    });
    this.child.on('message', (reply: Reply) => this.receive(reply));
    this.child.on('error', (error) => this.stop(new RunFailure('killed', `The runner failed: ${error.message}`)));
    this.child.on('close', (code, signal) => this.stop(this.explainExit(code, signal)));
  }

  get id(): number | undefined {
    return this.child.pid;
  }

  holds(run: number): boolean {
    return this.held.has(run);
  }

  async run(
    run: number,
    request: RunRequest | LoadRequest,
    keep: readonly number[],
    options: CallOptions,
  ): Promise<RunSummary> {
    this.printed = this.complaints = '';
    const summary = (await this.call({ kind: 'run', run, request, keep }, options)) as RunSummary;
    this.held.add(run);
    // The pipe with the kernel's output is read in the same turn of the event loop as the answer.
    await new Promise(setImmediate);
    const cut = this.printed.length > maxPrintedLength ? '\n[The rest is left out.]' : '';
    return { ...summary, printed: this.printed.slice(0, maxPrintedLength) + cut };
  }

  async call(request: Request, options: CallOptions): Promise<unknown> {
    const heedCancel = (): void => this.heedCancel();
    options.signal?.addEventListener('abort', heedCancel);
    try {
      return await new Promise((resolve, reject) => {
        this.pending = { ...options, resolve, reject };
        this.child.send(request);
        if (request.kind === 'run') this.watchPreparing();
      });
    } finally {
      options.signal?.removeEventListener('abort', heedCancel);
      this.endGrace();
      this.watch(undefined);
    }
  }

  stop(failure: RunFailure): void {
    if (this.alive) killWithChildren(this.child.pid);
    this.alive = false;
    this.scratch.free();
    this.pending?.reject(failure);
  }

  private receive(reply: Reply): void {
    if (reply.kind === 'answer') this.pending?.resolve(reply.value);
    else if (reply.kind === 'executed') this.watch(undefined);
    else if (reply.kind === 'dropped') this.held.delete(reply.run);
    else if (reply.kind === 'executing') {
      if (!this.executing) this.endGrace();
      this.watch(reply.backend);
      this.heedCancel();
      this.pending?.onProgress?.(reply.done);
    } else {
      const failure = new RunFailure(reply.failure, reply.message, reply.messages);
      if (reply.failure !== 'fault') return this.pending?.reject(failure);
      // A fault leaves a GPU context unusable, and the CPU's fibers halfway through a kernel.
      this.fault = failure;
      this.child.kill('SIGKILL');
    }
  }

  private heedCancel(): void {
    if (!this.pending?.signal?.aborted) return;
    const grace = this.executing ? cancelGraceMilliseconds : compileGraceMilliseconds;
    this.grace ??= setTimeout(() => this.stop(cancelled()), grace);
  }

  private endGrace(): void {
    clearTimeout(this.grace);
    this.grace = undefined;
  }

  private watchPreparing(): void {
    const seconds = Math.max(preparingSeconds, this.settings.timeoutSeconds ?? 0);
    this.stopAfter(seconds, `Compiling the kernel and loading its data took over ${seconds} s, so it was stopped.`);
  }

  private stopAfter(seconds: number, message: string): void {
    clearTimeout(this.watchdog);
    const milliseconds = Math.min(seconds * 1000, longestTimer);
    this.watchdog = setTimeout(() => this.stop(new RunFailure('timeout', message)), milliseconds);
  }

  private watch(backend: Backend | undefined): void {
    clearTimeout(this.watchdog);
    this.executing = backend;
    if (!backend) return;
    const seconds = this.settings.timeoutSeconds ?? defaultTimeoutSeconds;
    const what = backend === 'gpu' ? 'The kernel' : 'A block of the kernel';
    const message = `${what} was still running after ${seconds} s, so it was stopped. Look for a loop that never ends, or raise the time limit.`;
    this.stopAfter(seconds, message);
  }

  private explainExit(code: number | null, signal: string | null): RunFailure {
    // The driver prints where an assertion failed.
    if (this.fault)
      return new RunFailure('fault', `${this.fault.message}\n${this.complaints.split('\n', 1)[0]}`.trim());
    const fault = this.executing === 'cpu' && signal ? faultsBySignal[signal] : undefined;
    if (fault) return new RunFailure('fault', `The kernel ${fault}.`);
    const how = signal ? `was ended by ${signal}` : `exited with status ${code}`;
    return new RunFailure('killed', `The runner ${how}. The next run starts a new one.\n${this.complaints}`.trim());
  }
}
