// Chooses device compilers, and turns a device source into code for one kind of GPU.
import { sep } from 'node:path';
import type { DeviceSource } from '../../model/launch';
import fetchHeader from '../device/fetch.h?raw';
import footprintHeader from '../device/footprint.h?raw';
import { gpuSites, userCode } from '../device/instrument';
import recorderHeader from '../device/recorder.h?raw';
import { RunFailure, type RunnerSettings } from '../protocol';
import { findNvrtcLibraries, findToolkits } from '../toolkit';
import type { Compiled, DeviceCompiler } from './compiler';
import { versionText } from './driver';
import { Nvcc } from './nvcc';
import { Nvrtc } from './nvrtc';
import supportSource from './support.cu?raw';
import supportHeader from './support.h?raw';

/** Leaves room for the largest block. */
export const kernelRegisters = 64;
/** What a kernel calls may use no more than the kernel, and `__launch_bounds__` can ask for as few as this. */
const supportRegisters = 32;
const recorder = fetchHeader + supportHeader + footprintHeader + recorderHeader + supportSource;

/** Every NVRTC and nvcc, the preferred first. Each is started only when the caller reaches it. */
export function* deviceCompilers(settings: RunnerSettings, kind: 'nvrtc' | 'nvcc'): Generator<Nvrtc | Nvcc> {
  const toolkits = findToolkits(settings);
  if (kind === 'nvcc') {
    for (const { nvcc } of toolkits) if (nvcc) yield new Nvcc(nvcc, settings.compiler);
    return;
  }
  for (const library of findNvrtcLibraries(toolkits)) {
    const headers = toolkits.find(({ root }) => library.startsWith(root + sep))?.include;
    try {
      yield new Nvrtc(library, headers);
    } catch {
      // One for another processor, or older than 11.2.
      continue;
    }
  }
}

/** A driver loads binaries from compilers up to the end of its own major version. */
function driverAccepts(driverVersion: number, compilerVersion: number): boolean {
  return Math.floor(compilerVersion / 1000) <= Math.floor(driverVersion / 1000);
}

export interface Built {
  readonly compiler: string;
  readonly kernel: Compiled;
  /** What the kernel must be linked with, if it does not hold the recorder itself. */
  readonly support?: Compiled;
}

export class Builder {
  private readonly chosen = new Map<string, DeviceCompiler | undefined>();
  private readonly supports = new Map<DeviceCompiler, Compiled>();
  private readonly passedOver: string[] = [];

  constructor(
    private readonly settings: RunnerSettings,
    private readonly driverVersion: number,
    private readonly architecture: number,
    private readonly findCompilers: (
      ...args: Parameters<typeof deviceCompilers>
    ) => Iterable<DeviceCompiler> = deviceCompilers,
  ) {
    if (this.choose('nvrtc') ?? this.choose('nvcc')) return;
    const cuda = `CUDA ${versionText(driverVersion)}`;
    const found = this.passedOver.join(' and ');
    throw new RunFailure(
      'unavailable',
      found
        ? `The driver supports ${cuda}, and this GPU cannot run what ${found} builds. Update the driver, or install a toolkit that fits both.`
        : `Neither NVRTC nor nvcc was found. Install the toolkit of ${cuda} or earlier, or set CUDA_PATH to its folder.`,
    );
  }

  /** Tries NVRTC, and then nvcc. */
  build(source: DeviceSource, symbols: readonly string[], traced: boolean): Built {
    let failure: RunFailure | undefined;
    for (const kind of ['nvrtc', 'nvcc'] as const) {
      const compiler = this.choose(kind);
      try {
        if (compiler) return this.buildWith(compiler, source, symbols, traced);
      } catch (error) {
        if (!(error instanceof RunFailure)) throw error;
        // An nvcc that fails without blaming a line lacks a host compiler, and says nothing about the kernel.
        if (!failure || error.messages.some((message) => message.at)) failure = error;
        // Half-typed code is no more to nvcc's liking, and waiting to hear so would slow live editing.
        if (/^(expected |unrecognized token|missing closing)/.test(error.messages[0]?.message ?? '')) break;
      }
    }
    throw failure;
  }

  private buildWith(
    compiler: DeviceCompiler,
    source: DeviceSource,
    symbols: readonly string[],
    traced: boolean,
  ): Built {
    const compile = (prelude: string, relocatable: boolean): Compiled => {
      const text = prelude + userCode(source, traced);
      const job = { ...source, text, names: [source.kernel, ...symbols], relocatable, maxRegisters: kernelRegisters };
      return compiler.compile(job, this.architecture);
    };
    // Linking spares each edit the recorder's compile time, but a driver's linker reads nothing newer than itself.
    if (traced && compiler.version <= this.driverVersion) {
      const kernel = compile(fetchHeader + supportHeader + gpuSites(source), true);
      return { compiler: compiler.name, kernel, support: this.supportFor(compiler) };
    }
    return { compiler: compiler.name, kernel: compile(traced ? recorder + gpuSites(source) : '', false) };
  }

  private supportFor(compiler: DeviceCompiler): Compiled {
    if (!this.supports.has(compiler)) {
      const job = { text: recorder, names: [], includePaths: [], relocatable: true, maxRegisters: supportRegisters };
      this.supports.set(compiler, compiler.compile(job, this.architecture));
    }
    return this.supports.get(compiler)!;
  }

  private choose(kind: 'nvrtc' | 'nvcc'): DeviceCompiler | undefined {
    if (this.chosen.has(kind)) return this.chosen.get(kind);
    this.chosen.set(kind, undefined);
    for (const compiler of this.findCompilers(this.settings, kind)) {
      const knowsGpu = compiler.architectures.some((known) => known <= this.architecture);
      if (knowsGpu && driverAccepts(this.driverVersion, compiler.version))
        return this.chosen.set(kind, compiler).get(kind);
      this.passedOver.push(compiler.name);
    }
    return undefined;
  }
}
