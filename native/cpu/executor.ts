import { cpus } from 'node:os';
import koffi, { type LibraryHandle } from 'koffi/indirect';
import { type DeviceSource, volumeOf } from '../../model/launch';
import type { Texture } from '../../model/texture';
import { alignUp } from '../../model/value-layout';
import { checkSymbol, passedArguments } from '../device/signature';
import { Entries, entryBytes } from '../device/structs';
import { type Executor, type Invocation, type Memory, type Program, Scope, type Storage, wordsOf } from '../executor';
import { RunFailure, type RunnerSettings } from '../protocol';
import { scratchFolder } from '../scratch';
import { HostCompiler } from './host-compiler';
import { fault, Objects } from './objects';

const progressMilliseconds = 100;
/** A block's first fetches count as progress: a GPU makes this many at once, and a slow CPU takes a while. */
const mostPatientFetches = 2 ** 24;
/** What a round of fetches counts as at least, so that an endless loop in a small block is found soon. */
const leastRoundFetches = 256;
/** A GPU's allocations are rounded up too, and kernels get away with reading that far. */
const allocationGranule = 512;

const signatures = {
  prepare: 'void texelscope_prepare(uint64, uint64, void *, void *, void *)',
  begin: 'void texelscope_begin(uint64)',
  step: 'int texelscope_step()',
  failure: 'str texelscope_failure()',
  allocate: 'uint64 texelscope_allocate(size_t)',
  free: 'void texelscope_free(uint64, size_t)',
  write: 'void texelscope_copy(uint64, void *, size_t)',
  read: 'void texelscope_copy(void *, uint64, size_t)',
  fingerprint: 'uint64 texelscope_fingerprint(uint64, size_t)',
};
type Scheduler = Record<keyof typeof signatures, ReturnType<LibraryHandle['func']>>;

export class CpuExecutor implements Executor {
  readonly backend = 'cpu';
  readonly device = cpus()[0]?.model.trim() ?? 'CPU';
  readonly shards = 1;
  private readonly compiler: HostCompiler;
  private readonly scheduler: Scheduler;
  private readonly objects = new Objects();

  constructor(settings: RunnerSettings) {
    this.compiler = new HostCompiler(settings);
    const library = koffi.load(this.compiler.schedulerLibrary());
    const bound = Object.entries(signatures).map(([name, signature]) => [name, library.func(signature)]);
    this.scheduler = Object.fromEntries(bound) as Scheduler;
  }

  compile(source: DeviceSource, symbols: readonly string[], traced: boolean): Program {
    return Scope.guard((scope) => {
      const library = this.compiler.buildKernel(source, symbols, traced, scope.own(scratchFolder()).path);
      // Only through atomics can one block's work depend on another's.
      const blocksAreIndependent = !source.text.includes('atomic');
      return {
        compiler: this.compiler.name,
        launch: (invocation) => {
          const [first, last] = invocation.blocks ?? [0, volumeOf(invocation.grid) - 1];
          Scope.during((during) => {
            const requests = this.prepare(library, invocation, during);
            this.runBlocks(blocksAreIndependent ? first : 0, last, requests, invocation);
          });
        },
        free: () => scope.free(),
      };
    });
  }

  allocate(size: number): Memory {
    const { scheduler } = this;
    const padded = alignUp(size + 1, allocationGranule);
    const address = BigInt(scheduler.allocate(padded));
    if (address === 0n) throw new RunFailure('outOfMemory', `There is no room in memory for ${size} more bytes.`);
    return {
      address,
      size,
      write: (bytes, offset = 0) => scheduler.write(address + BigInt(offset), bytes, bytes.length),
      read: (offset, length) => {
        const bytes = new Uint8Array(length);
        scheduler.read(bytes, address + BigInt(offset), length);
        return bytes;
      },
      fingerprint: (offset, length) => BigInt(scheduler.fingerprint(...wordsOf(address, offset, length))),
      free: () => scheduler.free(address, padded),
    };
  }

  /** Every allocation lies between guards. */
  allocateApart(size: number): Memory {
    return this.allocate(size);
  }

  store(texture: Texture, isSurface: boolean): Storage {
    return this.objects.store(texture, isSurface);
  }

  /** Loads the kernel anew, which resets its variables, and hands the scheduler all that it needs. */
  private prepare(file: string, invocation: Invocation, scope: Scope): Entries {
    const library = koffi.load(file);
    scope.own({ free: () => library.unload() });
    const parameterSize = library.func('size_t texelscope_parameter(int)');
    const sizes: number[] = [];
    while (parameterSize(sizes.length) > 0) sizes.push(parameterSize(sizes.length));
    const passed = passedArguments(invocation.arguments, sizes);
    const findVariable = library.func('void texelscope_variable(int, void *)');
    invocation.symbols.forEach((symbol, i) => {
      const found = new BigUint64Array(2);
      findVariable(i, found);
      checkSymbol(symbol, Number(found[1]));
      if (found[0]) this.scheduler.write(found[0], symbol.bytes, symbol.bytes.length);
    });
    const place = (bytes: Uint8Array): bigint => {
      const memory = scope.own(this.allocate(bytes.length));
      memory.write(bytes);
      return memory.address;
    };
    const table = place(new Uint8Array(BigUint64Array.from(passed, place).buffer));
    const requests = new Entries(new Uint8Array(new ArrayBuffer(volumeOf(invocation.block) * entryBytes)));
    const geometry = Uint32Array.of(...invocation.grid, ...invocation.block);
    this.scheduler.prepare(
      library.func('uint64 texelscope_kernel()')(),
      table,
      geometry,
      invocation.tracer,
      requests.bytes,
    );
    return requests;
  }

  private runBlocks(first: number, last: number, requests: Entries, { onProgress }: Invocation): void {
    const { scheduler, objects } = this;
    let reported = -Infinity;
    const report = (block: number): void => {
      if (performance.now() - reported <= progressMilliseconds) return;
      onProgress((block - first) / (last - first + 1));
      reported = performance.now();
    };
    for (let block = first; block <= last; block++) {
      report(block);
      scheduler.begin(block);
      let count: number;
      for (let fetches = 0; (count = scheduler.step()) > 0; fetches += Math.max(count, leastRoundFetches)) {
        objects.answer(requests, count);
        if (fetches < mostPatientFetches) report(block);
      }
      if (count < 0) throw fault(scheduler.failure());
    }
  }
}
