import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { journalName } from './replace-files';
import { messageOf } from './source-text';

export const sourceExtensions: readonly string[] =
  '.cu .cuh .cuinc .cuhpp .c .cc .cpp .cxx .c++ .h .hh .hpp .hxx .h++ .inl .ipp .tpp .tcc .txx .hcu'.split(' ');

const generatedFolders = new Set(['node_modules', 'CMakeFiles', 'site-packages']);

export interface Skipped {
  readonly file: string;
  readonly reason: string;
}

export function isSourcePath(file: string): boolean {
  return sourceExtensions.includes(path.extname(file).toLowerCase());
}

export function isInside(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}

function isIgnoredFolder(name: string): boolean {
  return name.startsWith('.') || generatedFolders.has(name);
}

/** Whether a search of `folder` would reach the place of `file`, which need not exist. */
export function belongsTo(folder: string, file: string): boolean {
  if (!isInside(folder, file) || path.relative(folder, path.dirname(file)).split(path.sep).some(isIgnoredFolder))
    return false;
  return !existsSync(file) || isInside(realpathSync(folder), realpathSync(file));
}

/** Collects source files, each once however many symbolic links lead to it. */
export class FileFinder {
  readonly skipped: Skipped[] = [];
  /** Those that killed writes left behind. */
  readonly journals: string[] = [];
  /** The path by which each file was first found, by its real path. */
  private readonly found = new Map<string, string>();
  private readonly searched = new Set<string>();
  private readonly links: string[] = [];

  constructor(private readonly isExcluded: (file: string) => boolean) {}

  get files(): string[] {
    return [...this.found.values()];
  }

  /** Returns the path by which the file is known. */
  addFile(file: string, real = realpathSync(file)): string {
    if (!this.found.has(real)) this.found.set(real, file);
    return this.found.get(real)!;
  }

  /** Pauses after each folder. Symbolic links are not followed, so there are no loops. */
  *addFolder(folder: string, isDeep: boolean, real = realpathSync(folder)): Generator<void> {
    if (this.searched.has(real)) return;
    if (isDeep) this.searched.add(real);
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const [file, realFile] = [path.join(folder, entry.name), path.join(real, entry.name)];
        if (entry.name === journalName) this.journals.push(file);
        if (entry.isFile() ? !isSourcePath(file) : isIgnoredFolder(entry.name)) continue;
        if (entry.name.startsWith('._') || this.isExcluded(file)) continue;
        if (entry.isSymbolicLink()) this.links.push(file);
        else if (entry.isFile()) this.addFile(file, realFile);
        else if (isDeep && entry.isDirectory()) yield* this.addFolder(file, true, realFile);
      }
    } catch (error) {
      this.skipped.push({ file: folder, reason: messageOf(error) });
    }
    yield;
  }

  /** Notes the links met so far that lead to no file or folder found by its own name. */
  reportLinks(): void {
    for (const file of this.links.splice(0)) {
      try {
        const real = realpathSync(file);
        const isMissed = statSync(real).isDirectory()
          ? !this.searched.has(real)
          : isSourcePath(file) && !this.found.has(real);
        if (isMissed) this.skipped.push({ file, reason: `it links to ${real}, outside the given paths` });
      } catch {
        if (isSourcePath(file))
          this.skipped.push({ file, reason: 'it is a symbolic link that loops or leads nowhere' });
      }
    }
  }
}
