import { attributeWords, cudaSpecifiers, ignoredWords, wellKnownType } from '../dialect';
import { Lexer, skipBrackets, type Lexeme } from '../lexer';
import { limits } from '../limits';
import { lastAtOrBefore } from '../lines';
import type { Range } from '../preprocess/expand-file';

export interface MaskOptions {
  /** Function bodies to leave out, in order. */
  readonly bodies?: readonly Range[];
  /** Names known to be types. */
  readonly typeNames?: ReadonlySet<string>;
  /** Where words start that are taken for macros we could not expand, and left out with their arguments. */
  readonly unknownMacros?: ReadonlySet<number>;
  /** Text to put around it, so that the grammar reads it in the right context. */
  readonly prefix?: string;
  readonly suffix?: string;
}

const assemblyWords = new Set(['asm', '__asm', '__asm__']);
const afterAmbiguousCast = new Set(['*', '&', '-', '+', '(']);
const closers: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };
const longestComparison = 48;

/** Tokens, with the insides of function bodies and of huge tables left out. Undefined past a limit. */
export function tokensToParse(text: string, range: Range, bodies: readonly Range[] = []): Lexeme[] | undefined {
  const tokens: Lexeme[] = [];
  const lexer = new Lexer(text, range.start, range.end);
  let [depth, length, nextBody, scannedTo] = [0, 0, 0, 0];
  while (lexer.next()) {
    const { kind, start, end, mark } = lexer;
    tokens.push({ kind, text: lexer.text, start, end });
    length += end - start;
    if (mark in closers) depth++;
    else if (mark === ')' || mark === ']' || mark === '}') depth--;
    if (depth > limits.nesting || length > limits.declarationLength) return undefined;
    if (mark !== '{') continue;
    let skipTo = end;
    if (start === bodies[nextBody]?.start) skipTo = bodies[nextBody++]!.end;
    else if (start > scannedTo && /^[=\]]$/.test(tokens.at(-2)?.text ?? '')) {
      skipBrackets(lexer, '{', '}');
      scannedTo = lexer.end;
      if (scannedTo - start > limits.tableLength) skipTo = scannedTo;
    }
    lexer.seek(skipTo);
    if (skipTo === end) continue;
    tokens.push({ kind: 'punctuation', text: '}', start: skipTo - 1, end: skipTo });
    depth--;
  }
  return tokens;
}

/** CUDA tokens rewritten as plain, unambiguous C++ for the grammar, with the way back to the text they came from. */
export class Masked {
  text: string;
  /** For a token that follows dropped words: its start, and theirs. */
  readonly leadIns = new Map<number, number>();
  private readonly maskedStarts: number[] = [];
  private readonly originals: Range[] = [];
  private readonly droppedWords: string[] = [];
  private readonly droppedStarts: number[] = [];
  private leadIn: number | undefined;
  private declaredTypes: Set<string> | undefined;
  /** Where the `>>>` of each launch seen so far starts. */
  private readonly launchEnds = new Set<number>();

  constructor(
    private readonly tokens: readonly Lexeme[],
    private readonly options: MaskOptions,
  ) {
    this.text = options.prefix ?? '';
    for (let at = 0; at < tokens.length;) at = this.rewrite(at);
    this.text += options.suffix ?? '';
  }

  startOf(maskedStart: number): number {
    return this.originals[lastAtOrBefore(this.maskedStarts, maskedStart)]?.start ?? 0;
  }

  endOf(maskedEnd: number): number {
    const index = lastAtOrBefore(this.maskedStarts, maskedEnd - 1);
    return this.originals[index]?.end ?? 0;
  }

  /** The words left out of a stretch of the unmasked text. */
  droppedBetween(start: number, end: number): string[] {
    const countBefore = (offset: number): number =>
      this.droppedStarts[0]! < offset ? lastAtOrBefore(this.droppedStarts, offset - 1) + 1 : 0;
    return this.droppedWords.slice(countBefore(start), countBefore(end));
  }

  /** Deals with the token at `at`, and returns the index of the next to deal with. */
  private rewrite(at: number): number {
    const { kind, text } = this.tokens[at]!;
    if (kind === 'word') return this.rewriteWord(at);
    if (kind === 'number') return this.emit('1', at);
    if (kind === 'string') return this.emit(/^\w*'/.test(text) ? "'c'" : '""', at);
    if (text === '[' && this.textAt(at + 1) === '[') return this.drop(at, this.afterBrackets(at));
    if (this.launchEnds.has(at)) return this.emit(')', at, this.afterTriple(at, '>'));
    if (text[0] === '<' && this.textAt(at - 1) !== 'operator' && this.findLaunchEnd(at)) {
      return this.emit('(', at, this.afterTriple(at, '<'));
    }
    if (text === '<' && this.isComparison(at)) return this.emit('<=', at);
    return this.emit(text, at);
  }

  private rewriteWord(at: number): number {
    const { text, start } = this.tokens[at]!;
    const next = this.textAt(at + 1);
    if (attributeWords.has(text) || this.options.unknownMacros?.has(start)) {
      return this.drop(at, next === '(' ? this.afterBrackets(at + 1) : at + 1);
    }
    if (cudaSpecifiers.has(text) || ignoredWords.has(text) || (text === 'template' && next !== '<')) {
      return this.drop(at, at + 1);
    }
    if (text === 'extern' && next.startsWith('"') && this.textAt(at + 2) !== '{') return this.drop(at, at + 2);
    if (assemblyWords.has(text)) {
      const open = next === '(' ? at + 1 : at + 2;
      if (this.textAt(open) === '(') return this.emit('asm("")', at, this.afterBrackets(open));
    }
    const mayBeCast = next === ')' && this.textAt(at - 1) === '(' && afterAmbiguousCast.has(this.textAt(at + 2));
    return this.emit(mayBeCast && this.isCastTo(at) ? 'int' : text, at);
  }

  private isCastTo(at: number): boolean {
    const before = this.tokens[at - 2];
    if (before?.kind === 'word' ? before.text !== 'return' : before?.text === '>') return false;
    const name = this.textAt(at);
    this.declaredTypes ??= new Set(
      this.tokens.filter((_, index) => this.tokens[index + 1]?.kind === 'word').map((token) => token.text),
    );
    return wellKnownType.test(name) || this.declaredTypes.has(name) || this.options.typeNames?.has(name) === true;
  }

  /** Whether the `<` of `a < b && c > (d)` is at `at`, which the grammar would take for a template. */
  private isComparison(at: number): boolean {
    let isLogical = false;
    for (let index = at + 1; index < at + longestComparison; index++) {
      const text = this.textAt(index);
      if (text === '&&' || text === '||') isLogical ||= !/^[>,.]/.test(this.textAt(index + 1));
      else if (text === '(' || text === '[') index = this.afterBrackets(index, at + longestComparison) - 1;
      else if (text === '>') return isLogical && this.textAt(index + 1) !== '::' && !/_[tv]$/.test(this.textAt(at - 1));
      else if (/^[;{)<,]?$/.test(text)) return false;
    }
    return false;
  }

  private findLaunchEnd(at: number): boolean {
    const first = this.afterTriple(at, '<');
    for (let index = first; first > at && index < first + limits.nesting && this.textAt(index) !== ';'; index++) {
      const after = this.afterTriple(index, '>');
      if (after === index || this.textAt(after) !== '(') continue;
      this.launchEnds.add(index);
      return true;
    }
    return false;
  }

  /** Past three `bracket`s however they are spaced, or `at` where there are not three. */
  private afterTriple(at: number, bracket: string): number {
    let [end, joined] = [at, ''];
    while (joined.length < 3 && this.textAt(end)[0] === bracket) joined += this.textAt(end++);
    return joined === bracket.repeat(3) ? end : at;
  }

  private afterBrackets(open: number, limit = Infinity): number {
    const opener = this.textAt(open);
    let [at, depth] = [open, 0];
    do {
      const text = this.textAt(at++);
      if (text === opener) depth++;
      else if (text === closers[opener]) depth--;
    } while (depth > 0 && at < Math.min(limit, this.tokens.length));
    return at;
  }

  private textAt(index: number): string {
    return this.tokens[index]?.text ?? '';
  }

  private drop(from: number, to: number): number {
    const { text, start } = this.tokens[from]!;
    this.droppedWords.push(text);
    this.droppedStarts.push(start);
    this.leadIn ??= start;
    return to;
  }

  private emit(text: string, from: number, to = from + 1): number {
    const { start } = this.tokens[from]!;
    if (this.leadIn !== undefined) this.leadIns.set(start, this.leadIn);
    this.leadIn = undefined;
    // `>>` may close two template argument lists, so each half needs its own way back.
    const halves = text === '>>' ? 2 : 1;
    for (let half = 0; half < halves; half++) {
      this.maskedStarts.push(this.text.length + half);
      this.originals.push({ start: start + half, end: this.tokens[to - 1]!.end - (halves - 1 - half) });
    }
    // The grammar takes `operator()` and `operator[]` only without a space inside.
    this.text += text === '(' || text === '[' ? text : `${text} `;
    return to;
  }
}
