import type { DeviceSource } from '../../model/launch';
import type { Texture } from '../../model/texture';
import { alignUp } from '../../model/value-layout';
import fetchHeader from '../device/fetch.h?raw';
import { checkSymbol, passedArguments } from '../device/signature';
import {
  type Executor,
  type Invocation,
  type Memory,
  type Placement,
  type Program,
  Scope,
  type Storage,
  wordsOf,
} from '../executor';
import { RunFailure, type RunnerSettings } from '../protocol';
import { Builder, type Built, kernelRegisters } from './builder';
import { Driver } from './driver';
import fingerprintSource from './fingerprint.cu?raw';
import { type Allocation, IsolatedMemory } from './isolated-memory';
import { link, Module } from './module';
import { GpuStorage } from './storage';
import { watchStores } from './watch-stores';

/** Whole words for the fingerprint, and never nothing. */
function paddedSize(size: number): number {
  return alignUp(size + 1, 8);
}

const stackSizeLimit = 0;
const usualStackBytes = 1024;

/**
 * A context reserves a stack for every thread that the GPU can hold, which is some 270 MB on a large one. The driver
 * adds what a kernel is known to need, so only one that may recurse has a use for that reserve.
 */
function callsOwnFunctions(ptx: string): boolean {
  return (ptx.match(/\bcall\b[^;]*/g) ?? []).some((call) => !call.includes('texelscope_'));
}

export class GpuExecutor implements Executor {
  readonly backend = 'gpu';
  readonly device: string;
  readonly shards = 32;
  private readonly driver = new Driver();
  private readonly builder: Builder;
  private readonly isolated?: IsolatedMemory;
  private stackBytes = usualStackBytes;
  private fingerprinter?: { module: Module; sum: bigint };

  constructor(settings: RunnerSettings) {
    const device = this.driver.device(settings.device);
    this.device = device.name;
    this.builder = new Builder(settings, this.driver.version, device.architecture);
    this.driver.call('cuCtxSetCurrent', this.driver.make('cuDevicePrimaryCtxRetain', device.handle));
    if (device.mapsMemory) this.isolated = new IsolatedMemory(this.driver, device.handle);
  }

  compile(source: DeviceSource, symbols: readonly string[], traced: boolean): Program {
    const built = this.builder.build(source, symbols, traced);
    const { kernel, support } = built;
    const image = support ? link(this.driver, [kernel, support], kernelRegisters) : kernel.image;
    const stackBytes = callsOwnFunctions(kernel.ptx) ? usualStackBytes : 0;
    return {
      compiler: built.compiler,
      launch: (invocation) => {
        this.reserveStack(stackBytes);
        this.launch(invocation.watches ? this.watching(built) : image, kernel.loweredNames, invocation);
      },
      free: () => undefined,
    };
  }

  allocate(size: number): Memory {
    const address = this.driver.make('cuMemAlloc_v2', paddedSize(size));
    return this.asMemory({ address, free: () => this.driver.attempt('cuMemFree_v2', address) }, size);
  }

  allocateApart(size: number): Memory {
    return this.isolated ? this.asMemory(this.isolated.allocate(paddedSize(size)), size) : this.allocate(size);
  }

  store(texture: Texture, isSurface: boolean, placement?: Placement): Storage {
    const place = placement ?? ((bytes: number): Memory => this.allocate(bytes));
    return Scope.guard((scope) => new GpuStorage(this.driver, scope, texture, isSurface, place));
  }

  private reserveStack(bytes: number): void {
    if (bytes !== this.stackBytes) this.driver.call('cuCtxSetLimit', stackSizeLimit, bytes);
    this.stackBytes = bytes;
  }

  private asMemory({ address, free }: Allocation, size: number): Memory {
    const { driver } = this;
    driver.call('cuMemsetD8_v2', address, 0, paddedSize(size));
    return {
      address,
      size,
      write: (bytes, offset = 0) => driver.call('cuMemcpyHtoD_v2', address + BigInt(offset), bytes, bytes.length),
      read: (offset, length) => this.read(address + BigInt(offset), length),
      fingerprint: (offset, length) => this.fingerprint(...wordsOf(address, offset, length)),
      free,
    };
  }

  private read(address: bigint, length: number): Uint8Array {
    const bytes = Buffer.allocUnsafeSlow(length);
    if (length > 0) this.driver.call('cuMemcpyDtoH_v2', bytes, address, length);
    return new Uint8Array(bytes.buffer);
  }

  private watching({ kernel, support }: Built): Uint8Array {
    if (!support)
      throw new RunFailure(
        'unavailable',
        "An element's writer cannot be found in a kernel that had to be built whole.",
      );
    const image = Buffer.from(`${watchStores(kernel.ptx)}\0`);
    return link(this.driver, [{ image, isPtx: true }, support], kernelRegisters);
  }

  private launch(image: Uint8Array, [kernelName, ...symbolNames]: readonly string[], invocation: Invocation): void {
    const { driver } = this;
    Scope.during((scope) => {
      const module = scope.own(new Module(driver, image, kernelName!));
      const parameters = passedArguments(invocation.arguments, module.parameterSizes());
      const set = (lowered: string, symbol: Invocation['symbols'][number]): void => {
        const variable = module.variable(lowered);
        if (!variable) return;
        checkSymbol(symbol, variable.size);
        driver.call('cuMemcpyHtoD_v2', variable.address, symbol.bytes, symbol.bytes.length);
      };
      invocation.symbols.forEach((symbol, i) => set(symbolNames[i]!, symbol));
      set('texelscope_tracer', { name: 'tracer', bytes: invocation.tracer });
      invocation.onProgress(0);
      module.launch(invocation.grid, invocation.block, invocation.sharedBytes, parameters);
    });
  }

  private fingerprint(address: bigint, words: number): bigint {
    if (!this.fingerprinter) {
      const source = {
        text: fetchHeader + fingerprintSource,
        kernel: 'fingerprint',
        sites: [],
        includePaths: [],
        defines: [],
      };
      const { image, loweredNames } = this.builder.build(source, ['sum'], false).kernel;
      const module = new Module(this.driver, image, loweredNames[0]!);
      this.fingerprinter = { module, sum: module.variable(loweredNames[1]!)!.address };
    }
    const { module, sum } = this.fingerprinter;
    this.driver.call('cuMemsetD8_v2', sum, 0, 8);
    const parameters = [address, BigInt(words)].map((value) => new Uint8Array(BigUint64Array.of(value).buffer));
    module.launch([512, 1, 1], [256, 1, 1], 0, parameters);
    return new BigUint64Array(this.read(sum, 8).buffer)[0]!;
  }
}
