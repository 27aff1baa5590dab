import { predefinedMacros } from '../syntax/dialect';
import { Document } from '../syntax/document';
import type { Flags, SourceFile, Sources } from '../syntax/ir';
import { Lines } from '../syntax/lines';
import { scanDirectives, type Directive, type HeaderName } from '../syntax/preprocess/directive';
import type { Surroundings } from '../syntax/preprocess/plan';
import { textureCalls, textureSwitchesIn } from './build-switches';
import { CompileFlags, type FlagSources } from './compile-flags';
import { definitionMark, summarize } from './file-summary';
import { asDefinition } from './flags';
import { IncludeGraph, type ProjectFile } from './include-graph';
import { MentionIndex } from './mention-index';
import type { Settings } from './settings';

export interface ProjectOptions extends FlagSources {
  /** Other paths by which includes reach files of the project, through symbolic links. */
  readonly links?: ReadonlyMap<string, string>;
  readonly rules?: Settings['rules'];
}

/** The files under analysis. It does no I/O: it is handed their text, by absolute path. */
export class Project implements Sources {
  private changes = 0;
  private options: ProjectOptions = {};
  private flags = new CompileFlags({});
  private readonly files = new Map<string, ProjectFile>();
  private sortedPaths: readonly string[] | undefined;
  private readonly index = new MentionIndex();
  private readonly lineTables = new Map<string, Lines>();
  private readonly predefinitions = new Map<string, readonly Directive[]>();
  /** The documents that have been read, and so depend on other files' directives. */
  private readonly planned = new Set<Document>();
  /** The build switches that are taken to be on. */
  private switches = { version: -1, names: [] as readonly string[] };
  private graph: IncludeGraph | undefined;

  private readonly surroundings: Surroundings = {
    directivesOf: (file) => this.files.get(file)?.document.directives ?? [],
    predefinedFor: (file) => this.predefinedFor(file),
    forcedIncludesOf: (file) => this.flagsOf(file).forcedIncludes ?? [],
    resolve: (from, name, root) => this.includeGraph().resolve(from, name, root),
  };

  constructor(options: ProjectOptions = {}) {
    this.setOptions(options);
  }

  get version(): number {
    return this.changes;
  }

  /** The severities that the project file sets. */
  get rules(): Settings['rules'] {
    return this.options.rules ?? {};
  }

  setOptions(options: ProjectOptions): void {
    this.options = options;
    this.flags = new CompileFlags(options);
    const defines = [options, ...new Set(options.commands?.values())].flatMap((flags) => flags.defines ?? []);
    this.index.setOutsideDefinitions(defines.map(asDefinition));
    this.forgetIncludes();
    this.changes++;
  }

  setFile(path: string, text: string): void {
    const file = this.files.get(path);
    if (file?.document.text === text) return;
    if (file) this.edit(file.document, text);
    else this.forgetPaths();
    const document = file?.document ?? new Document(path, text, this.surroundings);
    // Most files are never read further, so their directives are not kept.
    const summary = summarize(text, file ? document.directives : scanDirectives(path, text));
    this.files.set(path, { document, summary });
    this.index.set(path, summary);
    this.lineTables.delete(path);
    this.changes++;
  }

  deleteFile(path: string): void {
    if (!this.files.delete(path)) return;
    this.index.set(path, undefined);
    this.lineTables.delete(path);
    this.forgetPaths();
    this.changes++;
  }

  paths(): readonly string[] {
    return (this.sortedPaths ??= [...this.files.keys()].sort());
  }

  text(file: string): string | undefined {
    return this.files.get(file)?.document.text;
  }

  /** The length of its text, or 0. */
  sizeOf(file: string): number {
    return this.files.get(file)?.document.length ?? 0;
  }

  /** Compresses a file that has not been analysed, until it is. */
  pack(file: string): void {
    this.files.get(file)?.document.pack();
  }

  /** What its `#include`s name, in any arm. */
  headersNamedIn(file: string): readonly HeaderName[] {
    return this.files.get(file)?.summary.headers ?? [];
  }

  lines(file: string): Lines {
    if (!this.lineTables.has(file)) this.lineTables.set(file, new Lines(this.text(file) ?? ''));
    return this.lineTables.get(file)!;
  }

  flagsOf(file: string): Flags {
    return this.includeGraph().flagsOf(file);
  }

  source(file: string): SourceFile | undefined {
    return this.toRead(file)?.reading(() => this.includeGraph().rootOf(file));
  }

  readings(file: string): readonly SourceFile[] {
    const document = this.toRead(file);
    const graph = this.includeGraph();
    return (
      document?.readings(
        () => graph.rootOf(file),
        () => graph.inclusionsOf(file),
      ) ?? []
    );
  }

  pathsMentioning(ids: ReadonlySet<string>): readonly string[] {
    const paths = new Set<string>();
    for (const id of ids) for (const path of this.index.pathsMentioning(id)) paths.add(path);
    return [...paths].sort();
  }

  mayMention(file: string, id: string): boolean {
    return this.index.mayMention(file, id);
  }

  includes(file: string): readonly string[] {
    return this.includeGraph().includes(file);
  }

  includers(file: string): readonly string[] {
    return this.includeGraph().includers(file);
  }

  private toRead(file: string): Document | undefined {
    this.updateSwitches();
    const document = this.files.get(file)?.document;
    if (document) this.planned.add(document);
    return document;
  }

  private updateSwitches(): void {
    if (this.switches.version === this.changes) return;
    const files = this.options.commands ? [] : this.pathsMentioning(textureCalls);
    const tested = new Set(files.flatMap((file) => textureSwitchesIn(this.files.get(file)!.document)));
    const names = [...tested].filter((name) => this.index.pathsMentioning(definitionMark(name)).size === 0);
    if (names.join() !== this.switches.names.join()) this.forgetIncludes();
    this.switches = { version: this.changes, names };
  }

  private edit(document: Document, text: string): void {
    const before = document.directives;
    document.setText(text);
    if (document.directives === before) return;
    if (includeLines(before) !== includeLines(document.directives)) this.forgetIncludes();
    else for (const planned of this.planned) planned.forgetPlan(before);
  }

  private forgetPaths(): void {
    this.sortedPaths = undefined;
    this.forgetIncludes();
  }

  private forgetIncludes(): void {
    this.graph = undefined;
    if (this.planned.size === 0) return;
    for (const document of this.planned) document.forgetPlan();
    this.planned.clear();
  }

  private includeGraph(): IncludeGraph {
    return (this.graph ??= new IncludeGraph(this.files, this.options.links ?? new Map(), this.flags));
  }

  private predefinedFor(file: string): readonly Directive[] {
    const text = [...predefinedMacros, ...this.switches.names, ...this.flagsOf(file).defines]
      .map(asDefinition)
      .join('\n');
    if (!this.predefinitions.has(text)) this.predefinitions.set(text, scanDirectives('', text));
    return this.predefinitions.get(text)!;
  }
}

function includeLines(directives: readonly Directive[]): string {
  return directives.flatMap((directive) => (directive.isInclude ? [directive.text] : [])).join('\n');
}
