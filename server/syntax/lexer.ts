export type TokenKind = 'word' | 'number' | 'string' | 'punctuation' | 'comment';

export interface Lexeme {
  readonly kind: TokenKind;
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const lineFeed = 0x0a;
const carriageReturn = 0x0d;
const space = 0x20;
const doubleQuote = 0x22;
const quote = 0x27;
const star = 0x2a;
const plus = 0x2b;
const minus = 0x2d;
const dot = 0x2e;
const slash = 0x2f;
const semicolon = 0x3b;
const backslash = 0x5c;
const byteOrderMark = 0xfeff;
const noBreakSpace = 0xa0;

function tableOf(pattern: RegExp): Uint8Array {
  return Uint8Array.from({ length: 128 }, (_, code) => Number(pattern.test(String.fromCharCode(code))));
}

const wordCharacters = tableOf(/[\w$]/);
/** All but what starts a word, a number, a literal or a comment, and `;`. */
const passedOver = tableOf(/[^\w$"'/;]/);
const laterOperatorCharacters = tableOf(/[-+<>=&|:#.*]/);
const exponentMarks = tableOf(/[eEpP]/);
const longOperator = /<<=|>>=|\.\.\.|->\*?|::|##|\+\+|--|<<|>>|&&|\|\||\.\*|[-+*/%&|^<>=!]=/y;
const stringPrefix = /(?:u8|[uUL])?(?:R"([^\s()\\]{0,16})\(|["'])/y;

export function isWordCharacter(code: number): boolean {
  return code < 128 ? wordCharacters[code] === 1 : code > noBreakSpace && code !== byteOrderMark;
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

/** For `nextAmong`: `marks`, and what opens the comments and literals that could hide them. */
export function stopsAt(marks: string): RegExp {
  return new RegExp(`[${marks}"'/]`, 'g');
}

export const braceStops = stopsAt('{}');
const parenthesisStops = stopsAt('()');

/** A cursor over the tokens of C++ text. It allocates nothing, since every edit runs it over the whole file. */
export class Lexer {
  kind: TokenKind = 'punctuation';
  start: number;
  end: number;
  /** Whether only space and comments stand before the token on its logical line. */
  startsLine = true;
  /** Whether space or a comment stands right before the token. */
  spaced = false;

  constructor(
    private readonly source: string,
    start = 0,
    private readonly limit = source.length,
  ) {
    this.start = this.end = start;
  }

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  /** The token if it is one character of punctuation, else ''. */
  get mark(): string {
    return this.kind === 'punctuation' && this.end - this.start === 1 ? this.source[this.start]! : '';
  }

  /** Moves to the next token that is no comment. */
  next(): boolean {
    while (this.nextOrComment()) if (this.kind !== 'comment') return true;
    return false;
  }

  nextOrComment(): boolean {
    if (this.kind !== 'comment' && this.end > this.start) this.startsLine = false;
    const start = this.skipSpace(this.end);
    this.spaced = start > this.end || this.kind === 'comment';
    this.start = start;
    this.end = start < this.limit ? Math.min(this.scanToken(start), this.limit) : start;
    return start < this.limit;
  }

  /**
   * Moves to the next token that has one of the marks of `stops`.
   * Much faster than `next`, but it does not keep `startsLine` and `spaced` true.
   */
  nextAmong(stops: RegExp): boolean {
    stops.lastIndex = this.end;
    return this.readTokenAt(stops.test(this.source) ? Math.min(stops.lastIndex - 1, this.limit) : this.limit);
  }

  /** Moves to the next word or `;`. Like `nextAmong`, it does not keep `startsLine` and `spaced` true. */
  nextWordOrSemicolon(): boolean {
    const { source, limit } = this;
    for (let at = this.end; at < limit;) {
      const code = source.charCodeAt(at);
      if (code < 128 ? passedOver[code] === 1 : !isWordCharacter(code)) {
        at++;
        continue;
      }
      this.start = at;
      this.end = at = Math.min(this.scanToken(at), limit);
      if (this.kind === 'word' || code === semicolon) return true;
    }
    this.seek(limit);
    return false;
  }

  /** Moves ahead to the token or comment with the mark at `offset`. No comment or literal may lie before it. */
  readTokenAt(offset: number): boolean {
    let at = offset;
    // A quote may follow a prefix or stand inside a number.
    if (this.source[at] === '"' || this.source[at] === "'") {
      while (at > this.end && isWordCharacter(this.source.charCodeAt(at - 1))) at--;
    }
    this.seek(at);
    while (this.nextOrComment()) if (this.end > offset) return true;
    return false;
  }

  /** Moves past the last token of the logical line, and returns where that ends. */
  skipLine(): number {
    let { end } = this;
    while (this.next() && !this.startsLine) end = this.end;
    this.seek(end);
    return end;
  }

  seek(offset: number): void {
    this.start = this.end = offset;
    this.startsLine = false;
  }

  private skipSpace(from: number): number {
    let at = from;
    while (at < this.limit) {
      const code = this.source.charCodeAt(at);
      if (code === lineFeed || code === carriageReturn) this.startsLine = true;
      else if (code === backslash) at = this.endOfEscape(at) - 1;
      else if (code > space && code !== byteOrderMark && code !== noBreakSpace) break;
      at++;
    }
    return Math.min(at, this.limit);
  }

  /** Past a backslash, and past its line end where it continues the line. */
  private endOfEscape(backslashAt: number): number {
    let at = backslashAt + 1;
    while (this.source[at] === ' ' || this.source[at] === '\t') at++;
    if (this.source[at] === '\r') return this.source[at + 1] === '\n' ? at + 2 : at + 1;
    return this.source[at] === '\n' ? at + 1 : backslashAt + 1;
  }

  private scanToken(start: number): number {
    const { source } = this;
    const first = source.charCodeAt(start);
    const second = start + 1 < source.length ? source.charCodeAt(start + 1) : 0;
    if (isDigit(first) || (first === dot && isDigit(second))) return this.scanNumber(start);
    if (isWordCharacter(first)) return this.scanWord(start);
    if (first === doubleQuote || first === quote) return this.scanQuoted(start);
    if (first === slash && (second === slash || second === star)) return this.scanComment(start, second === star);
    this.kind = 'punctuation';
    if (second >= 128 || laterOperatorCharacters[second] === 0) return start + 1;
    longOperator.lastIndex = start;
    return longOperator.test(source) ? longOperator.lastIndex : start + 1;
  }

  private scanWord(start: number): number {
    const { source, limit } = this;
    let at = start + 1;
    let code = 0;
    while (at < limit && isWordCharacter((code = source.charCodeAt(at)))) at++;
    this.kind = 'word';
    if (code !== doubleQuote && code !== quote) return at;
    stringPrefix.lastIndex = start;
    const prefix = stringPrefix.exec(source);
    if (!prefix) return at;
    if (prefix[1] === undefined) return this.scanQuoted(at);
    this.kind = 'string';
    return this.after(`)${prefix[1]}"`, stringPrefix.lastIndex);
  }

  private scanNumber(start: number): number {
    const { source, limit } = this;
    this.kind = 'number';
    let at = start + 1;
    for (; at < limit; at++) {
      const code = source.charCodeAt(at);
      if (isWordCharacter(code) || code === dot) continue;
      const isExponentSign = (code === plus || code === minus) && exponentMarks[source.charCodeAt(at - 1)] === 1;
      const isSeparator = code === quote && isWordCharacter(source.charCodeAt(at + 1));
      if (!isExponentSign && !isSeparator) break;
    }
    return at;
  }

  /** An unclosed literal ends with its line, so that half-typed code spoils no more. */
  private scanQuoted(quoteAt: number): number {
    const { source, limit } = this;
    const closer = source.charCodeAt(quoteAt);
    this.kind = 'string';
    let at = quoteAt + 1;
    while (at < limit) {
      const code = source.charCodeAt(at);
      if (code === closer) return at + 1;
      if (code === lineFeed || code === carriageReturn) break;
      at = code === backslash ? Math.max(this.endOfEscape(at), at + 2) : at + 1;
    }
    return at;
  }

  private scanComment(start: number, isBlock: boolean): number {
    this.kind = 'comment';
    if (isBlock) return this.after('*/', start + 2);
    let at = start + 2;
    while (at < this.limit) {
      const code = this.source.charCodeAt(at);
      if (code === lineFeed || code === carriageReturn) break;
      // In GBK and Shift JIS, the second byte of a character can be that of a backslash.
      at = code === backslash && this.source.charCodeAt(at - 1) < 128 ? this.endOfEscape(at) : at + 1;
    }
    return at;
  }

  private after(closer: string, from: number): number {
    const found = this.source.indexOf(closer, from);
    return found < 0 ? this.limit : found + closer.length;
  }
}

/** The tokens of a stretch of text, without comments. */
export function lex(text: string, start = 0, end = text.length): Lexeme[] {
  const lexemes: Lexeme[] = [];
  for (const lexer = new Lexer(text, start, end); lexer.next();) {
    lexemes.push({ kind: lexer.kind, text: lexer.text, start: lexer.start, end: lexer.end });
  }
  return lexemes;
}

export function wordsIn(text: string, start = 0, end = text.length): Set<string> {
  const words = new Set<string>();
  for (const lexer = new Lexer(text, start, end); lexer.nextWordOrSemicolon();)
    if (lexer.kind === 'word') words.add(lexer.text);
  return words;
}

/** Moves from a `(` or a `{` to the bracket that closes it. False where the text ends first. */
export function skipBrackets(lexer: Lexer): boolean {
  const open = lexer.mark;
  const [close, stops] = open === '(' ? [')', parenthesisStops] : ['}', braceStops];
  for (let depth = 1; lexer.nextAmong(stops);) {
    const { mark } = lexer;
    if (mark === open) depth++;
    else if (mark === close && --depth === 0) return true;
  }
  return false;
}
