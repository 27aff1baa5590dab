// A compiled kernel with its inputs, which can be launched again and again from the same start.
import { type DeviceSource, volumeOf } from '../../model/launch';
import type { Entries } from '../device/structs';
import { type Executor, type Program, Scope } from '../executor';
import { RunFailure, type RunRequest } from '../protocol';
import { Bindings } from './bindings';
import { keyOf, type Lease } from './cache';
import { FetchLog, type LogPlan } from './fetch-log';
import { includedFiles } from './included-files';
import { type Inputs, loadInputs } from './inputs';
import { encodeTracer, type Selection, type TracerPlan } from './tracer';

/** Hears when the user's code runs, so that it can be stopped if it does not end. */
export interface Supervisor {
  executing(executor: Executor, done: number): void;
  executed(): void;
}

interface Pass extends TracerPlan {
  readonly traced?: boolean;
  readonly watches?: boolean;
}

/** A range that holds no thread, for passes that log nothing. */
export const noFetches: Selection = { threads: [1, 0] };

const mostHeadersNamed = 6;

function compileOrExplain(
  executor: Executor,
  source: DeviceSource,
  symbols: readonly string[],
  traced: boolean,
): Program {
  try {
    return executor.compile(source, symbols, traced);
  } catch (error) {
    if (!(error instanceof RunFailure) || error.kind !== 'compile') throw error;
    if (/<<<.*>>>\s*\(/s.test(source.text)) {
      throw new RunFailure('unsupported', 'A kernel that launches other kernels cannot be sampled.');
    }
    const missing = source.missingHeaders?.slice(0, mostHeadersNamed).join(', ');
    if (!missing) throw error;
    const hint = `These headers were not found: ${missing}. If the kernel needs one, add its folder to "includePaths" in texelscope.json.`;
    throw new RunFailure('compile', `${error.message}\n${hint}`, error.messages);
  }
}

export class Job {
  readonly source: DeviceSource;
  readonly inputs: Inputs;
  readonly program: Program;
  readonly milliseconds: { readonly compile: number; readonly load: number };

  constructor(
    readonly executor: Executor,
    { source, launch }: RunRequest,
    readonly lease: Lease,
    private readonly supervisor: Supervisor,
  ) {
    this.source = source;
    const start = performance.now();
    this.inputs = loadInputs(launch, lease);
    const loaded = performance.now();
    this.program = this.compile(true);
    this.milliseconds = { load: loaded - start, compile: performance.now() - loaded };
  }

  bind(scope: Scope): Bindings {
    return new Bindings(this.executor, this.inputs, this.lease, scope);
  }

  launch(bindings: Bindings, pass: Pass): void {
    const { executor, inputs, supervisor } = this;
    const { grid, block, sharedBytes } = inputs.launch;
    const { threads } = pass.selection;
    const blockOf = (thread: number): number => Math.floor(thread / volumeOf(block));
    Scope.during((scope) => {
      const program = pass.traced === false ? this.compile(false) : this.program;
      scope.own({ free: () => supervisor.executed() });
      program.launch({
        grid,
        block,
        sharedBytes,
        arguments: inputs.arguments.map((value) => bindings.relocate(value)),
        symbols: inputs.symbols.map((value) => bindings.relocate(value)),
        tracer: encodeTracer(executor, bindings.slots, pass, scope),
        blocks: threads && pass.selection !== noFetches ? [blockOf(threads[0]), blockOf(threads[1])] : undefined,
        watches: pass.watches,
        onProgress: (done) => supervisor.executing(executor, done),
      });
    });
  }

  /** Runs the kernel on fresh copies of its inputs, only to list some of its fetches. */
  log(selection: Selection, plan: LogPlan): { total: number; entries: Entries } {
    return Scope.during((scope) => {
      const log = new FetchLog(this.executor, plan, scope);
      this.launch(this.bind(scope), { selection, members: log.describe() });
      return { total: log.matches(), entries: log.read() };
    });
  }

  private compile(traced: boolean): Program {
    const { executor, source } = this;
    const symbols = this.inputs.symbols.map(({ name }) => name);
    return this.lease.get(
      keyOf('program', executor.backend, source, includedFiles(source), symbols, traced),
      () => compileOrExplain(executor, source, symbols, traced),
      (program) => program.free(),
    );
  }
}
