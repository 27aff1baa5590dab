// The runs that the runner holds, and the executors that make them.
import type { Backend, RunSummary } from '../../model/trace';
import { CpuExecutor } from '../cpu/executor';
import { type Executor, Scope } from '../executor';
import { GpuExecutor } from '../gpu/executor';
import {
  type LoadRequest,
  type Reply,
  type Request,
  RunFailure,
  type RunnerSettings,
  type RunRequest,
} from '../protocol';
import { survey } from '../survey';
import { Cache, type Lease } from './cache';
import type { Contents } from './images';
import { Job, type Supervisor } from './job';
import { comparisonsOf, questionsAbout } from './questions';
import { Run } from './run';
import { unlaunchedContents } from './unlaunched';

type Method = (...args: unknown[]) => unknown;

export class Session {
  private readonly runs = new Map<number, { readonly run: Contents; readonly lease: Lease }>();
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
    if (request.kind === 'run') {
      const { run: id, request: wanted, keep } = request;
      return 'source' in wanted ? this.run(id, wanted, keep) : this.load(id, wanted, keep);
    }
    const { run } = this.runs.get(request.run)!;
    const method =
      request.kind === 'ask'
        ? questionsAbout(run)[request.question]
        : comparisonsOf(this.runs.get(request.earlier)!.run, run)[request.question];
    return (method as Method)(...request.args);
  }

  private run(id: number, request: RunRequest, keep: readonly number[]): RunSummary {
    const { executor, notes } = this.choose(request.backend);
    return Scope.guard((scope) => {
      const lease = scope.own(this.cache.lease());
      const job = new Job(executor, request, lease, this.supervisor);
      const run = this.replaceRuns(keep, () => Scope.guard((results) => new Run(id, job, notes, results)));
      this.runs.set(id, { run, lease });
      return run.summary;
    });
  }

  private load(id: number, { launch }: LoadRequest, keep: readonly number[]): Pick<RunSummary, 'id'> {
    return Scope.guard((scope) => {
      const lease = scope.own(this.cache.lease());
      const run = unlaunchedContents(launch, lease);
      this.replaceRuns(keep, () => this.runs.set(id, { run, lease }));
      return { id };
    });
  }

  /** Earlier results go first, to make room. What they share with the next stays until that has been made. */
  private replaceRuns<Made>(keep: readonly number[], make: () => Made): Made {
    return Scope.during((leases) => {
      for (const [held, { run, lease }] of this.runs) {
        if (keep.includes(held)) continue;
        this.runs.delete(held);
        this.tell({ kind: 'dropped', run: held });
        if (run instanceof Run) run.free();
        leases.own(lease);
      }
      return make();
    });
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
