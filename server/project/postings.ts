import type { WordSet } from './words';

/** For a word, the few files that may have it, so that no question has to visit every file. */
export class Postings {
  private readonly mask: number;
  /** Where the files of each bucket of hashes start in `files`. */
  private readonly starts: Int32Array;
  private readonly files: Int32Array;

  constructor(
    private readonly paths: readonly string[],
    words: readonly WordSet[],
  ) {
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

  candidates(hashes: Iterable<number>): string[] {
    const found = new Set<number>();
    for (const hash of hashes) {
      const bucket = hash & this.mask;
      for (let at = this.starts[bucket]!; at < this.starts[bucket + 1]!; at++) found.add(this.files[at]!);
    }
    return Array.from(found, (file) => this.paths[file]!);
  }
}
