import type { Document } from '../syntax/document';
import type { Flags } from '../syntax/ir';
import { appendTo } from '../syntax/multimap';
import type { HeaderName } from '../syntax/preprocess/directive';
import type { Inclusion } from '../syntax/preprocess/plan';
import type { CompileFlags } from './compile-flags';
import type { FileSummary } from './file-summary';
import { compilerCandidates, distance, fileNameOf, HeaderSearch } from './header-search';

export interface ProjectFile {
  readonly document: Document;
  readonly summary: FileSummary;
}

/** Which file includes which, worked out on demand. It holds until a file or an `#include` comes or goes. */
export class IncludeGraph {
  private readonly resolutions = new Map<Flags, WeakMap<HeaderName, string | undefined>>();
  private readonly outgoing = new Map<string, readonly string[]>();
  private readonly incoming = new Map<string, readonly string[]>();
  private readonly roots = new Map<string, string>();
  private inherited: Map<string, Flags> | undefined;
  private byHeaderName: Map<string, string[]> | undefined;
  private search: HeaderSearch | undefined;

  constructor(
    private readonly files: ReadonlyMap<string, ProjectFile>,
    private readonly links: ReadonlyMap<string, string>,
    private readonly flags: CompileFlags,
  ) {}

  /** A header has the flags of the first compiled file that reaches it. */
  flagsOf(file: string): Flags {
    return (this.inherited ??= this.inheritFlags()).get(file) ?? this.flags.of(file);
  }

  /** `name` stands in `from`, which is read as part of the translation unit `root`. */
  resolve(from: string, name: HeaderName, root = from): string | undefined {
    const found = this.resolveWith(this.flagsOf(root), from, name);
    return found ?? (root === from ? undefined : this.onlyNearest(root, name));
  }

  includes(file: string): readonly string[] {
    if (!this.outgoing.has(file)) this.outgoing.set(file, this.includesWith(this.flagsOf(file), file));
    return this.outgoing.get(file)!;
  }

  includers(file: string): readonly string[] {
    if (!this.incoming.has(file)) {
      const byName = (this.byHeaderName ??= this.indexHeaderNames());
      const paths = [file, ...[...this.links].flatMap(([link, target]) => (target === file ? [link] : []))];
      const candidates = [...new Set(paths.flatMap((each) => byName.get(fileNameOf(each)) ?? []))];
      this.incoming.set(file, candidates.filter((other) => this.includes(other).includes(file)).sort());
    }
    return this.incoming.get(file)!;
  }

  /** The translation unit whose macros a header is read with: the nearest includer's, CUDA files first. */
  rootOf(file: string): string {
    if (!this.roots.has(file)) this.roots.set(file, this.findRoot(file));
    return this.roots.get(file)!;
  }

  /** Every `#include` of a file. */
  inclusionsOf(file: string): Inclusion[] {
    return this.includers(file).flatMap((includer) => {
      const { directives } = this.files.get(includer)!.document;
      const own = directives.filter(({ headerName }) => headerName && this.resolve(includer, headerName) === file);
      return own.map((through) => ({ root: this.rootOf(includer), through }));
    });
  }

  private findRoot(file: string): string {
    const chain = new Set([file]);
    for (let current = file; ;) {
      const from = current;
      const cost = (other: string): number => distance(from, other) + (/\.cuh?$/.test(other) ? 0 : 1e6);
      const choices = this.includers(from).flatMap((other) => (chain.has(other) ? [] : { other, cost: cost(other) }));
      const next = choices.sort((a, b) => a.cost - b.cost)[0]?.other;
      if (!next) return current;
      chain.add((current = next));
    }
  }

  private inheritFlags(): Map<string, Flags> {
    const inherited = new Map(this.flags.compiledFiles().map((file) => [file, this.flags.of(file)]));
    for (const [file, flags] of inherited) {
      for (const header of this.includesWith(flags, file)) if (!inherited.has(header)) inherited.set(header, flags);
    }
    return inherited;
  }

  private includesWith(flags: Flags, file: string): string[] {
    const names = this.files.get(file)?.summary.headers ?? [];
    const forced = this.flags.isCompiled(file) ? (flags.forcedIncludes ?? []) : [];
    const named = names.flatMap((name) => this.resolveWith(flags, file, name) ?? []);
    return [...new Set([...forced.filter((header) => this.files.has(header)), ...named])];
  }

  /** For each file name, the files that may include it. */
  private indexHeaderNames(): Map<string, string[]> {
    const byName = new Map<string, string[]>();
    for (const [file, { summary }] of this.files) {
      for (const { header } of summary.headers) appendTo(byName, fileNameOf(header), file);
    }
    for (const file of this.flags.compiledFiles()) {
      for (const header of this.flags.of(file).forcedIncludes ?? []) appendTo(byName, fileNameOf(header), file);
    }
    return byName;
  }

  private resolveWith(flags: Flags, from: string, name: HeaderName): string | undefined {
    let known = this.resolutions.get(flags);
    if (!known) this.resolutions.set(flags, (known = new WeakMap()));
    if (!known.has(name)) known.set(name, this.asCompiler(flags, from, name) ?? this.onlyNearest(from, name));
    return known.get(name);
  }

  private asCompiler({ includePaths }: Flags, from: string, name: HeaderName): string | undefined {
    return compilerCandidates(from, name, includePaths)
      .map((file) => this.links.get(file) ?? file)
      .find((file) => file !== from && this.files.has(file));
  }

  private onlyNearest(from: string, name: HeaderName): string | undefined {
    const [nearest, ...rivals] = (this.search ??= new HeaderSearch(this.files.keys())).nearest(from, name);
    // Equally near headers belong to other programs, and a guess would mix them up.
    return rivals.length === 0 ? nearest : undefined;
  }
}
