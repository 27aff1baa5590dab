// The one façade over syntax, facts and rules. Change the project, then ask again: only what an edit touched is redone.
import { fetchFunctions } from '../model/fetch-functions';
import { Analysis } from './flow/analysis';
import type { Facts } from './flow/facts';
import { joinFacts } from './flow/link';
import { migrationRefactors } from './migrate/refactors';
import type { Project } from './project/project';
import { checkFile } from './rules/check';
import type { Finding, Fix } from './rules/finding';
import { notAnalysedFindings, failureFinding, isFailure } from './rules/not-analysed';
import { pointerRefactor } from './rules/pointer-refactor';
import { textureReferenceFindings } from './rules/texture-reference';
import { withoutSuppressed } from './suppression';
import { cached } from './syntax/cached';
import type { Call } from './syntax/ir';
import { contains } from './syntax/location';
import { walk } from './syntax/walk';
import { type TextureUse, textureUses } from './texture-uses';

export { suppression } from './suppression';
export type { TextureSummary, TextureUse } from './texture-uses';

const fetchNames: ReadonlySet<string> = new Set(fetchFunctions.keys());

export class Engine {
  private readonly analysis: Analysis;
  private version = -1;
  private readonly findingsByFile = new Map<string, readonly Finding[]>();
  private readonly usesByFile = new Map<string, readonly TextureUse[]>();

  constructor(readonly sources: Project) {
    this.analysis = new Analysis(sources);
  }

  /** Findings in these files, or in all, in order; with the project's severities and suppression comments applied. */
  findings(paths: readonly string[] = this.sources.paths()): readonly Finding[] {
    return paths
      .flatMap((path) => this.remembered(this.findingsByFile, path, () => this.checkOrSayWhyNot(path)))
      .flatMap((finding) => {
        const severity = this.sources.rules[finding.rule] ?? finding.severity;
        return severity === 'off' ? [] : { ...finding, severity };
      });
  }

  /** Facts that bear on these files. */
  facts(paths: readonly string[]): Facts {
    return joinFacts(paths.map((path) => this.analysis.factsOf(path)));
  }

  /** The fetches, create calls and handles given to kernels in a file, where their texture is known. */
  textureUses(path: string): readonly TextureUse[] {
    return this.remembered(this.usesByFile, path, () => textureUses(this.analysis.factsOf(path), path));
  }

  /** The innermost use at an offset; else, on a name, the nearest use of a handle of that name. */
  textureUseAt(path: string, offset: number): TextureUse | undefined {
    const uses = this.textureUses(path);
    const here = { file: path, start: offset, end: offset };
    const [innermost] = uses
      .filter(({ at }) => contains(at, here))
      .sort((a, b) => a.at.end - a.at.start - (b.at.end - b.at.start));
    if (innermost) return innermost;
    const text = this.sources.text(path) ?? '';
    const start = offset - /\w*$/.exec(text.slice(Math.max(0, offset - 200), offset))![0].length;
    const word = /^\w*/.exec(text.slice(start, start + 400))![0];
    const named = uses.filter(({ handleName }) => handleName === word);
    const home =
      named.length > 0
        ? this.sources
            .source(path)
            ?.functionsMentioning(new Set([word]))
            .find(({ span }) => contains(span.shown(), here))
        : undefined;
    const use = named.find(({ at, kind }) => (home ? contains(home.span.shown(), at) : kind === 'creation'));
    return use && { ...use, kind: 'handle', at: { file: path, start, end: start + word.length } };
  }

  refactors(path: string, offset: number): readonly Fix[] {
    const { launches } = this.analysis.factsOf(path);
    const refactor = pointerRefactor({ sources: this.sources, launches }, { file: path, start: offset, end: offset });
    return [...(refactor ? [refactor] : []), ...migrationRefactors(this.sources, path, offset)];
  }

  /** Of the calls of fetch functions in these files, or in all, how many have a known texture. */
  coverage(paths: readonly string[] = this.sources.paths()): { readonly fetches: number; readonly resolved: number } {
    const total = { fetches: 0, resolved: 0 };
    const withFetches = new Set(this.sources.pathsMentioning(fetchNames));
    for (const path of paths.filter((each) => withFetches.has(each))) {
      if (!this.analysis.concernsTextures(path) || this.findings([path]).some(isFailure)) continue;
      const { fetches } = this.analysis.factsOf(path);
      const resolved = new Set<Call>(
        fetches.filter(({ samples }) => samples.some(({ fact }) => fact.texture)).map(({ call }) => call),
      );
      for (const reader of this.sources.source(path)?.functionsMentioning(fetchNames) ?? []) {
        if (!reader.specifiers.has('__device__') && !reader.specifiers.has('__global__')) continue;
        walk(reader, (node) => {
          if (node.kind !== 'call' || node.callee.kind !== 'name' || !fetchNames.has(node.callee.name.id)) return;
          total.fetches++;
          if (resolved.has(node)) total.resolved++;
        });
      }
    }
    return total;
  }

  /** A defect of ours that one file brings out must not cost the findings of the others. */
  private checkOrSayWhyNot(path: string): readonly Finding[] {
    try {
      return this.check(path);
    } catch (error) {
      return [failureFinding(path, error)];
    }
  }

  private check(path: string): readonly Finding[] {
    const found = [
      ...checkFile(this.sources, this.analysis.factsOf(path), path),
      ...textureReferenceFindings(this.sources, path),
      ...(this.analysis.concernsTextures(path) ? notAnalysedFindings(this.sources, path) : []),
    ];
    return withoutSuppressed(this.sources, path, found).toSorted(
      (a, b) => a.at.start - b.at.start || (a.rule < b.rule ? -1 : 1),
    );
  }

  private remembered<T>(cache: Map<string, T>, path: string, make: () => T): T {
    if (this.version !== this.sources.version) {
      this.version = this.sources.version;
      this.findingsByFile.clear();
      this.usesByFile.clear();
    }
    return cached(cache, path, make);
  }
}
