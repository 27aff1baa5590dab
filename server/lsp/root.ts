import type { Location as ProtocolLocation, Position, Range } from 'vscode-languageserver';
import { Engine } from '../engine';
import { isInside, type Skipped } from '../project/find-files';
import { openProject, type OpenedProject } from '../project/load';
import { Project } from '../project/project';
import { readSource } from '../project/source-text';
import type { Location } from '../syntax/location';
import type { Documents } from './documents';

export interface Cursor {
  readonly root: Root;
  readonly file: string;
  readonly offset: number;
}

/** One folder's project: its files on disk, overlaid with those that are open in the editor. */
export class Root {
  readonly project = new Project();
  readonly engine = new Engine(this.project);
  /** Whether scans take in the rest of the repository around the folder. */
  seesRepository = false;
  private lastScan?: OpenedProject;

  constructor(
    readonly folder: string,
    private readonly documents: Documents,
    private readonly scanned = folder,
  ) {}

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

  async scan(signal: AbortSignal, pause: () => Promise<void>): Promise<void> {
    const { project, seesRepository: wholeRepository } = this;
    const isOpen = (file: string): boolean => this.documents.at(file) !== undefined;
    this.lastScan = await openProject([this.scanned], { project, wholeRepository, signal, pause, isOpen });
  }

  /** Takes a file from the editor if it is open, and otherwise from the disk. */
  refresh(file: string): void {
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

  private position(file: string, offset: number): Position {
    const { line, column } = this.project.lines(file).at(offset);
    return { line: line - 1, character: column - 1 };
  }
}
