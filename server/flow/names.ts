// Which declarations a name stands for, across the files of a project.
import { erasedTypes, headerNamespace } from '../../model/reference-names';
import { cached } from '../syntax/cached';
import type { Declaration, FunctionDeclaration, Sources } from '../syntax/ir';
import { textureNames } from './cuda/declarations';

/** Files searched for one definition or one function's callers; a name in more is too common to follow. */
const maxFilesSearched = 48;

export function isHeader(path: string): boolean {
  return !/\.(cu|cpp|cc|cxx|c)$/i.test(path);
}

function sharedFolders(a: string, b: string): number {
  const [left, right] = [a.split(/[\\/]/).slice(0, -1), b.split(/[\\/]/).slice(0, -1)];
  const differing = left.findIndex((folder, index) => folder !== right[index]);
  const shared = differing < 0 ? left.length : differing;
  return shared + (left.length === shared && right.length === shared ? 0.5 : 0);
}

/** The class that a method belongs to, or the namespace that qualifies a function. */
export function ownerOf({ parent, name }: Declaration): string | undefined {
  return name.qualifiers.at(-1)?.id ?? parent?.name.id;
}

/** What a caller writes to reach a function: constructors and operators are called through their class. */
export function callName(declaration: FunctionDeclaration): string {
  const { id } = declaration.name;
  return /^(~|operator\b)/.test(id) ? (ownerOf(declaration) ?? id) : id;
}

/** Answers for one version of the sources. */
export class Names {
  private readonly closures = new Map<string, readonly string[]>();
  private readonly visibles = new Map<string, readonly Declaration[]>();
  private readonly definitions = new Map<string, readonly FunctionDeclaration[]>();
  private readonly leads = new Map<string, ReadonlySet<string>>();
  private readonly pathsById = new Map<string, readonly string[]>();
  private readonly pathsBySet = new Map<ReadonlySet<string>, ReadonlySet<string>>();

  constructor(readonly sources: Sources) {}

  /** A file and all that it includes. */
  closure(path: string): readonly string[] {
    return cached(this.closures, path, () => {
      const files = new Set(path ? [path] : []);
      for (const file of files) for (const included of this.sources.includes(file)) files.add(included);
      return [...files];
    });
  }

  /** The translation unit to read a file in: a header may lean on what its includer declares. */
  unitOf(path: string): string {
    const files = new Set([path]);
    for (const file of files) {
      const includers = this.sources.includers(file);
      if (!isHeader(file) && includers.length === 0) return file;
      for (const includer of this.nearest(includers, path)) files.add(includer);
    }
    return path;
  }

  /** The declarations of `id` at namespace scope that a translation unit sees. */
  visible(unit: string, id: string): readonly Declaration[] {
    return cached(this.visibles, `${id} ${unit}`, () => this.closure(unit).flatMap((path) => this.declaring(path, id)));
  }

  /** The bodies that other translation units give a function, as the linker of this unit's program would find them. */
  linked(unit: string, id: string, owner: string | undefined, program: string): readonly FunctionDeclaration[] {
    return cached(this.definitions, `${owner}::${id} ${unit} ${program}`, () => {
      const own = this.closure(unit);
      const others = this.pathsWith(owner ?? id).filter((path) => !own.includes(path));
      let found: FunctionDeclaration[] = [];
      for (const path of this.nearest(others, unit)) {
        if (found[0] && sharedFolders(found[0].file, unit) > sharedFolders(path, unit)) break;
        const bodies = this.declaring(path, id).filter(
          (declaration): declaration is FunctionDeclaration =>
            declaration.kind === 'function' &&
            declaration.hasBody &&
            !declaration.specifiers.has('static') &&
            !declaration.namespaces.includes('') &&
            (owner === undefined || ownerOf(declaration) === owner),
        );
        if (bodies.length > 0 && (path === program || !this.definesMain(path) || !this.definesMain(program))) {
          found = [...found, ...bodies];
        }
      }
      return found;
    });
  }

  /** The names of a translation unit's functions that use textures, themselves or through each other. */
  leadingToTextures(unit: string): ReadonlySet<string> {
    return cached(this.leads, unit, () => {
      const all = new Set<string>();
      for (let latest = textureNames; latest.size > 0;) {
        const ids = [...latest];
        const next = new Set<string>();
        for (const path of this.closure(unit)) {
          if (!ids.some((id) => this.sources.mayMention(path, id))) continue;
          for (const user of this.sources.source(path)?.functionsMentioning(latest) ?? []) {
            for (const id of [callName(user), user.specifiers.has('__device__') && ownerOf(user)])
              if (id && !all.has(id)) next.add(id);
          }
        }
        for (const id of next) all.add(id);
        latest = next;
      }
      return all;
    });
  }

  /** The functions that mention `id` where they see one of `homes` or, with `hasLinkage`, a promise of it. */
  users(id: string, homes: readonly string[], hasLinkage: boolean): FunctionDeclaration[] {
    const sees = (path: string): boolean => {
      const unit = isHeader(path) || this.sources.includers(path).length > 0 ? this.unitOf(path) : path;
      return (
        homes.some((home) => this.closure(unit).includes(home)) ||
        (hasLinkage && this.visible(unit, id).some(isForeignPromise))
      );
    };
    return this.nearest(this.pathsWith(id), homes[0] ?? '')
      .filter(sees)
      .flatMap((path) => this.sources.source(path)?.functionsMentioning(new Set([id])) ?? []);
  }

  /** The files that may mention one of a lasting set of names. */
  mentioning(ids: ReadonlySet<string>): ReadonlySet<string> {
    return cached(this.pathsBySet, ids, () => new Set(this.sources.pathsMentioning(ids)));
  }

  definesMain(path: string): boolean {
    return this.declaring(path, 'main').some((main) => main.kind === 'function' && main.hasBody);
  }

  /** Whether a file is the header that a migration wrote. */
  isBindingHeader(path: string): boolean {
    return [...erasedTypes.values()].some((id) =>
      this.declaring(path, id).some(({ namespaces }) => namespaces[0] === headerNamespace),
    );
  }

  private pathsWith(id: string): readonly string[] {
    return cached(this.pathsById, id, () => this.sources.pathsMentioning(new Set([id])));
  }

  private nearest(paths: readonly string[], to: string): string[] {
    return paths
      .map((path) => ({ path, shared: sharedFolders(path, to) }))
      .sort((a, b) => b.shared - a.shared || (a.path < b.path ? -1 : 1))
      .slice(0, maxFilesSearched)
      .map(({ path }) => path);
  }

  private declaring(path: string, id: string): readonly Declaration[] {
    const word = id.startsWith('~') ? id.slice(1) : /^operator\b/.test(id) ? 'operator' : id;
    return this.sources.mayMention(path, word)
      ? (this.sources
          .source(path)
          ?.declaring(id)
          .filter(({ specifiers }) => !specifiers.has('instantiation')) ?? [])
      : [];
  }
}

/** A prototype or an `extern` variable: something that another file defines. */
function isForeignPromise(declaration: Declaration): boolean {
  return declaration.kind === 'function' ? !declaration.hasBody : declaration.specifiers.has('extern');
}
