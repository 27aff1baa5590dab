import { isWordCharacter, lex } from '../syntax/lexer';
import { lastAtOrBefore } from '../syntax/lines';

/** A `#define`, as far as the index cares. */
interface MacroSummary {
  readonly name: string;
  /** Hashes of the words in its body. */
  readonly words: readonly number[];
  /** Each `a##b` of its body, as its pieces; a parameter is ''. */
  readonly pastes: readonly (readonly string[])[];
}

const seed = 0x811c9dc5 | 0;
const prime = 0x01000193;

/** FNV-1a, cut to a small integer that is never 0. */
function finish(hash: number): number {
  return (hash ^ (hash >>> 15)) & 0x3fffffff || 1;
}

export function hashWord(word: string): number {
  let hash = seed;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), prime);
  return finish(hash);
}

/** The words of a text, comments and strings included, as sorted hashes: a few bytes each, found at memory speed. */
export class WordSet {
  readonly hashes: Int32Array;

  constructor(text: string) {
    // Most repeats are caught by this small cache, and the rest do no harm.
    const recent = new Int32Array(text.length > 16_384 ? 4096 : 512);
    const found: number[] = [];
    for (let at = 0; at < text.length; at++) {
      let code = text.charCodeAt(at);
      if (!isWordCharacter(code)) continue;
      let hash = seed;
      do hash = Math.imul(hash ^ code, prime);
      while (++at < text.length && isWordCharacter((code = text.charCodeAt(at))));
      hash = finish(hash);
      const slot = hash & (recent.length - 1);
      if (recent[slot] !== hash) found.push((recent[slot] = hash));
    }
    this.hashes = Int32Array.from(found).sort();
  }

  has(hash: number): boolean {
    return this.hashes[lastAtOrBefore(this.hashes, hash)] === hash;
  }

  hasAny(wanted: ReadonlySet<number>): boolean {
    if (wanted.size * 4 > this.hashes.length) return this.hashes.some((hash) => wanted.has(hash));
    for (const hash of wanted) if (this.has(hash)) return true;
    return false;
  }
}

/** The `#define` lines of a text, found without reading the rest. Those in comments come too. */
export function definitionLines(text: string): string[] {
  const lines: string[] = [];
  const opening = /#[ \t]*define[ \t]/g;
  const lineEnd = /\\[ \t]*(?:\r\n?|\n)|\/\*|[\r\n]|$/g;
  while (opening.test(text)) {
    lineEnd.lastIndex = opening.lastIndex;
    for (let stop = lineEnd.exec(text)![0]; stop.length > 1; stop = lineEnd.exec(text)![0]) {
      if (stop === '/*') lineEnd.lastIndex = text.indexOf('*/', lineEnd.lastIndex) + 1 || text.length;
    }
    lines.push(text.slice(opening.lastIndex, lineEnd.lastIndex));
    opening.lastIndex = lineEnd.lastIndex;
  }
  return lines;
}

export function summarizeMacro(line: string): MacroSummary | undefined {
  const tokens = lex(line);
  const [name, open] = tokens;
  if (!name) return undefined;
  const isFunctionLike = open?.text === '(' && open.start === name.end;
  const bodyStart = isFunctionLike ? tokens.findIndex((token) => token.text === ')') + 1 : 1;
  const parameters = new Set(['__VA_ARGS__', ...tokens.slice(1, bodyStart).map((token) => token.text)]);
  const words: number[] = [];
  const pastes: string[][] = [];
  for (let at = bodyStart; at < tokens.length; at++) {
    const { kind, text } = tokens[at]!;
    if (kind !== 'word' && kind !== 'number') continue;
    const piece = parameters.has(text) ? '' : text;
    if (piece) words.push(hashWord(piece));
    if (tokens[at - 1]?.text === '##') pastes.at(-1)?.push(piece);
    else if (tokens[at + 1]?.text === '##') pastes.push([piece]);
  }
  return { name: name.text, words, pastes };
}
