import { readFileSync } from 'node:fs';
import path from 'node:path';
import { findProjectRoot } from '../server/project/load';
import { lineCount, writeLoneFile } from './inputs';

/** A file to edit or check, in its project. */
export interface Subject {
  readonly title: string;
  readonly file: string;
  readonly folder: string;
}

export function generatedSubject(folder: string): Subject {
  return { title: 'a generated file of 2,000 lines', file: writeLoneFile(folder, 2000), folder };
}

export function ownSubject(given: string): Subject {
  const file = path.resolve(given);
  const folder = findProjectRoot(file);
  const lines = lineCount(readFileSync(file, 'latin1')).toLocaleString('en');
  return { title: `${path.basename(file)} of ${path.basename(folder)}, ${lines} lines`, file, folder };
}
