import { attributeWords, cudaSpecifiers, ignoredWords, macroLike, wellKnownType } from '../dialect';
import { lastAtOrBefore } from '../lines';
import type { Range } from '../location';
import { afterTriple, isComparison, isExportMacro, lacksSemicolon, launchEnd, readParentheses } from './ambiguities';
import type { TokenList } from './token-list';

export interface MaskOptions {
  /** For the outline of a declaration: the function bodies to leave out, in order. */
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

/**
 * CUDA tokens rewritten as plain, unambiguous C++ for the grammar, with the way back to the text they came from.
 * Lowering reads names, numbers and operators from that text, so only the shape has to be right here.
 */
export class Masked {
  text: string;
  /** For a token that follows dropped words: its start, and theirs. */
  readonly leadIns = new Map<number, number>();
  private readonly maskedStarts: number[] = [];
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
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
    this.text = options.prefix ?? '';
    for (let at = 0; at < list.tokens.length;) at = this.rewrite(at);
    this.text += options.suffix ?? '';
  }

  startOf(maskedStart: number): number {
    return this.starts[lastAtOrBefore(this.maskedStarts, maskedStart)] ?? 0;
  }

  endOf(maskedEnd: number): number {
    return this.ends[lastAtOrBefore(this.maskedStarts, maskedEnd - 1)] ?? 0;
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
    if (kind === 'number') return this.emit('1', at);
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
    if (!this.options.bodies && lacksSemicolon(list, at)) this.decide(list.closerOf(at + 1), ');');
    return this.emit(text, at);
  }

  private rewritePunctuation(at: number, text: string): number {
    const { list } = this;
    switch (text) {
      case '(': {
        const reading = readParentheses(list, at, (name) => this.isType(name));
        if (reading === 'cast' && list.closerOf(at) === at + 2) this.decide(at + 1, 'int');
        // Lowering skips a node that starts with its bracket.
        return this.emit(reading === 'operand' ? '(0,' : text, at);
      }
      case '<':
      case '<<': {
        const end = launchEnd(list, at);
        if (end === undefined)
          return this.emit(text === '<' && !this.options.bodies && isComparison(list, at) ? '<=' : text, at);
        this.decide(end, ')', afterTriple(list, end, '>'));
        return this.emit('(', at, afterTriple(list, at, '<'));
      }
      case '[':
        return list.text(at + 1) === '[' ? this.drop(at, list.closerOf(at) + 1) : this.emit(text, at);
      // The grammar lacks two kinds of default argument: `T x = {}` and `T* = 0`.
      case '{':
        return list.has(at - 1, '=', '{', '}') && /^[,)]$/.test(list.text(at + 2))
          ? this.emit('0', at, at + 2)
          : this.emit(text, at);
      case '*':
        return this.emit(list.text(at + 1) === '=' ? '*_' : text, at);
      default:
        return this.emit(text, at);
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

  private emit(text: string, from: number, to = from + 1): number {
    const { start } = this.list.tokens[from]!;
    if (this.leadIn !== undefined) this.leadIns.set(start, this.leadIn);
    this.leadIn = undefined;
    // `>>` may close two template argument lists, so each half needs its own way back.
    const halves = text === '>>' ? 2 : 1;
    for (let half = 0; half < halves; half++) {
      this.maskedStarts.push(this.text.length + half);
      this.starts.push(start + half);
      this.ends.push(this.list.tokens[to - 1]!.end - (halves - 1 - half));
    }
    // The grammar takes `operator()` and `operator[]` only without a space inside.
    this.text += text === '(' || text === '[' ? text : `${text} `;
    return to;
  }
}
