import type { WordSet } from './words';

/** For a word, the files that have it, so that no question has to visit every file. A file is its index in `words`. */
export class Postings {
  private readonly mask: number;
  /** Where the files of each bucket of hashes start in `files`. */
  private readonly starts: Int32Array;
  private readonly files: Int32Array;

  constructor(private readonly words: readonly WordSet[]) {
    const total = words.reduce((sum, { hashes }) => sum + hashes.length, 0);
    this.mask = 2 ** Math.ceil(Math.log2(total / 4 + 1)) - 1;
    const starts = (this.starts = new Int32Array(this.mask + 2));
    this.files = new Int32Array(total);
    for (const { hashes } of words) for (const hash of hashes) starts[hash & this.mask]!++;
    for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket]! += starts[bucket - 1]!;
    words.forEach(({ hashes }, file) => {
      for (const hash of hashes) this.files[--starts[hash & this.mask]!] = file;
    });
  }

  filesWithAny(hashes: ReadonlySet<number>): Set<number> {
    const found = new Set<number>();
    for (const hash of hashes) {
      const bucket = hash & this.mask;
      for (let at = this.starts[bucket]!; at < this.starts[bucket + 1]!; at++) {
        const file = this.files[at]!;
        if (!found.has(file) && this.words[file]!.has(hash)) found.add(file);
      }
    }
    return found;
  }
}
