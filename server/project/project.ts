import path from 'node:path';
import { predefinedMacros } from '../syntax/dialect';
import { Document } from '../syntax/document';
import type { Flags, SourceFile, Sources } from '../syntax/ir';
import { Lines } from '../syntax/lines';
import { scanDirectives, type Directive, type HeaderName } from '../syntax/preprocess/directive';
import type { Surroundings } from '../syntax/preprocess/plan';
import { textureCalls, textureSwitchesIn } from './build-switches';
import { asDefinition } from './flags';
import { IncludeGraph } from './include-graph';
import { distance } from './header-search';
import { MentionIndex } from './mention-index';
import type { Settings } from './settings';

export interface ProjectOptions extends Partial<Flags> {
  /** The flags of single files, from compile_commands.json. */
  readonly commands?: ReadonlyMap<string, Flags>;
  /** Other paths by which includes reach files of the project, through symbolic links. */
  readonly links?: ReadonlyMap<string, string>;
  readonly rules?: Settings['rules'];
}

/** The files under analysis. It does no I/O: it is handed their text, by absolute path. */
export class Project implements Sources {
  private changes = 0;
  private options: ProjectOptions = {};
  private readonly documents = new Map<string, Document>();
  private readonly index = new MentionIndex();
  private readonly lineTables = new Map<string, Lines>();
  private readonly flagsByFolder = new Map<string, Flags | undefined>();
  private readonly predefinitions = new Map<string, readonly Directive[]>();
  /** The documents that have been read, and so depend on other files' directives. */
  private readonly planned = new Set<Document>();
  /** The build switches that are taken to be on. */
  private switches = { version: -1, names: [] as readonly string[] };
  private graph: IncludeGraph | undefined;

  private readonly surroundings: Surroundings = {
    directivesOf: (file) => this.documents.get(file)?.directives ?? [],
    predefinedFor: (file) => this.predefinedFor(file),
    resolve: (from, name) => this.resolve(from, name),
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

  /** A copy with some files replaced or added. */
  withTexts(texts: ReadonlyMap<string, string>): Project {
    const copy = new Project(this.options);
    copy.index.share(this.index);
    for (const [file, { text }] of this.documents) copy.setFile(file, texts.get(file) ?? text);
    for (const [file, text] of texts) copy.setFile(file, text);
    return copy;
  }

  setOptions(options: ProjectOptions): void {
    this.options = options;
    this.flagsByFolder.clear();
    const defines = [options, ...new Set(options.commands?.values())].flatMap((flags) => flags.defines ?? []);
    this.index.setOutsideDefinitions(defines.map(asDefinition));
    this.forgetIncludes();
    this.changes++;
  }

  setFile(file: string, text: string): void {
    const document = this.documents.get(file);
    if (document?.text === text) return;
    if (document) this.edit(document, text);
    else {
      this.documents.set(file, new Document(file, text, this.surroundings));
      this.forgetIncludes();
    }
    this.index.set(file, text);
    this.lineTables.delete(file);
    this.changes++;
  }

  deleteFile(file: string): void {
    if (!this.documents.delete(file)) return;
    this.index.delete(file);
    this.lineTables.delete(file);
    this.forgetIncludes();
    this.changes++;
  }

  /** Indexes a file now, so that a caller with many can spread the work out. */
  prepare(file: string): void {
    this.index.prepare(file);
  }

  paths(): readonly string[] {
    return [...this.documents.keys()].sort();
  }

  text(file: string): string | undefined {
    return this.documents.get(file)?.text;
  }

  lines(file: string): Lines {
    if (!this.lineTables.has(file)) this.lineTables.set(file, new Lines(this.text(file) ?? ''));
    return this.lineTables.get(file)!;
  }

  /** A file without a compile command takes that of the nearest file with one. */
  flagsOf(file: string): Flags {
    const { includePaths = [], defines = [], commands } = this.options;
    const command = commands?.get(file) ?? this.nearestCommand(file);
    return {
      includePaths: [...includePaths, ...(command?.includePaths ?? [])],
      defines: [...(command?.defines ?? []), ...defines],
      ...(command?.fastMath && { fastMath: true }),
    };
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
    return [...new Set([...ids].flatMap((id) => [...this.index.pathsMentioning(id)]))].sort();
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

  resolve(from: string, name: HeaderName): string | undefined {
    return this.includeGraph().resolve(from, name);
  }

  private toRead(file: string): Document | undefined {
    this.updateSwitches();
    const document = this.documents.get(file);
    if (document) this.planned.add(document);
    return document;
  }

  private updateSwitches(): void {
    if (this.switches.version === this.changes) return;
    const files = this.options.commands ? [] : this.pathsMentioning(textureCalls);
    const tested = new Set(files.flatMap((file) => textureSwitchesIn(this.documents.get(file)!)));
    const names = [...tested].filter((name) => !this.index.isDefinedAnywhere(name));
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

  private forgetIncludes(): void {
    this.graph = undefined;
    for (const document of this.planned) document.forgetPlan();
    this.planned.clear();
  }

  private includeGraph(): IncludeGraph {
    return (this.graph ??= new IncludeGraph(
      this.documents,
      this.options.links ?? new Map(),
      (file) => this.flagsOf(file).includePaths,
    ));
  }

  private nearestCommand(file: string): Flags | undefined {
    const folder = path.dirname(file);
    if (!this.flagsByFolder.has(folder)) {
      let nearest: { flags: Flags; cost: number } | undefined;
      for (const [compiled, flags] of this.options.commands ?? []) {
        const cost = distance(file, compiled) + (compiled.endsWith('.cu') ? 0 : 0.5);
        if (!nearest || cost < nearest.cost) nearest = { flags, cost };
      }
      this.flagsByFolder.set(folder, nearest?.flags);
    }
    return this.flagsByFolder.get(folder);
  }

  private predefinedFor(file: string): readonly Directive[] {
    const text = [...predefinedMacros, ...this.switches.names, ...this.flagsOf(file).defines]
      .map((define) => `#define ${asDefinition(define)}\n`)
      .join('');
    if (!this.predefinitions.has(text)) this.predefinitions.set(text, scanDirectives('', text));
    return this.predefinitions.get(text)!;
  }
}

function includeLines(directives: readonly Directive[]): string {
  return directives.flatMap((directive) => (directive.isInclude ? [directive.text] : [])).join('\n');
}
