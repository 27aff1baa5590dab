import { attributeWords, cudaSpecifiers, ignoredWords, macroLike, wellKnownType } from '../dialect';
import { lex, type Lexeme } from '../lexer';
import { lastAtOrBefore } from '../lines';
import type { Range } from '../location';
import {
  afterOddName,
  afterPragma,
  afterStatementMacro,
  afterTriple,
  isBesideAccess,
  isComparison,
  isDefaultArgument,
  isExportMacro,
  isPointerWithValue,
  launchEnd,
  readParentheses,
} from './ambiguities';
import { TokenList } from './token-list';

export interface MaskOptions {
  /** For the outline of a declaration: the function bodies to leave out, in order. */
  readonly bodies?: readonly Range[];
  /** Names known to be types. */
  readonly typeNames?: ReadonlySet<string>;
  /** Where words start that are taken for macros we could not expand, and left out with their arguments. */
  readonly unknownMacros?: ReadonlySet<number>;
  /** Whether it is only the brackets of a call or a braced value, which need a statement around them. */
  readonly isArgumentList?: boolean;
}

const assemblyWords = new Set(['asm', '__asm', '__asm__']);

/**
 * CUDA tokens rewritten as plain, unambiguous C++ for the grammar, with the way back to the text they came from.
 * Lowering reads names, numbers and operators from that text, so only the shape has to be right here.
 */
export class Masked {
  readonly result: TokenList;
  /** For a token that follows dropped words: its start, and theirs. */
  readonly leadIns = new Map<number, number>();
  private readonly output: Lexeme[] = [];
  private readonly droppedWords: string[] = [];
  private readonly droppedStarts: number[] = [];
  /** What later tokens become, as decided at an earlier one. */
  private readonly decided = new Map<number, { text: string; to: number }>();
  private leadIn: number | undefined;
  private declaredTypes: Set<string> | undefined;

  constructor(
    private readonly list: TokenList,
    private readonly options: MaskOptions,
  ) {
    const { length } = list.tokens;
    if (options.isArgumentList) this.emit('{ x = x', 0);
    for (let at = 0; at < length;) at = this.rewrite(at);
    if (options.isArgumentList) this.emit('; }', length - 1);
    this.result = new TokenList(this.output);
  }

  /** The words left out of a stretch of the unmasked text. */
  droppedBetween(start: number, end: number): string[] {
    const countBefore = (offset: number): number =>
      this.droppedStarts[0]! < offset ? lastAtOrBefore(this.droppedStarts, offset - 1) + 1 : 0;
    return this.droppedWords.slice(countBefore(start), countBefore(end));
  }

  /** Deals with the token at `at`, and returns the index of the next to deal with. */
  private rewrite(at: number): number {
    const decided = this.decided.get(at);
    if (decided) return this.emit(decided.text, at, decided.to);
    const { kind, text } = this.list.tokens[at]!;
    if (kind === 'word') return this.rewriteWord(at, text);
    if (kind === 'number') return this.keep(at);
    if (kind === 'string') return /^\w*'/.test(text) ? this.emit("'c'", at) : this.emitStrings(at);
    return this.rewritePunctuation(at, text);
  }

  private rewriteWord(at: number, text: string): number {
    const { list } = this;
    const next = list.text(at + 1);
    if (attributeWords.has(text) || this.options.unknownMacros?.has(list.tokens[at]!.start)) {
      return this.drop(at, next === '(' ? list.closerOf(at + 1) + 1 : at + 1);
    }
    if (cudaSpecifiers.has(text) || ignoredWords.has(text) || isExportMacro(list, at)) return this.drop(at);
    if ((text === 'template' && next !== '<') || (text === 'extern' && next === 'template')) return this.drop(at);
    if (text === 'typename' && list.text(list.endOfName(at + 1) + 1) === '(') return this.drop(at);
    if (text === 'extern' && next[0] === '"' && list.text(at + 2) !== '{') return this.drop(at, at + 2);
    if (next[0] === '"' && macroLike.test(text)) return this.emitStrings(at);
    if (assemblyWords.has(text)) {
      const open = next === '(' ? at + 1 : at + 2;
      if (list.text(open) === '(') return this.emit('asm("")', at, list.closerOf(open) + 1);
    }
    const after = afterOddName(list, at);
    if (after > at) return this.emit('x', at, after);
    // A designator with braces: `.res{array}`.
    if (next === '{' && list.text(at - 1) === '.') return this.emit('x =', at);
    if (text === 'delete' && next === '[') return this.emit(text, at, at + 3);
    if (this.options.bodies) return isBesideAccess(list, at) ? this.drop(at) : this.rewriteInOutline(at);
    return this.rewriteInBody(at);
  }

  /** The arguments of `TEST_CASE("name") {` are no parameters. */
  private rewriteInOutline(at: number): number {
    const close = this.list.closerOf(at + 1);
    const isTitled = at === 0 && this.list.tokens[2]?.kind === 'string' && this.list.text(close + 1) === '{';
    if (isTitled) this.decide(at + 1, '()', close + 1);
    return this.keep(at);
  }

  private rewriteInBody(at: number): number {
    if (isPointerWithValue(this.list, at)) this.decide(at + 1, '= (');
    const following = afterStatementMacro(this.list, at);
    // How often `FOR_EACH(i, n) {...}` runs its block is not known, just as for a loop on an unknown call.
    if (following === 'block') this.emit('while (', at);
    if (following) this.decide(this.list.closerOf(at + 1), following === 'block' ? '))' : ');');
    return this.keep(at);
  }

  private rewritePunctuation(at: number, text: string): number {
    const { list } = this;
    // An operator as the argument of an unknown macro.
    if (text !== '}' && list.text(at - 1) === ',' && list.text(at + 1) === ',') return this.emit('x', at);
    switch (text) {
      case '(': {
        const reading = readParentheses(list, at, (name) => this.isType(name));
        if (reading === 'cast' && list.closerOf(at) === at + 2) this.decide(at + 1, 'int');
        // Lowering skips a node that starts with its bracket.
        return reading === 'operand' ? this.emit('(0,', at) : this.keep(at);
      }
      case '<':
      case '<<': {
        const end = launchEnd(list, at);
        if (end === undefined)
          return text === '<' && !this.options.bodies && isComparison(list, at) ? this.emit('<=', at) : this.keep(at);
        this.decide(end, ')', afterTriple(list, end, '>'));
        return this.emit('(', at, afterTriple(list, at, '<'));
      }
      case '[':
        return list.text(at + 1) === '[' && list.text(list.closerOf(at) - 1) === ']'
          ? this.drop(at, list.closerOf(at) + 1)
          : this.keep(at);
      // The grammar lacks two kinds of default argument: `T x = {}` and `T* = 0`.
      case '{':
        return isDefaultArgument(list, at) ? this.emit('0', at, list.closerOf(at) + 1) : this.keep(at);
      case '#':
        return afterPragma(list, at) > at ? this.drop(at, afterPragma(list, at)) : this.keep(at);
      case '.*':
      case '->*':
        return this.emit('/', at);
      case '*':
        return list.text(at + 1) === '=' ? this.emit('* x', at) : this.keep(at);
      case '>>': {
        // It may close two template argument lists, so each half needs its own place.
        const { kind, start, end } = list.tokens[at]!;
        this.push({ kind, text: '>', start, end: start + 1 });
        this.push({ kind, text: '>', start: start + 1, end });
        return at + 1;
      }
      default:
        return this.keep(at);
    }
  }

  /** Adjacent strings as one, with the macros among them: `"at " __FILE__ ":"`. */
  private emitStrings(from: number): number {
    let to = from + 1;
    while (this.list.tokens[to]?.kind === 'string' || this.list.isWord(to)) to++;
    return this.emit('""', from, to);
  }

  private isType(name: string): boolean {
    const { list } = this;
    const isUsedAsType = (at: number): boolean => list.isWord(at + 1) && !/^(?:and|or|xor)$/.test(list.text(at + 1));
    this.declaredTypes ??= new Set(list.tokens.filter((_, at) => isUsedAsType(at)).map((token) => token.text));
    return wellKnownType.test(name) || this.declaredTypes.has(name) || this.options.typeNames?.has(name) === true;
  }

  private decide(at: number, text: string, to = at + 1): void {
    this.decided.set(at, { text, to });
  }

  private drop(from: number, to = from + 1): number {
    const { text, start } = this.list.tokens[from]!;
    this.droppedWords.push(text);
    this.droppedStarts.push(start);
    this.leadIn ??= start;
    return to;
  }

  private keep(at: number): number {
    this.push(this.list.tokens[at]!);
    return at + 1;
  }

  /** Puts the tokens of `text` in the place of those from `from` up to `to`. */
  private emit(text: string, from: number, to = from + 1): number {
    const { start } = this.list.tokens[from]!;
    const { end } = this.list.tokens[to - 1]!;
    for (const { kind, text: each } of lex(text)) this.push({ kind, text: each, start, end });
    return to;
  }

  private push(token: Lexeme): void {
    if (this.leadIn !== undefined) this.leadIns.set(token.start, this.leadIn);
    this.leadIn = undefined;
    this.output.push(token);
  }
}
