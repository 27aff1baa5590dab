import path from 'node:path';
import type { Document } from '../syntax/document';
import { appendTo } from '../syntax/multimap';
import type { HeaderName } from '../syntax/preprocess/directive';
import type { Inclusion } from '../syntax/preprocess/plan';
import { compilerCandidates, distance, HeaderSearch, headersNamedIn } from './header-search';

/** Which file includes which, worked out on demand. It holds until a file or an `#include` comes or goes. */
export class IncludeGraph {
  private readonly resolutions = new Map<string, string | undefined>();
  private readonly outgoing = new Map<string, readonly string[]>();
  private readonly incoming = new Map<string, readonly string[]>();
  private readonly roots = new Map<string, string>();
  private byHeaderName: Map<string, string[]> | undefined;
  private search: HeaderSearch | undefined;

  constructor(
    private readonly documents: ReadonlyMap<string, Document>,
    private readonly links: ReadonlyMap<string, string>,
    private readonly includePathsOf: (file: string) => readonly string[],
  ) {}

  resolve(from: string, name: HeaderName): string | undefined {
    const key = `${from}${name.isAngled ? '<' : '"'}${name.header}`;
    if (!this.resolutions.has(key)) this.resolutions.set(key, this.find(from, name));
    return this.resolutions.get(key);
  }

  includes(file: string): readonly string[] {
    if (!this.outgoing.has(file)) {
      const names = this.documents.get(file)?.directives.flatMap((directive) => directive.headerName ?? []) ?? [];
      this.outgoing.set(file, [...new Set(names.flatMap((name) => this.resolve(file, name) ?? []))]);
    }
    return this.outgoing.get(file)!;
  }

  includers(file: string): readonly string[] {
    if (!this.incoming.has(file)) {
      const byName = (this.byHeaderName ??= this.indexHeaderNames());
      const paths = [file, ...[...this.links].flatMap(([link, target]) => (target === file ? [link] : []))];
      const candidates = [...new Set(paths.flatMap((each) => byName.get(path.basename(each).toLowerCase()) ?? []))];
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
      const { directives } = this.documents.get(includer)!;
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

  /** For each file name, the files that may include it. */
  private indexHeaderNames(): Map<string, string[]> {
    const byName = new Map<string, string[]>();
    for (const document of this.documents.values()) {
      const names = headersNamedIn(document.text).map(({ header }) => header.replace(/.*[\\/]/, '').toLowerCase());
      for (const name of new Set(names)) appendTo(byName, name, document.path);
    }
    return byName;
  }

  private find(from: string, name: HeaderName): string | undefined {
    const byCompiler = compilerCandidates(from, name, this.includePathsOf(from)).map(
      (file) => this.links.get(file) ?? file,
    );
    const found = byCompiler.find((candidate) => candidate !== from && this.documents.has(candidate));
    if (found) return found;
    const [nearest, ...rivals] = (this.search ??= new HeaderSearch(this.documents.keys())).nearest(from, name);
    // Equally near headers belong to other programs, and a guess would mix them up.
    return rivals.length === 0 ? nearest : undefined;
  }
}
