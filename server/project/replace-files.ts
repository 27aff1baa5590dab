import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import * as v from 'valibot';
import { readJsonFile } from './json-file';
import { messageOf } from './source-text';

export interface Replacement {
  readonly file: string;
  /** Absent for a new file. */
  readonly before: Buffer | undefined;
  readonly after: Buffer;
}

/** Exists only while files are renamed into place. It lets the next run finish for one that was killed. */
export const journalName = '.texelscope-journal.json';

const journalSchema = v.object({
  version: v.literal(1),
  files: v.array(v.object({ file: v.string(), before: v.optional(v.string()) })),
});

const interruptions = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Writes every new version beside its file, and only then renames them into place, with interruptions held back. */
export async function replaceFiles(replacements: readonly Replacement[]): Promise<void> {
  let held: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals): void => void (held = signal);
  for (const signal of interruptions) process.on(signal, hold);
  try {
    if (replacements.length > 0) replaceAllOrNone(replacements);
  } finally {
    // Signals arrive between two turns of the event loop.
    await setImmediate();
    await setImmediate();
    for (const signal of interruptions) process.off(signal, hold);
    if (held) process.kill(process.pid, held);
  }
}

/** Renames into place what a killed run had staged. */
export function finishReplacing(journal: string): void {
  const pending = readJsonFile(journal, journalSchema)
    .files.map(({ file, before }) => ({ file: path.resolve(path.dirname(journal), file), before }))
    .filter(({ file }) => fs.existsSync(stagedName(file)));
  const edited = pending.find(
    ({ file, before }) => before !== (fs.existsSync(file) ? digest(fs.readFileSync(file)) : undefined),
  );
  if (edited) {
    const staged = stagedName(edited.file);
    throw new Error(
      `${edited.file} has changed since a write was interrupted. Merge ${staged} into it, and delete that.`,
    );
  }
  for (const { file } of pending) fs.renameSync(stagedName(file), file);
  fs.rmSync(journal);
}

function replaceAllOrNone(replacements: readonly Replacement[]): void {
  const journal = path.join(path.dirname(replacements[0]!.file), journalName);
  const files = replacements.map(({ file, before }) => ({
    file: path.relative(path.dirname(journal), file),
    before: before && digest(before),
  }));
  const done: Replacement[] = [];
  let current = journal;
  try {
    for (const { file, after } of replacements) stage((current = file), after);
    replace((current = journal), Buffer.from(JSON.stringify({ version: 1, files })));
    for (const replacement of replacements) {
      current = replacement.file;
      fs.renameSync(stagedName(current), current);
      done.push(replacement);
    }
  } catch (error) {
    removeIfThere(journal);
    for (const { file, before } of done) {
      if (before) replace(file, before);
      else fs.rmSync(file);
    }
    for (const file of [journal, ...replacements.map((each) => each.file)]) removeIfThere(stagedName(file));
    throw new Error(`Cannot write ${current}: ${messageOf(error)}. No file was changed.`, { cause: error });
  }
  fs.rmSync(journal);
}

function digest(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

function stagedName(file: string): string {
  return path.join(path.dirname(file), `.${path.basename(file)}.texelscope-new`);
}

function removeIfThere(file: string): void {
  if (fs.existsSync(file)) fs.rmSync(file);
}

function stage(file: string, bytes: Buffer): void {
  const original = fs.statSync(file, { throwIfNoEntry: false });
  if (original && (original.mode & 0o222) === 0) throw new Error('it is read-only');
  if (original) fs.accessSync(file, fs.constants.W_OK);
  const staged = stagedName(file);
  removeIfThere(staged);
  fs.writeFileSync(staged, bytes, { flag: 'wx', mode: original?.mode, flush: true });
  if (!original) return;
  if (process.getuid?.() === 0) fs.chownSync(staged, original.uid, original.gid);
  fs.chmodSync(staged, original.mode);
}

function replace(file: string, bytes: Buffer): void {
  stage(file, bytes);
  fs.renameSync(stagedName(file), file);
}
