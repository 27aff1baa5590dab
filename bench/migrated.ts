// Migrated code on the GPU. TEXELSCOPE_LEGACY_NVCC names a CUDA 11 compiler, to time the original beside it.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { hasGpu } from '../test/runner/launches';
import programSource from './rebind.cu?raw';
import { report } from './report';

/** Microseconds by what was timed. */
function measure(compiler: string, source: string): Map<string, string> {
  const program = `${source}.out`;
  execFileSync(compiler, ['-O2', '-arch=native', source, '-o', program]);
  const rows = execFileSync(program, { encoding: 'utf8' }).trim().split('\n');
  return new Map(rows.map((row) => row.split('\t') as [string, string]));
}

export async function benchMigrated(scratch: string): Promise<void> {
  if (!hasGpu) return report('migrated code', 'needs a GPU');
  const folder = path.join(scratch, 'migrated');
  const source = path.join(folder, 'rebind.cu');
  mkdirSync(folder);
  writeFileSync(source, programSource);
  const legacyCompiler = process.env.TEXELSCOPE_LEGACY_NVCC;
  const before = legacyCompiler ? measure(legacyCompiler, source) : undefined;
  execFileSync(process.execPath, ['dist/cli.js', 'migrate', '--write', folder], { stdio: 'pipe' });
  for (const [what, after] of measure('nvcc', source)) {
    report(`migrated: ${what}`, `${after} µs${before ? `, against ${before.get(what)} µs with references` : ''}`);
  }
}
