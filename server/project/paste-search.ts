import { cached } from '../syntax/cached';
import { everyFile, type FileBits } from './file-bits';
import type { MacroGraph, Paste, Triggers } from './macro-graph';
import { hashWord } from './words';

/** A piece that more macros than this lead to is taken to be at hand anywhere. */
const mostLeadsToPiece = 32;

/** Finds the files in which `a##b` may give an identifier. It holds while the files and the macros stay the same. */
export class PasteSearch {
  private readonly users = new Map<Paste, FileBits>();
  private readonly spelled = new Map<number, FileBits>();
  private readonly pastedOnce = new Map<Triggers, FileBits>();
  private readonly pastedTwice = new Map<Triggers, FileBits>();

  constructor(
    private readonly graph: MacroGraph,
    private readonly filesWithAny: (hashes: ReadonlySet<number>) => FileBits,
  ) {}

  filesPasting(triggers: Triggers): FileBits {
    // A piece may come from a macro whose own name is pasted.
    return this.search(this.pastedTwice, triggers, (word) => {
      const spelling = this.filesSpelling(word);
      const leads = spelling !== everyFile && this.graph.leadsTo(word);
      return leads ? spelling | this.search(this.pastedOnce, leads, (piece) => this.filesSpelling(piece)) : spelling;
    });
  }

  private search(known: Map<Triggers, FileBits>, triggers: Triggers, filesWith: (word: string) => FileBits): FileBits {
    return cached(known, triggers, () => {
      let found = 0n;
      for (const { paste, results } of triggers.pastes()) {
        const users = cached(this.users, paste, () => this.filesWithAny(this.graph.usersOf(paste)));
        for (const name of results) found |= filesFilling(name, paste.pieces, users & ~found, filesWith);
      }
      return found;
    });
  }

  /** The word itself, or a macro that leads to it. */
  private filesSpelling(word: string): FileBits {
    const hash = hashWord(word);
    return cached(this.spelled, hash, () => {
      const words = this.graph.leadsTo(word)?.words ?? new Set([hash]);
      return words.size > mostLeadsToPiece ? everyFile : this.filesWithAny(words);
    });
  }
}

/** Those of `files` in which `pieces` can spell `text`, each parameter among them being empty or a shorter word. */
function filesFilling(
  text: string,
  pieces: readonly string[],
  files: FileBits,
  filesWith: (word: string) => FileBits,
): FileBits {
  if (!files) return 0n;
  /** By how much of the text the pieces so far have spelled. */
  let reached = new Map([[0, files]]);
  for (const [index, piece] of pieces.entries()) {
    const next = new Map<number, FileBits>();
    const reach = (end: number, by: FileBits): unknown => by && next.set(end, (next.get(end) ?? 0n) | by);
    for (const [start, able] of reached) {
      if (text.startsWith(piece, start)) reach(start + piece.length, able);
      if (piece) continue;
      const firstEnd = index === pieces.length - 1 ? Math.max(text.length, start + 1) : start + 1;
      for (let end = firstEnd; end <= text.length && end - start < text.length; end++)
        reach(end, able & filesWith(text.slice(start, end)));
    }
    reached = next;
  }
  return reached.get(text.length) ?? 0n;
}
