// Words as FNV-1a hashes. A collision only makes a file be read in vain.
import { lastAtOrBefore } from '../syntax/lines';

export const hashSeed = 0x811c9dc5 | 0;

export function mixHash(hash: number, character: number): number {
  return Math.imul(hash ^ character, 0x01000193);
}

/** Cuts it to a small integer that is never 0. */
export function finishHash(hash: number): number {
  return (hash ^ (hash >>> 15)) & 0x3fffffff || 1;
}

export function hashWord(word: string): number {
  let hash = hashSeed;
  for (let at = 0; at < word.length; at++) hash = mixHash(hash, word.charCodeAt(at));
  return finishHash(hash);
}

/** The words of a text, in a few bytes each. */
export class WordSet {
  /** `hashes` ascend. */
  constructor(readonly hashes: Int32Array) {}

  has(hash: number): boolean {
    return this.hashes[lastAtOrBefore(this.hashes, hash)] === hash;
  }

  hasAny(wanted: ReadonlySet<number>): boolean {
    if (wanted.size * 4 > this.hashes.length) return this.hashes.some((hash) => wanted.has(hash));
    for (const hash of wanted) if (this.has(hash)) return true;
    return false;
  }
}

/** Most repeats are caught by this small cache, and the rest do no harm. */
const recent = new Int32Array(4096);

/** One at a time. */
export class WordCollector {
  private readonly found: number[] = [];

  constructor() {
    recent.fill(0);
  }

  add(hash: number): void {
    const slot = hash & (recent.length - 1);
    if (recent[slot] !== hash) this.found.push((recent[slot] = hash));
  }

  finish(): WordSet {
    return new WordSet(new Int32Array(this.found).sort());
  }
}
