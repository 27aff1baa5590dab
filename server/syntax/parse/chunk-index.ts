import { appendTo } from '../multimap';
import type { Chunk } from './chunk';

/** Finds chunks by word, for all the readings of a file. After an edit it reads only the chunks that came or went. */
export class ChunkIndex {
  private readonly byWord = new Map<string, Chunk[]>();
  private readonly indexed = new Set<Chunk>();
  private positions = new WeakMap<readonly Chunk[], Map<Chunk, number>>();

  constructor(private readonly wordsOf: (chunk: Chunk) => Iterable<string>) {}

  /** Those of `chunks` that have one of `words`, in order. */
  find(chunks: readonly Chunk[], words: Iterable<string>): Chunk[] {
    const positions = this.positions.get(chunks) ?? this.add(chunks);
    const found = new Set<number>();
    for (const word of words) this.byWord.get(word)?.forEach((chunk) => found.add(positions.get(chunk) ?? -1));
    found.delete(-1);
    return [...found].sort((a, b) => a - b).map((position) => chunks[position]!);
  }

  keepOnly(kept: ReadonlySet<Chunk>): void {
    const gone = [...this.indexed.difference(kept)];
    for (const chunk of gone) this.indexed.delete(chunk);
    for (const word of new Set(gone.flatMap((chunk) => [...this.wordsOf(chunk)]))) {
      const rest = this.byWord.get(word)!.filter((chunk) => kept.has(chunk));
      if (rest.length > 0) this.byWord.set(word, rest);
      else this.byWord.delete(word);
    }
    this.positions = new WeakMap();
  }

  private add(chunks: readonly Chunk[]): Map<Chunk, number> {
    const positions = new Map<Chunk, number>();
    for (const [position, chunk] of chunks.entries()) {
      positions.set(chunk, position);
      if (this.indexed.has(chunk)) continue;
      this.indexed.add(chunk);
      for (const word of this.wordsOf(chunk)) appendTo(this.byWord, word, chunk);
    }
    this.positions.set(chunks, positions);
    return positions;
  }
}
