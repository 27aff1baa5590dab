import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import koffi, { type LibraryHandle } from 'koffi/indirect';
import { lineMarker } from '../../model/launch';
import { compileFailure } from '../device/compiler-log';
import { ownFile } from '../device/instrument';
import { cudaHeaders, emptyHeaders } from '../device/stand-ins';
import { commonOptions, type Compiled, type CompileJob, type DeviceCompiler, targetFor } from './compiler';
import { textOf, versionText } from './driver';
import standardLibrary from './standard-library.h?raw';

const signatures = {
  nvrtcVersion: 'void *, void *',
  nvrtcGetNumSupportedArchs: 'void *',
  nvrtcGetSupportedArchs: 'void *',
  nvrtcCreateProgram: 'void *, str, str, int, const char **, const char **',
  nvrtcAddNameExpression: 'uint64, str',
  nvrtcCompileProgram: 'uint64, int, const char **',
  nvrtcGetProgramLogSize: 'uint64, void *',
  nvrtcGetProgramLog: 'uint64, void *',
  nvrtcGetCUBINSize: 'uint64, void *',
  nvrtcGetCUBIN: 'uint64, void *',
  nvrtcGetPTXSize: 'uint64, void *',
  nvrtcGetPTX: 'uint64, void *',
  nvrtcGetLoweredName: 'uint64, str, _Out_ str *',
  nvrtcDestroyProgram: 'void *',
};
type Functions = Record<keyof typeof signatures, (...args: unknown[]) => number>;

const standardHeaders = emptyHeaders(`assert.h cassert float.h cfloat limits.h climits math.h cmath stddef.h cstddef
  stdint.h cstdint inttypes.h stdio.h cstdio stdlib.h cstdlib string.h cstring stdbool.h time.h ctime algorithm array
  chrono fstream iostream limits map memory sstream stdexcept string type_traits utility vector`);

function bind(library: LibraryHandle): Functions {
  const bound = Object.entries(signatures).map(([name, list]) => [name, library.func(`int ${name}(${list})`)]);
  return Object.fromEntries(bound) as Functions;
}

export class Nvrtc implements DeviceCompiler {
  readonly name: string;
  readonly version: number;
  readonly architectures: readonly number[];
  private readonly api: Functions;
  private readonly headers: Record<string, string> = { ...standardHeaders, ...cudaHeaders };

  /** `toolkitInclude` is a folder with the toolkit's headers, if there is one. */
  constructor(
    readonly path: string,
    private readonly toolkitInclude?: string,
  ) {
    // Windows looks for NVRTC's builtins library on the PATH, not beside NVRTC.
    if (process.platform === 'win32') process.env.PATH += delimiter + dirname(path);
    this.api = bind(koffi.load(path));
    const [major, minor, count] = [new Int32Array(1), new Int32Array(1), new Int32Array(1)] as const;
    this.api.nvrtcVersion(major, minor);
    this.version = major[0]! * 1000 + minor[0]! * 10;
    this.name = `NVRTC ${versionText(this.version)}`;
    this.api.nvrtcGetNumSupportedArchs(count);
    const architectures = new Int32Array(count[0]!);
    this.api.nvrtcGetSupportedArchs(architectures);
    this.architectures = [...architectures];
    for (const header of ['cuda_bf16.h', 'cuda_fp16.h', 'cuComplex.h']) {
      if (toolkitInclude && existsSync(join(toolkitInclude, header))) delete this.headers[header];
    }
  }

  compile(job: CompileJob, architecture: number): Compiled {
    const { api, headers, toolkitInclude } = this;
    const { target, isPtx } = targetFor(this, architecture);
    const options = [
      ...commonOptions(job),
      `--gpu-architecture=${isPtx ? 'compute' : 'sm'}_${target}`,
      '--device-as-default-execution-space',
      ...(toolkitInclude ? [toolkitInclude, join(toolkitInclude, 'cccl')] : []).map(
        (folder) => `--include-path=${folder}`,
      ),
    ];
    const handle = new BigUint64Array(1);
    const names = Object.keys(headers);
    const text = lineMarker(ownFile, 1) + standardLibrary + job.text;
    api.nvrtcCreateProgram(handle, text, 'kernel.cu', names.length, Object.values(headers), names);
    const program = handle[0]!;
    try {
      const expressions = job.names.map((name) => `&${name}`);
      for (const expression of expressions) api.nvrtcAddNameExpression(program, expression);
      if (api.nvrtcCompileProgram(program, options.length, options) !== 0) {
        throw compileFailure(this.name, textOf(this.output(program, 'ProgramLog')), job.text);
      }
      const ptx = this.output(program, 'PTX');
      const loweredNames = expressions.map((expression) => {
        const lowered: [string | null] = [null];
        api.nvrtcGetLoweredName(program, expression, lowered);
        return lowered[0] ?? '';
      });
      return { image: isPtx ? ptx : this.output(program, 'CUBIN'), isPtx, ptx: textOf(ptx), loweredNames };
    } finally {
      api.nvrtcDestroyProgram(handle);
    }
  }

  private output(program: bigint, what: 'ProgramLog' | 'PTX' | 'CUBIN'): Buffer {
    const size = new BigUint64Array(1);
    this.api[`nvrtcGet${what}Size`](program, size);
    const bytes = Buffer.alloc(Number(size[0]));
    this.api[`nvrtcGet${what}`](program, bytes);
    return bytes;
  }
}
