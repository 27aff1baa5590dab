// The runs that the runner holds, and the executors that make them.
import type { Backend, RunSummary } from '../../model/trace';
import { CpuExecutor } from '../cpu/executor';
import { type Executor, Scope } from '../executor';
import { GpuExecutor } from '../gpu/executor';
import { type Reply, type Request, RunFailure, type RunnerSettings, type RunRequest } from '../protocol';
import { survey } from '../survey';
import { Cache } from './cache';
import { Job, type Supervisor } from './job';
import { comparisonsOf, questionsAbout } from './questions';
import { Run } from './run';

type Method = (...args: unknown[]) => unknown;

export class Session {
  private readonly runs = new Map<number, Run>();
  private readonly executors = new Map<Backend, Executor>();
  private readonly cache = new Cache();
  private readonly supervisor: Supervisor;

  constructor(
    private readonly settings: RunnerSettings,
    private readonly tell: (reply: Reply) => void,
  ) {
    this.supervisor = {
      executing: ({ backend }, done) => tell({ kind: 'executing', backend, done }),
      executed: () => tell({ kind: 'executed' }),
    };
  }

  answer(request: Request): unknown {
    if (request.kind === 'survey') return survey(this.settings);
    if (request.kind === 'run') return this.run(request.run, request.request, request.keep);
    const run = this.runs.get(request.run)!;
    const method =
      request.kind === 'ask'
        ? questionsAbout(run)[request.question]
        : comparisonsOf(this.runs.get(request.earlier)!, run)[request.question];
    return (method as Method)(...request.args);
  }

  private run(id: number, request: RunRequest, keep: readonly number[]): RunSummary {
    const { executor, notes } = this.choose(request.backend);
    const run = Scope.guard((scope) => {
      const job = new Job(executor, request, scope.own(this.cache.lease()), this.supervisor);
      // Earlier results go first, to make room. What they share with this run stays until it has been bound.
      return Scope.during((leases) => {
        for (const [held, earlier] of this.runs) {
          if (keep.includes(held)) continue;
          this.runs.delete(held);
          this.tell({ kind: 'dropped', run: held });
          earlier.free();
          leases.own(earlier.job.lease);
        }
        return Scope.guard((results) => new Run(id, job, notes, results));
      });
    });
    this.runs.set(id, run);
    return run.summary;
  }

  private choose(wanted: RunRequest['backend']): { executor: Executor; notes: string[] } {
    const first = this.start(wanted === 'cpu' ? 'cpu' : 'gpu');
    if (!(first instanceof RunFailure)) return { executor: first, notes: [] };
    if (wanted !== 'auto') throw first;
    const second = this.start('cpu');
    if (second instanceof RunFailure) throw new RunFailure('unavailable', `${first.message} ${second.message}`);
    return { executor: second, notes: [`The kernel ran on the CPU. ${first.message}`] };
  }

  private start(backend: Backend): Executor | RunFailure {
    const started = this.executors.get(backend);
    if (started) return started;
    try {
      const executor = backend === 'gpu' ? new GpuExecutor(this.settings) : new CpuExecutor(this.settings);
      this.executors.set(backend, executor);
      return executor;
    } catch (error) {
      if (error instanceof RunFailure) return error;
      throw error;
    }
  }
}
