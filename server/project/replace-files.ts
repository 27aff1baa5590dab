import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { messageOf } from './source-text';

export interface Replacement {
  readonly file: string;
  /** Absent for a new file. */
  readonly before: Buffer | undefined;
  readonly after: Buffer;
}

const interruptions = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Writes every new version beside its file, and only then renames them into place, with interruptions held back. */
export async function replaceFiles(replacements: readonly Replacement[]): Promise<void> {
  let held: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals): void => void (held = signal);
  for (const signal of interruptions) process.on(signal, hold);
  const done: Replacement[] = [];
  let current = '';
  try {
    for (const { file, after } of replacements) stage((current = file), after);
    for (const replacement of replacements) {
      fs.renameSync(stagedName((current = replacement.file)), current);
      done.push(replacement);
    }
  } catch (error) {
    for (const replacement of done) undo(replacement);
    for (const { file } of replacements) if (fs.existsSync(stagedName(file))) fs.rmSync(stagedName(file));
    throw new Error(`Cannot write ${current}: ${messageOf(error)}. No file was changed.`, { cause: error });
  } finally {
    // Signals arrive between two turns of the event loop.
    await setImmediate();
    await setImmediate();
    for (const signal of interruptions) process.off(signal, hold);
    if (held) process.kill(process.pid, held);
  }
}

function stagedName(file: string): string {
  return path.join(path.dirname(file), `.${path.basename(file)}.texelscope-new`);
}

function stage(file: string, bytes: Buffer): void {
  const original = fs.statSync(file, { throwIfNoEntry: false });
  if (original && (original.mode & 0o222) === 0) throw new Error('it is read-only');
  if (original) fs.accessSync(file, fs.constants.W_OK);
  const staged = stagedName(file);
  fs.rmSync(staged, { force: true });
  fs.writeFileSync(staged, bytes, { flag: 'wx', mode: original?.mode, flush: true });
  if (!original) return;
  if (process.getuid?.() === 0) fs.chownSync(staged, original.uid, original.gid);
  fs.chmodSync(staged, original.mode);
}

function undo({ file, before }: Replacement): void {
  if (!before) return fs.rmSync(file);
  stage(file, before);
  fs.renameSync(stagedName(file), file);
}
