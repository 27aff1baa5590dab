import { isWordCharacter, Lexer } from '../syntax/lexer';
import type { Directive, HeaderName } from '../syntax/preprocess/directive';
import { finishHash, hashSeed, hashWord, mixHash, WordCollector, type WordSet } from './words';

/** What one quick pass tells of a file, whatever `#if` arms are taken. Comments are left out. */
export interface FileSummary {
  /** Those in strings too, and the `definitionMark` of each macro. */
  readonly words: WordSet;
  /** Its `#define` lines. */
  readonly definitions: readonly string[];
  readonly headers: readonly HeaderName[];
}

const [other, word, opener] = [0, 1, 2];
const classes = new Uint8Array(0x10000).fill(word);
for (let code = 0; code < 0x100; code++) classes[code] = isWordCharacter(code) ? word : other;
classes[0xfeff] = other;
for (const mark of '/"\'') classes[mark.charCodeAt(0)] = opener;

/** Stands among the words of a file that defines the macro, if only in a comment. */
export function definitionMark(name: string): string {
  return `#${name}`;
}

export function summarize(text: string, directives: readonly Directive[]): FileSummary {
  const words = new WordCollector();
  collectWords(text, words);
  for (const [, name] of text.matchAll(/#[ \t]*define[ \t]+(\w+)/g)) words.add(hashWord(definitionMark(name!)));
  const definitions = directives.filter(({ keyword }) => keyword === 'define').map((directive) => directive.text);
  const headers = directives.flatMap((directive) => directive.headerName ?? []);
  // Copies, since a slice of a string keeps all of it in memory.
  return { words: words.finish(), ...structuredClone({ definitions, headers }) };
}

/** This sees every character of a project, so it calls on the lexer only for comments and literals. */
function collectWords(text: string, words: WordCollector): void {
  const lexer = new Lexer(text);
  let literalEnd = 0;
  for (let at = 0; at < text.length;) {
    let code = text.charCodeAt(at);
    const kind = classes[code];
    if (kind === word) {
      let hash = hashSeed;
      do hash = mixHash(hash, code);
      while (++at < text.length && classes[(code = text.charCodeAt(at))] === word);
      words.add(finishHash(hash));
    } else if (kind === other || at < literalEnd) at++;
    else {
      lexer.seek(literalEnd);
      lexer.readTokenAt(at);
      literalEnd = lexer.end;
      at = lexer.kind === 'comment' ? lexer.end : at + 1;
    }
  }
}
