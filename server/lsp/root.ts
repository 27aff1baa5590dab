import { existsSync } from 'node:fs';
import type { Location as ProtocolLocation, Position, Range } from 'vscode-languageserver';
import { Engine } from '../engine';
import { isInside, type Skipped } from '../project/find-files';
import { openProject, type OpenedProject } from '../project/load';
import { Project } from '../project/project';
import { readSource } from '../project/source-text';
import type { Finding } from '../rules/finding';
import type { Location } from '../syntax/location';
import type { Documents } from './documents';

export interface Cursor {
  readonly root: Root;
  readonly file: string;
  readonly offset: number;
}

/**
 * One folder's project: its files on disk, overlaid with those that are open in the editor.
 * Until it has been read whole, a small project of the open files and their neighbours stands in for it.
 */
export class Root {
  engine = new Engine(new Project());
  /** Whether scans take in the rest of the repository around the folder. */
  seesRepository = false;
  private lastScan?: OpenedProject;
  /** The files that changed while a scan was reading, which it may have missed. */
  private readonly missed = new Set<string>();
  private openWhenRead = '';

  constructor(
    readonly folder: string,
    private readonly documents: Documents,
    private readonly scanned = folder,
  ) {}

  get project(): Project {
    return this.engine.sources;
  }

  get isWhole(): boolean {
    return this.lastScan !== undefined;
  }

  get skipped(): readonly Skipped[] {
    return this.lastScan?.skipped ?? [];
  }

  contains(file: string): boolean {
    return isInside(this.folder, file);
  }

  /** Whether the project's settings take in this file of the folder. */
  accepts(file: string): boolean {
    return this.lastScan?.accepts(file) ?? false;
  }

  /** None for a file that the project's settings exclude, even while it is open. */
  findings(file: string): readonly Finding[] {
    return this.lastScan?.isExcluded(file) ? [] : this.engine.findings([file]);
  }

  async scan(pause: () => Promise<void>, signal?: AbortSignal): Promise<void> {
    // The first scan fills a project of its own, so that its progress does not void the answers given meanwhile.
    const inPlace = this.isWhole && { project: this.project, isOpen: this.isOpen };
    const wholeRepository = this.seesRepository || undefined;
    if (inPlace) this.missed.clear();
    this.lastScan = await openProject([this.scanned], {
      ...inPlace,
      wholeRepository,
      savesMemory: true,
      signal,
      pause,
    });
    if (!inPlace) this.engine = new Engine(this.lastScan.project);
    const overlaid = this.documents.paths().filter((file) => this.project.text(file) !== undefined);
    for (const file of new Set([...this.missed, ...overlaid])) this.refresh(file);
  }

  /** Brings the stand-in up to date with the files that are open. */
  async readNeighbours(): Promise<void> {
    if (this.isWhole) return;
    const open = this.documents.paths().filter((file) => this.project.text(file) !== undefined && existsSync(file));
    if (open.length === 0 || open.join() === this.openWhenRead) return;
    this.openWhenRead = open.join();
    // A fault in the project's settings is for the scan to report.
    await openProject(open, { project: this.project, isOpen: this.isOpen, wholeRepository: false }).catch(() => {});
  }

  /** Takes a file from the editor if it is open, and otherwise from the disk. */
  refresh(file: string): void {
    this.missed.add(file);
    const open = this.documents.at(file);
    const isKnown = this.project.text(file) !== undefined;
    try {
      if (open) this.project.setFile(file, open.getText());
      else if (isKnown || this.accepts(file)) this.project.setFile(file, readSource(file));
    } catch {
      // It is gone, or no longer text.
      this.project.deleteFile(file);
    }
  }

  offset(file: string, { line, character }: Position): number {
    return this.project.lines(file).offsetOf({ line: line + 1, column: character + 1 });
  }

  range({ file, start, end }: Location): Range {
    return { start: this.position(file, start), end: this.position(file, end) };
  }

  location(at: Location): ProtocolLocation {
    return { uri: this.documents.uriOf(at.file), range: this.range(at) };
  }

  private readonly isOpen = (file: string): boolean => this.documents.at(file) !== undefined;

  private position(file: string, offset: number): Position {
    const { line, column } = this.project.lines(file).at(offset);
    return { line: line - 1, character: column - 1 };
  }
}
