import type { DeviceSource } from '../../model/launch';

export interface CompileJob extends Pick<DeviceSource, 'includePaths' | 'fastMath' | 'isCpp20'> {
  readonly text: string;
  /** Kernels and variables whose names in the binary are wanted. */
  readonly names: readonly string[];
  /** Whether it is to be linked with other code. */
  readonly relocatable: boolean;
  readonly maxRegisters: number;
}

export interface Compiled {
  /** A cubin; or PTX, where the compiler is too old to know the GPU. */
  readonly image: Uint8Array;
  readonly isPtx: boolean;
  readonly ptx: string;
  readonly loweredNames: readonly string[];
}

export interface DeviceCompiler {
  readonly name: string;
  /** As the driver counts: 12040 for 12.4. */
  readonly version: number;
  /** The GPUs that it knows: 90 for compute capability 9.0. */
  readonly architectures: readonly number[];
  /** Throws a `RunFailure` where the code does not compile. */
  compile(job: CompileJob, architecture: number): Compiled;
}

/** For a GPU that is newer than the compiler, the driver finishes the job from PTX. */
export function targetFor({ architectures }: DeviceCompiler, architecture: number): { target: number; isPtx: boolean } {
  const target = Math.max(...architectures.filter((known) => known <= architecture));
  return { target, isPtx: target !== architecture };
}

/** Those that NVRTC and nvcc spell alike. */
export function commonOptions({ includePaths, fastMath, isCpp20, relocatable, maxRegisters }: CompileJob): string[] {
  return [
    `--std=c++${isCpp20 ? 20 : 17}`,
    '--disable-warnings',
    `--maxrregcount=${maxRegisters}`,
    `--relocatable-device-code=${relocatable}`,
    ...(fastMath ? ['--use_fast_math'] : []),
    ...includePaths.map((folder) => `--include-path=${folder}`),
  ];
}
