import { cached } from '../syntax/cached';
import type { Declaration, SourceFile, Sources } from '../syntax/ir';
import type { Location } from '../syntax/location';
import { distinct } from './collections';
import { type NamedNode, type Place, placesNamed } from './places';
import { type FileText, textOf } from './file-text';

function withMembers(declaration: Declaration): Declaration[] {
  const definesRecord =
    declaration.kind !== 'record' && 'type' in declaration && declaration.type.kind === 'recordType';
  const inner = definesRecord ? [declaration.type.record] : declaration.kind === 'record' ? declaration.members : [];
  return [declaration, ...(inner ?? []).flatMap(withMembers)];
}

function reachedFrom(start: string, next: (path: string) => readonly string[]): Set<string> {
  const reached = new Set([start]);
  for (const path of reached) for (const other of next(path)) reached.add(other);
  return reached;
}

/** One version of a project, searched by name: in every `#if` arm, or in those that a current nvcc takes. */
export class Code {
  private readonly declarationLists = new Map<string, Declaration[]>();
  private readonly ownersByWord = new Map<string, Declaration[]>();
  private readonly closures = new Map<string, Set<string>>();
  private readonly unitLists = new Map<string, string[]>();
  private readonly relatives = new Map<string, Set<string>>();
  private readonly chains = new Map<string, Map<string, Location[]>>();
  private readonly classDefiners = new Map<string, string[]>();
  private readonly leads = new Map<string, Set<string>>();
  private readonly lookups = new Map<string, Declaration[]>();

  constructor(
    readonly sources: Sources,
    private readonly arms: 'every' | 'live' = 'every',
  ) {}

  readings(path: string): readonly SourceFile[] {
    return this.arms === 'every' ? this.sources.readings(path) : [this.sources.source(path)!];
  }

  text(path: string): FileText {
    return textOf(this.sources.source(path)!);
  }

  mentioning(...ids: string[]): readonly string[] {
    return this.sources.pathsMentioning(new Set(ids));
  }

  /** A word, and the macros that write it or one another. */
  wordsLeadingTo(word: string): ReadonlySet<string> {
    return cached(this.leads, word, () => {
      const words = new Set([word]);
      for (const each of words) {
        const macros = this.mentioning(each).flatMap((file) => (this.holds(file, each) ? this.text(file).macros : []));
        for (const { name, body } of macros) if (body.some(({ text }) => text === each)) words.add(name.text);
      }
      return words;
    });
  }

  private holds(path: string, word: string): boolean {
    return this.sources.source(path)!.text.includes(word);
  }

  /** Those at namespace and class scope. */
  declarations(path: string): readonly Declaration[] {
    return cached(this.declarationLists, path, () =>
      distinct(this.readings(path).flatMap((reading) => reading.declarations().flatMap(withMembers))),
    );
  }

  declaring(path: string, id: string): readonly Declaration[] {
    return this.ownersMentioning(path, id).filter(({ name }) => name.id === id);
  }

  /** Declarations of `id` in the file and what it includes; where there are none, in the files that include it. */
  visible(path: string, id: string): readonly Declaration[] {
    const near = this.declaredIn(path, id, 'included');
    return near.length > 0 ? near : this.declaredIn(path, id, 'related');
  }

  declaredIn(path: string, id: string, reach: 'included' | 'related'): readonly Declaration[] {
    return cached(this.lookups, `${reach} ${id} ${path}`, () =>
      [...this[reach](path)].flatMap((file) => this.declaring(file, id)),
    );
  }

  /** Whether a class or an alias of this name may be defined in the file's translation units. Nothing is parsed. */
  mayDefineClass(path: string, id: string): boolean {
    const definers = cached(this.classDefiners, id, () => {
      const definition = new RegExp(`\\b(?:struct|class|union|using)\\b[^;(){}<>]*\\b${id}\\b`);
      return this.mentioning(id).filter((file) => definition.test(this.sources.source(file)!.text));
    });
    return definers.some((file) => this.related(path).has(file));
  }

  places(path: string, id: string): Place<NamedNode>[] {
    return this.ownersMentioning(path, id).flatMap((owner) => placesNamed(owner, id));
  }

  /** Only the declarations that have the name's first word are parsed. */
  private ownersMentioning(path: string, id: string): readonly Declaration[] {
    const word = /[^\s~(]+/.exec(/^operator\W/.test(id) ? 'operator' : id)?.[0];
    if (!word || !this.sources.mayMention(path, word)) return [];
    return cached(this.ownersByWord, `${word} ${path}`, () =>
      distinct(this.readings(path).flatMap((reading) => reading.declarationsMentioning(word).flatMap(withMembers))),
    );
  }

  /** The file and all that it includes. */
  included(path: string): ReadonlySet<string> {
    return cached(this.closures, path, () => reachedFrom(path, (file) => this.sources.includes(file)));
  }

  /** The translation units that hold the file, each named by its main file. */
  units(path: string): readonly string[] {
    return cached(this.unitLists, path, () => {
      const includers = [...reachedFrom(path, (file) => this.sources.includers(file))];
      const roots = includers.filter((file) => this.sources.includers(file).length === 0);
      return roots.length > 0 ? roots : [path];
    });
  }

  isCompiledAsC(path: string): boolean {
    return this.units(path).some((unit) => unit.endsWith('.c'));
  }

  /** The files that share a translation unit with it. */
  related(path: string): ReadonlySet<string> {
    return cached(this.relatives, path, () => new Set(this.units(path).flatMap((unit) => [...this.included(unit)])));
  }

  /** The `#include` lines through which `unit` first reaches `path`. */
  includeChain(unit: string, path: string): readonly Location[] | undefined {
    const chains = cached(this.chains, unit, () => {
      const found = new Map<string, Location[]>();
      const enter = (file: string, chain: Location[]): void => {
        found.set(file, chain);
        for (const { resolved, at } of this.sources.source(file)?.includeDirectives() ?? []) {
          if (resolved && !found.has(resolved)) enter(resolved, [...chain, at]);
        }
      };
      enter(unit, []);
      return found;
    });
    return chains.get(path);
  }

  precedesIn(unit: string, first: Location, second: Location): boolean {
    const [one, other] = [first, second].map((at) => this.includeChain(unit, at.file)?.concat(at));
    if (!one || !other) return false;
    const fork = one.findIndex((step, depth) => step.start !== other[depth]?.start);
    return fork >= 0 && one[fork]!.start < (other[fork]?.start ?? -1);
  }

  /** Whether the compiler meets `first` before `second` in some translation unit. */
  precedes(first: Location, second: Location): boolean {
    const units = this.included(second.file).has(first.file) ? [second.file] : this.units(second.file);
    return units.some((unit) => this.precedesIn(unit, first, second));
  }
}
