import { summarizeMacro } from './macro-summary';
import { hashWord, type WordSet } from './words';

/** The macros that hold `a##b` in one form. */
interface Paste {
  readonly pieces: readonly string[];
  readonly macros: string[];
  /** Those, and the macros that lead to them. */
  users?: ReadonlySet<number>;
}

/** What a file must spell for an identifier to appear in it once macros are expanded. */
export interface Triggers {
  /** Any one of these: the identifier, or a macro that leads to it. */
  readonly words: ReadonlySet<number>;
  /** Or one of `macros`, which lead to a paste, and the words that fill its `pieces` to give one of `results`. */
  pastes(): readonly {
    readonly macros: ReadonlySet<number>;
    readonly pieces: readonly string[];
    readonly results: readonly string[];
  }[];
}

/** A piece that more macros than this lead to is taken to be at hand anywhere. */
const mostLeadsToPiece = 32;

/** Which macros of a project lead to which identifiers, whatever includes what. */
export class MacroGraph {
  /** How many times each definition stands in the project. */
  private readonly copies = new Map<string, number>();
  private readonly macrosSpelling = new Map<number, string[]>();
  private readonly pastes = new Map<string, Paste>();
  private readonly triggers = new Map<string, Triggers>();
  private usesByFile = new WeakMap<WordSet, Map<ReadonlySet<number>, boolean>>();

  /** Each is a `#define` line. Returns whether any answer may have changed. */
  replace(before: readonly string[], after: readonly string[]): boolean {
    const added = after.filter((line) => this.count(line, 1) === 1);
    const removed = before.filter((line) => this.count(line, -1) === 0);
    if (added.length + removed.length === 0) return false;
    for (const line of added) this.forEachList(line, (macros, name) => macros.push(name));
    for (const line of removed) this.forEachList(line, (macros, name) => macros.splice(macros.lastIndexOf(name), 1));
    if (this.triggers.size > 0) {
      for (const paste of this.pastes.values()) paste.users = undefined;
      this.usesByFile = new WeakMap();
      this.triggers.clear();
    }
    return true;
  }

  triggersOf(id: string): Triggers {
    let triggers = this.triggers.get(id);
    if (!triggers) {
      const names = this.withUsers([id]);
      let pastes: ReturnType<Triggers['pastes']> | undefined;
      triggers = { words: hashes(names), pastes: () => (pastes ??= this.pastesGiving([...names])) };
      this.triggers.set(id, triggers);
    }
    return triggers;
  }

  isTriggered(file: WordSet, triggers: Triggers): boolean {
    if (file.hasAny(triggers.words)) return true;
    if (triggers.pastes().length === 0) return false;
    const leadsTo = (word: string, hash: number): Triggers | undefined =>
      this.macrosSpelling.get(hash)?.length ? this.triggersOf(word) : undefined;
    const isSpelled = (word: string, hash = hashWord(word)): boolean => {
      if (file.has(hash)) return true;
      const leads = leadsTo(word, hash);
      return leads !== undefined && (leads.words.size > mostLeadsToPiece || file.hasAny(leads.words));
    };
    // A piece may come from a macro whose own name is pasted.
    return this.isPasted(file, triggers, (word) => {
      const hash = hashWord(word);
      if (isSpelled(word, hash)) return true;
      const leads = leadsTo(word, hash);
      return leads !== undefined && this.isPasted(file, leads, isSpelled);
    });
  }

  private isPasted(file: WordSet, triggers: Triggers, isAtHand: (word: string) => boolean): boolean {
    return triggers
      .pastes()
      .some(
        ({ macros, pieces, results }) =>
          this.uses(file, macros) && results.some((name) => fits(name, pieces, isAtHand)),
      );
  }

  private count(line: string, change: number): number {
    const copies = (this.copies.get(line) ?? 0) + change;
    if (copies > 0) this.copies.set(line, copies);
    else this.copies.delete(line);
    return copies;
  }

  /** Visits each list of macros in which a definition belongs. */
  private forEachList(line: string, visit: (macros: string[], name: string) => unknown): void {
    const summary = summarizeMacro(line);
    if (!summary) return;
    for (const word of new Set(summary.words)) {
      if (!this.macrosSpelling.has(word)) this.macrosSpelling.set(word, []);
      visit(this.macrosSpelling.get(word)!, summary.name);
    }
    for (const pieces of summary.pastes) {
      const key = pieces.join('#');
      // A bare `a##b` is a general tool, which gets nested to join three pieces.
      if (!this.pastes.has(key)) this.pastes.set(key, { pieces: key === '#' ? ['', '', ''] : pieces, macros: [] });
      visit(this.pastes.get(key)!.macros, summary.name);
    }
  }

  private pastesGiving(names: readonly string[]): ReturnType<Triggers['pastes']> {
    const found = [];
    for (const paste of this.pastes.values()) {
      const results = names.filter((name) => fits(name, paste.pieces));
      if (results.length === 0) continue;
      found.push({ macros: (paste.users ??= hashes(this.withUsers(paste.macros))), pieces: paste.pieces, results });
    }
    return found;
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

/**
 * Whether `pieces` can spell `text`, each parameter among them being empty or a shorter word at hand.
 * With no test of words, any will do.
 */
function fits(text: string, pieces: readonly string[], isAtHand?: (word: string) => boolean): boolean {
  if (!text.startsWith(pieces[0]!) || !text.endsWith(pieces.at(-1)!)) return false;
  if (!isAtHand) return pieces.every((piece) => text.includes(piece));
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
