import { Lexer, skipBrackets, type Lexeme } from '../lexer';
import { limits } from '../limits';
import type { Range } from '../location';

function closerFor(text: string): string | undefined {
  return text === '(' ? ')' : text === '[' ? ']' : text === '{' ? '}' : undefined;
}

/** The tokens of a declaration or a function body, with their brackets matched. */
export class TokenList {
  private readonly partners: number[] = [];

  constructor(readonly tokens: readonly Lexeme[]) {
    const open: number[] = [];
    for (let at = 0; at < tokens.length; at++) {
      const { text, kind } = tokens[at]!;
      this.partners.push(at);
      if (kind !== 'punctuation') continue;
      // A brace ends any other bracket that was left open inside it.
      if (text === '}') while (open.length > 0 && this.text(open.at(-1)!) !== '{') open.pop();
      if (closerFor(text)) open.push(at);
      else if (open.length > 0 && closerFor(this.text(open.at(-1)!)) === text) this.partners[open.pop()!] = at;
    }
  }

  /** '' outside the list. */
  text(at: number): string {
    return at >= 0 && at < this.tokens.length ? this.tokens[at]!.text : '';
  }

  isWord(at: number): boolean {
    return this.tokens[at]?.kind === 'word';
  }

  /** The bracket that closes the one at `open`; `open` itself where none does. */
  closerOf(open: number): number {
    return this.partners[open] ?? open;
  }

  has(at: number, ...texts: string[]): boolean {
    return texts.every((text, index) => this.text(at + index) === text);
  }

  /** The last word of the name `a::b::c` that starts at `at`. */
  endOfName(at: number): number {
    let last = at;
    while (this.text(last + 1) === '::' && this.isWord(last + 2) && last < at + limits.nesting) last += 2;
    return last;
  }
}

/** Leaves out the insides of function bodies and of huge tables. Undefined past a limit. */
export function tokensToParse(text: string, range: Range, bodies: readonly Range[] = []): TokenList | undefined {
  const tokens: Lexeme[] = [];
  const lexer = new Lexer(text, range.start, range.end);
  let [depth, openAngles, length, nextBody, scannedTo] = [0, 0, 0, 0, 0];
  while (lexer.next()) {
    const { kind, start, end, mark } = lexer;
    tokens.push({ kind, text: lexer.text, start, end });
    length += end - start;
    if (closerFor(mark)) depth++;
    else if (mark === ')' || mark === ']' || mark === '}') depth--;
    if (mark === '<') openAngles++;
    else if (mark === ';' || mark === ')' || text[start] === '>') openAngles = 0;
    if (depth + openAngles > limits.nesting || length > limits.declarationLength) return undefined;
    if (mark !== '{') continue;
    let skipTo = end;
    if (start === bodies[nextBody]?.start) skipTo = bodies[nextBody++]!.end;
    else if (start > scannedTo && /^[=\]]$/.test(tokens.at(-2)?.text ?? '')) {
      skipBrackets(lexer);
      scannedTo = lexer.end;
      if (scannedTo - start > limits.tableLength) skipTo = scannedTo;
    }
    lexer.seek(skipTo);
    if (skipTo === end) continue;
    tokens.push({ kind: 'punctuation', text: '}', start: skipTo - 1, end: skipTo });
    depth--;
  }
  return new TokenList(tokens);
}
