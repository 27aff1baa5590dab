// The questions that one run asked about names. The run stays true for as long as they get the same answers.
import { cached } from '../syntax/cached';
import type { Declaration, FunctionDeclaration } from '../syntax/ir';
import { type Names } from './names';

type Answer = boolean | string | readonly Declaration[];

function isSameAnswer(a: Answer, b: Answer): boolean {
  if (typeof a !== 'object' || typeof b !== 'object') return a === b;
  return a.length === b.length && a.every((declaration, index) => declaration === b[index]);
}

export class Lookups {
  private readonly asked = new Map<string, { readonly ask: (names: Names) => Answer; readonly answer: Answer }>();

  private readonly visibles = new Map<string, Map<string, readonly Declaration[]>>();

  constructor(
    private names: Names,
    /** The file of the function that the run starts from. */
    private readonly program: string,
  ) {}

  visible(unit: string, id: string): readonly Declaration[] {
    // Asked at nearly every step, so it spares the joined key.
    const known = cached(this.visibles, unit, () => new Map<string, readonly Declaration[]>());
    return known.get(id) ?? cached(known, id, () => this.answer(`${id} ${unit}`, (names) => names.visible(unit, id)));
  }

  linked(unit: string, id: string, owner: string | undefined): readonly FunctionDeclaration[] {
    return this.answer(`${owner}::${id} ${unit}`, (names) => names.linked(unit, id, owner, this.program));
  }

  leadsToTextures(unit: string, id: string): boolean {
    return this.answer(`?${id} ${unit}`, (names) => names.leadingToTextures(unit).has(id));
  }

  /** Whether the user's own code in a unit may hold a name. */
  mentions(unit: string, id: string): boolean {
    return this.answer(`~${unit} ${id}`, (names) =>
      names.closure(unit).some((path) => names.sources.mayMention(path, id) && !names.isBindingHeader(path)),
    );
  }

  /** The unit in which to read a declaration that was found from `unit`. */
  unitOf(path: string, unit: string): string {
    if (path === unit) return unit;
    return this.answer(`@${path} ${unit}`, (names) => (names.closure(unit).includes(path) ? unit : names.unitOf(path)));
  }

  stillHold(names: Names): boolean {
    if (names === this.names) return true;
    for (const { ask, answer } of this.asked.values()) if (!isSameAnswer(ask(names), answer)) return false;
    this.names = names;
    return true;
  }

  private answer<T extends Answer>(key: string, ask: (names: Names) => T): T {
    return cached(this.asked, key, () => ({ ask, answer: ask(this.names) })).answer as T;
  }
}
