import { cached } from '../syntax/cached';
import { appendTo } from '../syntax/multimap';
import { summarizeMacro } from './macro-summary';
import { hashWord } from './words';

/** The macros that hold `a##b` in one form. */
export interface Paste {
  readonly pieces: readonly string[];
  readonly macros: string[];
}

/** What a file must spell for an identifier to appear in it once macros are expanded. */
export interface Triggers {
  /** Any one of these: the identifier, or a macro that leads to it. */
  readonly words: ReadonlySet<number>;
  /** Or a macro that leads to `paste`, and the words that fill its pieces to give one of `results`. */
  pastes(): readonly { readonly paste: Paste; readonly results: readonly string[] }[];
}

/** Which macros of a project lead to which identifiers, whatever includes what. */
export class MacroGraph {
  /** How many times each definition stands in the project. */
  private readonly copies = new Map<string, number>();
  private readonly macrosSpelling = new Map<number, string[]>();
  private readonly pastes = new Map<string, Paste>();
  private readonly triggers = new Map<string, Triggers>();
  private readonly users = new Map<Paste, ReadonlySet<number>>();

  /** Each is a `#define` line. Returns whether any answer may have changed. */
  replace(before: readonly string[], after: readonly string[]): boolean {
    const added = after.filter((line) => this.count(line, 1) === 1);
    const removed = before.filter((line) => this.count(line, -1) === 0);
    if (added.length + removed.length === 0) return false;
    for (const line of added) this.add(line);
    for (const line of removed) this.remove(line);
    if (this.triggers.size > 0) {
      this.users.clear();
      this.triggers.clear();
    }
    return true;
  }

  triggersOf(id: string): Triggers {
    return cached(this.triggers, id, () => {
      const names = this.withUsers([id]);
      let pastes: ReturnType<Triggers['pastes']> | undefined;
      return { words: hashes(names), pastes: () => (pastes ??= this.pastesGiving([...names])) };
    });
  }

  /** Undefined where no macro holds the word. */
  leadsTo(word: string): Triggers | undefined {
    return this.macrosSpelling.get(hashWord(word))?.length ? this.triggersOf(word) : undefined;
  }

  /** The macros that hold a paste, and those that lead to them. */
  usersOf(paste: Paste): ReadonlySet<number> {
    return cached(this.users, paste, () => hashes(this.withUsers(paste.macros)));
  }

  private count(line: string, change: number): number {
    const copies = (this.copies.get(line) ?? 0) + change;
    if (copies > 0) this.copies.set(line, copies);
    else this.copies.delete(line);
    return copies;
  }

  private add(line: string): void {
    const macro = summarizeMacro(line);
    if (!macro) return;
    for (const word of macro.words) appendTo(this.macrosSpelling, word, macro.name);
    for (const pieces of macro.pastes) this.pasteOf(pieces).macros.push(macro.name);
  }

  private remove(line: string): void {
    const macro = summarizeMacro(line);
    if (!macro) return;
    const lists = [
      ...Array.from(macro.words, (word) => this.macrosSpelling.get(word)!),
      ...macro.pastes.map((pieces) => this.pasteOf(pieces).macros),
    ];
    for (const names of lists) names.splice(names.lastIndexOf(macro.name), 1);
  }

  private pasteOf(pieces: readonly string[]): Paste {
    const key = pieces.join('#');
    // A bare `a##b` is a general tool, which gets nested to join three pieces.
    return cached(this.pastes, key, () => ({ pieces: key === '#' ? ['', '', ''] : pieces, macros: [] }));
  }

  private pastesGiving(names: readonly string[]): ReturnType<Triggers['pastes']> {
    const found = [];
    for (const paste of this.pastes.values()) {
      const results = names.filter((name) => hasPieces(name, paste.pieces));
      if (results.length > 0) found.push({ paste, results });
    }
    return found;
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

function hasPieces(name: string, pieces: readonly string[]): boolean {
  return name.startsWith(pieces[0]!) && name.endsWith(pieces.at(-1)!) && pieces.every((piece) => name.includes(piece));
}
