import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lineMarker } from '../../model/launch';
import { compileFailure } from '../device/compiler-log';
import { ownFile } from '../device/instrument';
import { Scope } from '../executor';
import { scratchFolder } from '../scratch';
import { commonOptions, type Compiled, type CompileJob, type DeviceCompiler, targetFor } from './compiler';
import { versionText } from './driver';

/** What NVRTC's prelude declares without being asked. */
const impliedHeaders = ['cassert', 'cfloat', 'climits', 'cstdint', 'cstdio', 'cuda.h'];

/** Slower than NVRTC, but it has the host's headers. */
export class Nvcc implements DeviceCompiler {
  readonly name: string;
  readonly version: number;
  readonly architectures: readonly number[];

  constructor(
    readonly path: string,
    private readonly hostCompiler?: string,
  ) {
    const ask = (option: string): string => spawnSync(path, [option], { encoding: 'utf8' }).stdout ?? '';
    const release = /release (\d+)\.(\d+)/.exec(ask('--version'));
    this.architectures = (ask('--list-gpu-code').match(/\d+/g) ?? []).map(Number);
    this.version = Number(release?.[1] ?? 0) * 1000 + Number(release?.[2] ?? 0) * 10;
    this.name = `nvcc ${versionText(this.version)}`;
  }

  compile(job: CompileJob, architecture: number): Compiled {
    return Scope.during((scope) => {
      const folder = scope.own(scratchFolder()).path;
      // Taking an address instantiates a template, and makes the PTX spell out the mangled name.
      const addresses = job.names.map(
        (name, i) => `__device__ const void* texelscope_name${i} = (const void*)&${name};\n`,
      );
      const includes = impliedHeaders.map((header) => `#include <${header}>\n`);
      const text = [...includes, lineMarker(ownFile, 1), job.text, ...addresses].join('');
      writeFileSync(join(folder, 'kernel.cu'), text);
      const { target, isPtx } = targetFor(this, architecture);
      const options = [
        ...commonOptions(job),
        ...(this.hostCompiler ? [`--compiler-bindir=${this.hostCompiler}`] : []),
        `--gpu-architecture=sm_${target}`,
        '--expt-relaxed-constexpr',
        '--extended-lambda',
        '--cubin',
        '--keep',
        'kernel.cu',
      ];
      const { status, stdout, stderr, error } = spawnSync(this.path, options, { cwd: folder, encoding: 'utf8' });
      if (status !== 0) throw compileFailure(this.name, stdout || stderr ? stdout + stderr : String(error), job.text);
      const ptx = readFileSync(join(folder, 'kernel.ptx'), 'utf8');
      const loweredNames = job.names.map(
        (_, i) => new RegExp(`texelscope_name${i} = (?:generic\\()?([\\w$]+)`).exec(ptx)?.[1] ?? '',
      );
      const image = isPtx ? Buffer.from(`${ptx}\0`) : readFileSync(join(folder, 'kernel.cubin'));
      return { image, isPtx, ptx, loweredNames };
    });
  }
}
