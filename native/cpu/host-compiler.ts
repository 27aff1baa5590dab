// Builds the scheduler and kernels as shared libraries, with GCC or Clang.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { accessSync, constants, existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { type DeviceSource, lineMarker } from '../../model/launch';
import { compileFailure, describeError, errorsIn } from '../device/compiler-log';
import fetchHeader from '../device/fetch.h?raw';
import footprintHeader from '../device/footprint.h?raw';
import { cpuSites, ownFile, userCode } from '../device/instrument';
import recorderHeader from '../device/recorder.h?raw';
import { cudaHeaders } from '../device/stand-ins';
import { Scope } from '../executor';
import { RunFailure, type RunnerSettings } from '../protocol';
import { scratchFolder } from '../scratch';
import { cacheFolder, findHostCompiler } from '../toolkit';
import assertHeader from './assert.h?raw';
import collectivesHeader from './collectives.h?raw';
import curandHeader from './curand.h?raw';
import interfaceHeader from './interface.h?raw';
import intrinsicsHeader from './intrinsics.h?raw';
import languageHeader from './language.h?raw';
import platformHeader from './platform.h?raw';
import schedulerSource from './scheduler.cpp?raw';

const suffix = process.platform === 'win32' ? '.dll' : '.so';

const options = [
  ...'-std=gnu++17 -O2 -pipe -w -fPIC -fvisibility=hidden -fno-strict-aliasing -fwrapv -fno-math-errno'.split(' '),
  // A GPU fuses a product into the sum that follows it, which decides the last bit of many a coordinate.
  '-ffp-contract=fast',
  // Tuned for some processors, GCC would leave a running sum unfused.
  '--param=avoid-fma-max-bits=0',
  // Vectorizing comes before fusing and would get in its way.
  '-fno-tree-vectorize',
  '-fno-tree-slp-vectorize',
  ...(process.arch === 'x64' ? ['-march=native'] : []),
  // A fortified longjmp refuses to change stacks.
  '-U_FORTIFY_SOURCE',
  ...(process.platform === 'darwin' ? ['-D_XOPEN_SOURCE=700', '-D_DARWIN_C_SOURCE'] : []),
];
const linkOptions = [
  '-shared',
  ...({ win32: ['-static'], darwin: [] }[process.platform as string] ?? ['-Wl,--no-undefined']),
];

const dynamicSharedArray = /\b(?:extern\s+__shared__|__shared__\s+extern)\b([^;[]*?)(\w+)\s*\[\s*\]([^;]*);/g;

/** nvcc preprocesses twice, so a macro may expand to a `#pragma` there. */
const pragmaMacro = /^([ \t]*#[ \t]*define[ \t]+\w+)[ \t]+#[ \t]*pragma[ \t]+unroll\b.*/gm;

/** Errors that mean the CPU lacks something, with the name of that thing. */
const lacking = [
  /unsupported: ([\w ]+)/,
  /^(?:use of undeclared identifier )?'((?:__|cuda|cub\b|thrust|nvcuda|curand|atomic|clock64)\w*)'(?:$| was not| has not| does not)/,
  /^'?((?:cu|nv|mma|thrust|cooperative_groups)[\w/]*(?:\.h|\.cuh|\/\w+))'?(?:: No such file| file not found)/,
  /^(?:use of undeclared identifier )?'((?:erfc?inv|erfcx|normcdfinv|cyl_bessel_i[01]|r?norm)f?)'/,
  /^'(\w+)' (?:is not a member of|in namespace) '(?:cg|cooperative_groups)'/,
];

/** libcu++ is the standard library under another name. */
const libcuHeaders = 'algorithm array cfloat climits cmath complex cstddef cstdint limits tuple type_traits utility'
  .split(' ')
  .map((name) => [`cuda/std/${name}`, `#include <${name}>\nnamespace cuda::std { using namespace ::std; }\n`]);

function sharedFiles(): Record<string, string> {
  const start = lineMarker(ownFile, 1) + interfaceHeader + fetchHeader;
  const headers = Object.entries<string>({
    ...cudaHeaders,
    ...Object.fromEntries(libcuHeaders),
    'assert.h': assertHeader,
    cassert: assertHeader,
    'curand_kernel.h': curandHeader,
  });
  return {
    'scheduler.cpp': start + footprintHeader + recorderHeader + platformHeader + schedulerSource,
    'prelude.h': start + languageHeader + intrinsicsHeader + collectivesHeader + cpuSites(),
    ...Object.fromEntries(headers.map(([name, text]) => [`include/${name}`, text])),
  };
}

/** An `extern` may be declared again, but the reference that takes its place may not. */
function bindDynamicShared(text: string): string {
  const globals = new Set<string>();
  return text.replace(dynamicSharedArray, (_, type: string, name: string, rest: string, offset: number) => {
    const before = text.slice(0, offset);
    const isGlobal = before.split('{').length === before.split('}').length;
    if (isGlobal && globals.has(name)) return '';
    if (isGlobal) globals.add(name);
    return `static ${type} (&${name})[]${rest} = ::texelscope::DynamicShared();`;
  });
}

/** Rewrites what no macro can. */
function forHost(text: string): string {
  return bindDynamicShared(text)
    .replace(/\b__asm(?:__)?\b/g, 'asm')
    .replace(pragmaMacro, '$1');
}

function exportsOf(kernel: string, symbols: readonly string[]): string {
  const variables = symbols.map((name) => `texelscope::variable(${name}), `).join('');
  return `typedef texelscope::EntryPoint<${kernel}> TexelscopeEntry;
    TEXELSCOPE_EXPORT texelscope::Kernel* texelscope_kernel() { return TexelscopeEntry::describe(); }
    TEXELSCOPE_EXPORT size_t texelscope_parameter(int texelscope_index) { return TexelscopeEntry::sizes[texelscope_index]; }
    TEXELSCOPE_EXPORT void texelscope_variable(int texelscope_index, texelscope::Variable* texelscope_found) {
      const texelscope::Variable texelscope_all[] = {${variables}{}};
      *texelscope_found = texelscope_all[texelscope_index];
    }\n`;
}

/** Where the home folder is read-only, as in many containers, the runner's own temporary folder has to do. */
function writableCache(): string {
  try {
    mkdirSync(cacheFolder(), { recursive: true });
    accessSync(cacheFolder(), constants.W_OK);
    return cacheFolder();
  } catch {
    return tmpdir();
  }
}

export class HostCompiler {
  readonly path: string;
  readonly name: string;
  private folder?: string;

  constructor(settings: RunnerSettings) {
    const program = findHostCompiler(settings);
    if (!program) {
      const missing = settings.compiler ? `The C++ compiler ${settings.compiler} was not` : 'No C++ compiler was';
      throw new RunFailure('unavailable', `${missing} found. To run kernels on the CPU, install g++ or clang++.`);
    }
    this.path = program;
    this.name = spawnSync(program, ['--version'], { encoding: 'utf8' }).stdout?.split(/\r?\n/)[0] || program;
  }

  schedulerLibrary(): string {
    return path.join(this.prepare(), `scheduler${suffix}`);
  }

  /** Returns the path of the library, which it puts in `folder`. */
  buildKernel(source: DeviceSource, symbols: readonly string[], traced: boolean, folder: string): string {
    const prepared = this.prepare();
    const code = userCode({ ...source, text: `#include <assert.h>\n${forHost(source.text)}` }, traced);
    writeFileSync(path.join(folder, 'kernel.cpp'), code + exportsOf(source.kernel, symbols));
    const includes = [path.join(prepared, 'include'), ...source.includePaths].map((include) => `-I${include}`);
    const prelude = ['-include', path.join(prepared, 'prelude.h')];
    const standard = source.isCpp20 ? ['-std=gnu++20'] : [];
    this.run(
      folder,
      [...standard, ...prelude, ...includes, ...linkOptions, 'kernel.cpp', '-o', `kernel${suffix}`],
      code,
    );
    return path.join(folder, `kernel${suffix}`);
  }

  /** Builds what all kernels share, once for each compiler and processor, and returns its folder. */
  private prepare(): string {
    if (this.folder) return this.folder;
    const files = sharedFiles();
    const key = JSON.stringify([this.path, this.name, cpus()[0]?.model, options, files]);
    const folder = path.join(writableCache(), `cpu-${createHash('sha256').update(key).digest('hex').slice(0, 16)}`);
    if (!existsSync(folder)) Scope.during((scope) => this.buildShared(files, folder, scope));
    return (this.folder = folder);
  }

  private buildShared(files: Record<string, string>, folder: string, scope: Scope): void {
    const draft = scope.own(scratchFolder(path.dirname(folder))).path;
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(draft, name)), { recursive: true });
      writeFileSync(path.join(draft, name), text);
    }
    this.run(draft, [...linkOptions, 'scheduler.cpp', '-o', `scheduler${suffix}`]);
    // Clang's precompiled headers remember their folder, which is about to be renamed.
    if (!this.name.includes('clang')) this.run(draft, ['-x', 'c++-header', 'prelude.h', '-o', 'prelude.h.gch']);
    try {
      renameSync(draft, folder);
    } catch (error) {
      // Another runner may have got there first.
      if (!existsSync(folder)) throw error;
    }
  }

  private run(cwd: string, more: readonly string[], code = ''): void {
    const env = { ...process.env, LC_ALL: 'C' };
    const { status, stderr, error } = spawnSync(this.path, [...options, ...more], { cwd, env, encoding: 'utf8' });
    if (status === 0) return;
    const log = stderr || String(error);
    for (const found of errorsIn(log, code)) {
      const construct = lacking.map((pattern) => pattern.exec(found.message)?.[1]).find(Boolean);
      if (!construct) continue;
      const named = { ...found, message: `The CPU executor cannot run ${construct}. This kernel needs a GPU.` };
      throw new RunFailure('unsupported', describeError(named), [named]);
    }
    throw compileFailure(path.basename(this.path), log, code);
  }
}
