import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { applyEdits, editsByFile } from '../syntax/edits';
import type { TextEdit } from '../syntax/location';
import type { Project } from './project';
import { replaceFiles, type Replacement } from './replace-files';
import { decodeSource } from './source-text';

/**
 * Applies edits to the files on disk and to `project`: all of them or, with an error, none. Every other byte stays.
 * An edit to a file that does not exist creates it.
 */
export async function writeEdits(project: Project, edits: readonly TextEdit[]): Promise<void> {
  const texts = [...editsByFile(edits)].map(([file, own]) => ({
    file,
    text: applyEdits(project.text(file) ?? '', own),
  }));
  const changed = texts.filter(({ file, text }) => text !== project.text(file));
  await replaceFiles(changed.map(({ file, text }) => replacementFor(file, project.text(file), text)));
  for (const { file, text } of changed) project.setFile(file, text);
}

function replacementFor(file: string, analysed: string | undefined, text: string): Replacement {
  const before = existsSync(file) ? readFileSync(file) : undefined;
  const source = before && decodeSource(before);
  if (source?.text !== analysed) {
    throw new Error(
      `${file} ${analysed === undefined ? 'already exists' : 'has changed since it was read'}. Nothing was written.`,
    );
  }
  if (!source) return { file, before, after: Buffer.from(text) };
  const bytes = Buffer.from(text, source.encoding);
  if (bytes.toString(source.encoding) !== text) {
    throw new Error(`${file} is not UTF-8, and cannot hold the new text. Nothing was written.`);
  }
  return { file: realpathSync(file), before, after: Buffer.concat([source.prefix, bytes]) };
}
