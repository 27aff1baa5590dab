import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { counted } from '../model/counted';
import { migrate } from '../server/migrate';
import type { Migration, Note } from '../server/migrate/migration';
import { readCompanionFiles } from '../server/project/companions';
import { openProject } from '../server/project/load';
import type { Project } from '../server/project/project';
import { decodeSource } from '../server/project/source-text';
import { writeEdits } from '../server/project/write';
import { applyEdits, editsByFile } from '../server/syntax/edits';
import { Lines } from '../server/syntax/lines';
import type { TextEdit } from '../server/syntax/location';
import { shownPath } from './check-formats/report';
import { exitStatus } from './exit';

const labels: Record<Note['kind'], string> = { left: 'not migrated', manual: 'to do by hand', global: 'note' };

/** In the file's own bytes, so that `patch` takes it whatever the encoding. Latin-1 carries one byte per character. */
function patchOf(file: string, text: string | undefined, edits: readonly TextEdit[]): Buffer {
  const before = text === undefined ? Buffer.alloc(0) : readFileSync(file);
  const { prefix, encoding } = decodeSource(before);
  const after = Buffer.concat([prefix, Buffer.from(applyEdits(text ?? '', edits), encoding)]);
  const name = Buffer.from(shownPath(file)).toString('latin1');
  const from = text === undefined ? '/dev/null' : `a/${name}`;
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const [old, now] = [before.toString('latin1'), after.toString('latin1')];
  return Buffer.from(createTwoFilesPatch(from, `b/${name}`, old, now, undefined, undefined, options), 'latin1');
}

function diffOf(project: Project, { edits }: Migration): Buffer {
  const files = [...editsByFile(edits)].sort(([one], [other]) => (one < other ? -1 : 1));
  return Buffer.concat(files.map(([file, own]) => patchOf(file, project.text(file), own)));
}

function summary({ ported, edits, notes, createdHeader }: Migration, isWritten: boolean): string {
  const files = editsByFile(edits).size;
  const open = notes.filter(({ kind }) => kind !== 'global').length;
  return [
    files === 0
      ? 'Nothing was changed.'
      : `${isWritten ? 'Migrated' : 'Would migrate'} ${counted(ported.length, 'reference')}, changing ${counted(files, 'file')}.`,
    ...(createdHeader ? [`${shownPath(createdHeader)} is new.`] : []),
    ...(open > 0 ? [`${counted(open, 'place needs', 'places need')} a person.`] : []),
    ...(files > 0 && !isWritten ? ['Apply this with --write.'] : []),
  ].join(' ');
}

export async function run(paths: string[], { write = false }: { readonly write?: boolean }): Promise<number> {
  const { project, targets, skipped } = await openProject(paths, { wholeRepository: true, mayWrite: write });
  for (const { file, reason } of skipped) console.error(`${shownPath(file)} was not read: ${reason}.`);
  const given = (paths.length > 0 ? paths : ['.']).map((path) => resolve(path));
  if (skipped.some(({ file }) => given.includes(file))) return exitStatus.couldNotRun;

  const companions = new Map(
    given.filter((path) => statSync(path).isDirectory()).flatMap((folder) => [...readCompanionFiles(folder)]),
  );
  const editable = new Set(targets);
  const migration = migrate(
    project,
    { kind: 'files', paths: targets },
    { mayEdit: (path) => editable.has(path), companions },
  );
  // Places are those of the text as it was read.
  const lines = migration.notes.map(({ kind, at, message }) => {
    const companion = companions.get(at.file);
    const { line, column } = (companion === undefined ? project.lines(at.file) : new Lines(companion)).at(at.start);
    return `${shownPath(at.file)}:${line}:${column}: ${labels[kind]}: ${message}`;
  });

  if (write) await writeEdits(project, migration.edits);
  else process.stdout.write(diffOf(project, migration));
  console.error([...new Set(lines), summary(migration, write)].join('\n'));
  const isLeft = migration.notes.some(({ kind }) => kind !== 'global');
  // Other headers are often UTF-16 for good reason, as Visual Studio's resource.h is.
  const missesCuda = skipped.some(({ file }) => /\.cuh?$/.test(file));
  return isLeft || missesCuda ? exitStatus.problemsFound : exitStatus.fine;
}
