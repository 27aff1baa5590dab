import { appendTo } from '../syntax/multimap';
import { hashWord, summarizeMacro, type WordSet } from './words';

/** What a file must spell for an identifier to appear in it once macros are expanded. */
export interface Triggers {
  /** Any one of these: the identifier, or a macro that leads to it. */
  readonly words: ReadonlySet<number>;
  /** Or one of `macros`, which lead to a paste, and the words that fill its `pieces` to give one of `results`. */
  readonly pastes: readonly {
    readonly macros: ReadonlySet<number>;
    readonly pieces: readonly string[];
    readonly results: readonly string[];
  }[];
}

interface Paste {
  readonly pieces: readonly string[];
  readonly macros: string[];
  users?: ReadonlySet<number>;
}

/** Which macros of a project lead to which identifiers, whatever includes what. */
export class MacroGraph {
  private readonly macrosSpelling = new Map<number, string[]>();
  private readonly defined = new Set<number>();
  private readonly pastes = new Map<string, Paste>();
  private readonly usesByFile = new WeakMap<WordSet, Map<ReadonlySet<number>, boolean>>();

  /** Each is a `#define` line from the macro's name on. */
  add(definitions: Iterable<string>): void {
    for (const paste of this.pastes.values()) paste.users = undefined;
    for (const { name, words, pastes } of [...definitions].flatMap((line) => summarizeMacro(line) ?? [])) {
      this.defined.add(hashWord(name));
      for (const word of words)
        if (this.macrosSpelling.get(word)?.at(-1) !== name) appendTo(this.macrosSpelling, word, name);
      for (const pieces of pastes) {
        const key = pieces.join('#');
        // A bare `a##b` is a general tool, which gets nested to join three pieces.
        if (!this.pastes.has(key)) this.pastes.set(key, { pieces: key === '#' ? ['', '', ''] : pieces, macros: [] });
        this.pastes.get(key)!.macros.push(name);
      }
    }
  }

  defines(name: string): boolean {
    return this.defined.has(hashWord(name));
  }

  triggersOf(id: string): Triggers {
    const names = this.withUsers([id]);
    const pastes = [...this.pastes.values()].flatMap((paste) => {
      const results = [...names].filter((name) => fits(name, paste.pieces, () => true));
      if (results.length === 0) return [];
      return [{ macros: (paste.users ??= hashes(this.withUsers(paste.macros))), pieces: paste.pieces, results }];
    });
    return { words: hashes(names), pastes };
  }

  isTriggered(file: WordSet, { words, pastes }: Triggers): boolean {
    const isAtHand = (word: string): boolean => {
      const hash = hashWord(word);
      return file.has(hash) || this.macrosSpelling.has(hash);
    };
    return (
      file.hasAny(words) ||
      pastes.some(
        ({ macros, pieces, results }) =>
          this.uses(file, macros) && results.some((name) => fits(name, pieces, isAtHand)),
      )
    );
  }

  private uses(file: WordSet, macros: ReadonlySet<number>): boolean {
    let known = this.usesByFile.get(file);
    if (!known) this.usesByFile.set(file, (known = new Map()));
    if (!known.has(macros)) known.set(macros, file.hasAny(macros));
    return known.get(macros)!;
  }

  /** `names`, and the macros that lead to them. */
  private withUsers(names: readonly string[]): Set<string> {
    const all = new Set(names);
    for (const name of all) for (const user of this.macrosSpelling.get(hashWord(name)) ?? []) all.add(user);
    return all;
  }
}

function hashes(names: ReadonlySet<string>): Set<number> {
  return new Set([...names].map(hashWord));
}

/** Whether `pieces` can spell `text`, each parameter among them being empty or a shorter word at hand. */
function fits(text: string, pieces: readonly string[], isAtHand: (word: string) => boolean): boolean {
  if (!text.startsWith(pieces[0]!) || !text.endsWith(pieces.at(-1)!)) return false;
  let reached = new Set([0]);
  for (const [index, piece] of pieces.entries()) {
    const next = new Set<number>();
    for (const start of reached) {
      if (text.startsWith(piece, start)) next.add(start + piece.length);
      if (piece) continue;
      const firstEnd = index === pieces.length - 1 ? text.length : start + 1;
      for (let end = firstEnd; end <= text.length; end++)
        if (!next.has(end) && end - start < text.length && isAtHand(text.slice(start, end))) next.add(end);
    }
    reached = next;
  }
  return reached.has(text.length);
}
