import { appendTo } from '../multimap';
import type { Chunk } from './chunk';

/** Finds the chunks of a file by word. After an edit it reads only the chunks that came or went. */
export class ChunkIndex {
  private readonly byWord = new Map<string, Chunk[]>();
  private indexed: readonly Chunk[] = [];
  private positions = new Map<Chunk, number>();

  constructor(private readonly wordsOf: (chunk: Chunk) => Iterable<string>) {}

  /** Those of `chunks` that have one of `words`, in order. */
  find(chunks: readonly Chunk[], words: Iterable<string>): Chunk[] {
    if (chunks !== this.indexed) this.update(chunks);
    const found = new Set<Chunk>();
    for (const word of words) this.byWord.get(word)?.forEach((chunk) => found.add(chunk));
    return [...found].sort((a, b) => this.positions.get(a)! - this.positions.get(b)!);
  }

  private update(chunks: readonly Chunk[]): void {
    const positions = new Map(chunks.map((chunk, position) => [chunk, position]));
    const gone = this.indexed.filter((chunk) => !positions.has(chunk));
    for (const word of new Set(gone.flatMap((chunk) => [...this.wordsOf(chunk)]))) {
      const rest = this.byWord.get(word)!.filter((chunk) => positions.has(chunk));
      if (rest.length > 0) this.byWord.set(word, rest);
      else this.byWord.delete(word);
    }
    for (const chunk of chunks) {
      if (!this.positions.has(chunk)) for (const word of this.wordsOf(chunk)) appendTo(this.byWord, word, chunk);
    }
    this.indexed = chunks;
    this.positions = positions;
  }
}
