import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const folder = path.join(import.meta.dirname, 'programs');

export const programs = readdirSync(folder).filter((name) => !name.includes('.'));

/** A program's sources by their path under programs/, with the header that all share. */
export function sourcesOf(program) {
  const own = readdirSync(path.join(folder, program)).filter((name) => name !== 'expected.txt');
  const names = ['kit.h', ...own.map((name) => `${program}/${name}`)];
  return Object.fromEntries(names.map((name) => [name, readFileSync(path.join(folder, name), 'utf8')]));
}

/** What it printed on an H100 under the CUDA 11.8 runtime. */
export function expectedOf(program) {
  return readFileSync(path.join(folder, program, 'expected.txt'), 'utf8');
}
