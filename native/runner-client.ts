import type { RunSummary } from '../model/trace';
import {
  type Comparisons,
  type LoadRequest,
  type Questions,
  RunFailure,
  type RunnerSettings,
  type RunRequest,
  type Survey,
} from './protocol';
import { type CallOptions, cancelled, RunnerProcess } from './runner-process';

/**
 * Runs kernels in a process of its own, which it starts when needed and again after a hang or a fault.
 * It answers questions about the latest run and the pinned one. Every method rejects with a `RunFailure`.
 */
export class Runner {
  private process?: RunnerProcess;
  private queue: Promise<unknown> = Promise.resolve();
  /** Kept so that a new process can make a run again. */
  private readonly requests = new Map<number, RunRequest | LoadRequest>();
  private lastId = 0;
  private latest?: number;
  private pinned?: number;
  private disposed = false;

  /** `script` is the path of the runner's bundle, dist/runner.js. */
  constructor(
    private readonly script: string,
    private settings: RunnerSettings = {},
  ) {}

  /** A run that fails leaves the one before it open to questions. */
  run(request: RunRequest, options?: CallOptions): Promise<RunSummary>;
  run(request: LoadRequest, options?: CallOptions): Promise<Pick<RunSummary, 'id'>>;
  run(request: RunRequest | LoadRequest, options: CallOptions = {}): Promise<Pick<RunSummary, 'id'>> {
    return this.inTurn(options, async (process) => {
      const id = ++this.lastId;
      const summary = await process.run(id, request, this.pinned === undefined ? [] : [this.pinned], options);
      this.requests.set(id, request);
      this.latest = id;
      this.forgetOthers();
      return summary;
    });
  }

  /** Keeps a run beside later ones, in place of any pinned before. */
  pin(run: number | undefined): void {
    this.pinned = run;
    this.forgetOthers();
  }

  ask<Name extends keyof Questions>(
    run: number,
    question: Name,
    args: Parameters<Questions[Name]>,
    options: CallOptions = {},
  ): Promise<ReturnType<Questions[Name]>> {
    return this.inTurn(options, async (process) => {
      await this.restore(process, run, options);
      return (await process.call({ kind: 'ask', run, question, args }, options)) as ReturnType<Questions[Name]>;
    });
  }

  compare<Name extends keyof Comparisons>(
    earlier: number,
    run: number,
    question: Name,
    args: Parameters<Comparisons[Name]>,
  ): Promise<ReturnType<Comparisons[Name]>> {
    return this.inTurn({}, async (process) => {
      await this.restore(process, earlier, {});
      await this.restore(process, run, {});
      const answer = await process.call({ kind: 'compare', earlier, run, question, args }, {});
      return answer as ReturnType<Comparisons[Name]>;
    });
  }

  survey(): Promise<Survey> {
    return this.inTurn({}, async (process) => (await process.call({ kind: 'survey' }, {})) as Survey);
  }

  /** Calls made after this go to a new process, which looks for its tools afresh. Runs stay open to questions. */
  configure(settings: RunnerSettings): void {
    this.queue = this.queue.then(() => {
      this.settings = settings;
      this.process?.stop(cancelled());
    });
  }

  /** Undefined while no process runs. */
  get processId(): number | undefined {
    return this.process?.alive ? this.process.id : undefined;
  }

  dispose(): void {
    this.disposed = true;
    this.process?.stop(cancelled());
  }

  private inTurn<Answer>({ signal }: CallOptions, work: (process: RunnerProcess) => Promise<Answer>): Promise<Answer> {
    const answer = this.queue.then(() => {
      if (this.disposed || signal?.aborted) throw cancelled();
      if (!this.process?.alive) this.process = new RunnerProcess(this.script, this.settings);
      return work(this.process);
    });
    this.queue = answer.catch(() => undefined);
    return answer;
  }

  private async restore(process: RunnerProcess, run: number, options: CallOptions): Promise<void> {
    const request = this.requests.get(run);
    if (!request) throw new RunFailure('cancelled', 'A later run has replaced this one.');
    if (!process.holds(run)) await process.run(run, request, [...this.requests.keys()], options);
  }

  private forgetOthers(): void {
    for (const id of this.requests.keys()) if (id !== this.latest && id !== this.pinned) this.requests.delete(id);
  }
}
