import type { Refusal } from '../ir';
import { Lexer, skipBrackets, stopsAt } from '../lexer';
import { limits } from '../limits';
import type { Range } from '../location';
import type { CallResult, CallTrail } from './call-trail';
import type { Directive, Macro } from './directive';
import { Expander } from './expander';
import { CodeReader, gapBefore, isSeparator, type MacroCall } from './macro-call';
import type { MacroHistory } from './macro-history';
import type { Plan } from './plan';
import { tokenAt, type Token } from './token';

/** A stretch of the expanded text and the source that it came from: a copy of it, or the result of a macro call. */
export interface Piece {
  readonly length: number;
  readonly source: Range;
  readonly call?: MacroCall;
}

export interface ExpandedFile {
  readonly text: string;
  readonly pieces: readonly Piece[];
  /** Where each piece starts in `text`. */
  readonly offsets: readonly number[];
  readonly refusals: readonly Refusal[];
}

/** The active code of a file with its macros expanded. Code without macros is copied, comments and all. */
export function expandFile(
  path: string,
  source: string,
  directives: readonly Directive[],
  plan: Plan,
  trail?: CallTrail,
): ExpandedFile {
  const ranges = plan.stretches.map(({ after }) => ({
    start: directives[after]?.end ?? 0,
    end: directives[after + 1]?.start ?? source.length,
  }));
  return new FileExpansion(path, source, ranges, trail, plan.macros).run(plan);
}

const longestCachedCall = 1000;
const semicolonStops = stopsAt(';');

function skipToSemicolon(lexer: Lexer): void {
  while (lexer.nextAmong(semicolonStops)) if (lexer.mark === ';') return;
}

class FileExpansion {
  private readonly parts: string[] = [];
  private readonly pieces: Piece[] = [];
  private readonly offsets: number[] = [];
  private readonly refusals: Refusal[] = [];
  /** By the range and the text of their call. */
  private readonly results = new Map<string, CallResult>();
  private length = 0;
  /** How much of `macros` has happened. */
  private changeCount = 0;
  private tokensLeft: number = limits.macroFileTokens;
  /** The source before this offset has been dealt with. */
  private consumed = 0;
  /** Words since the last `;`. */
  private statementLength = 0;
  /** Its value at `consumed`, unless something since then rules out a stride. */
  private wordsAtStride: number | undefined;

  constructor(
    private readonly path: string,
    private readonly source: string,
    private readonly ranges: readonly Range[],
    private readonly trail: CallTrail | undefined,
    private readonly macros: MacroHistory,
  ) {}

  run(plan: Plan): ExpandedFile {
    this.trail?.startPass(this.source);
    for (const [index, { changeCount }] of plan.stretches.entries()) {
      this.changeCount = changeCount;
      this.expandRange(index);
    }
    return { text: this.parts.join(''), pieces: this.pieces, offsets: this.offsets, refusals: this.refusals };
  }

  private expandRange(index: number): void {
    const { start, end } = this.ranges[index]!;
    this.consumed = Math.max(this.consumed, start);
    const lexer = new Lexer(this.source, this.consumed, end);
    this.statementLength = 0;
    this.resume(lexer, index);
    while (this.consumed < end && lexer.nextWordOrSemicolon()) {
      this.statementLength = lexer.kind === 'word' ? this.statementLength + 1 : 0;
      if (this.statementLength > limits.statementTokens) {
        // What is this long is a table, and will not be parsed.
        skipToSemicolon(lexer);
        this.statementLength = 0;
      } else if (lexer.kind === 'word' && this.macros.mayHave(this.source, lexer)) this.expandAt(lexer, index);
    }
    this.copyUpTo(end);
  }

  /** Puts the lexer at `consumed`, after repeating what strides it can of the last pass. */
  private resume(lexer: Lexer, rangeIndex: number): void {
    for (;;) {
      const from = this.consumed;
      const stride = this.trail?.strideAt(from);
      if (stride?.rangeIndex !== rangeIndex || stride.wordsBefore !== this.statementLength) break;
      if (stride.result.spent > this.allowance) break;
      this.trail!.keep(from, stride);
      this.statementLength = stride.wordsAtCall;
      this.appendCall(from + stride.callStart, stride.result, rangeIndex);
    }
    this.wordsAtStride = this.statementLength;
    lexer.seek(this.consumed);
  }

  private get allowance(): number {
    return Math.max(Math.min(limits.macroCallTokens, this.tokensLeft), limits.smallMacroCallTokens);
  }

  private macroNamed(name: string): Macro | undefined {
    return this.macros.definitionOf(name, this.changeCount)?.macro;
  }

  /** Leaves the lexer after the call, if there is one. */
  private expandAt(lexer: Lexer, rangeIndex: number): void {
    if (!this.macroNamed(lexer.text)) return;
    const refusals = this.refusals.length;
    const { end } = lexer;
    if (this.expandCall(tokenAt(lexer), rangeIndex)) return this.resume(lexer, rangeIndex);
    // A call that failed may have read far ahead.
    this.wordsAtStride = undefined;
    if (this.refusals.length === refusals) return;
    // The calls among a refused one's arguments would each be refused again.
    const hasArguments = lexer.next() && lexer.mark === '(';
    if (hasArguments && skipBrackets(lexer)) return;
    lexer.seek(end);
    if (hasArguments) skipToSemicolon(lexer);
  }

  private expandCall(name: Token, rangeIndex: number): boolean {
    const { start } = name.place;
    const extent = this.selfContainedCall(name, rangeIndex);
    const key = extent && `${rangeIndex} ${this.source.slice(start, extent.end)}`;
    const known = key ? this.results.get(key) : undefined;
    const result = known && known.spent <= this.allowance ? known : this.evaluate(name, rangeIndex);
    if (!result) return false;
    if (key && start + result.sourceLength <= extent.end) {
      this.results.set(key, result);
      this.keepStride(start, extent.seenTo, result, rangeIndex);
    }
    this.appendCall(start, result, rangeIndex);
    return true;
  }

  private keepStride(start: number, seenTo: number, result: CallResult, rangeIndex: number): void {
    const { consumed: from, wordsAtStride: wordsBefore, statementLength: wordsAtCall } = this;
    if (wordsBefore === undefined) return;
    const [callStart, seenLength] = [start - from, seenTo - from];
    this.trail?.keep(from, { rangeIndex, callStart, seenLength, wordsBefore, wordsAtCall, result });
  }

  private appendCall(start: number, result: CallResult, rangeIndex: number): void {
    this.charge(result.spent);
    if (result.text.includes(';')) this.statementLength = 0;
    const source = { start, end: start + result.sourceLength };
    this.copyUpTo(start);
    this.padUnless(this.parts.at(-1)?.at(-1));
    const call = { ranges: this.activeParts(source, rangeIndex), macros: result.macros };
    this.append(result.text, { length: result.text.length, source, call });
    this.padUnless(this.source[source.end]);
    this.consumed = source.end;
  }

  /** Where the name and any arguments end, if they are short and what follows `seenTo` cannot change their expansion. */
  private selfContainedCall({ place }: Token, rangeIndex: number): { end: number; seenTo: number } | undefined {
    const lexer = new Lexer(
      this.source,
      place.end,
      Math.min(this.ranges[rangeIndex]!.end, place.end + longestCachedCall),
    );
    let { end } = place;
    if (lexer.next() && lexer.mark === '(') {
      if (!skipBrackets(lexer)) return undefined;
      end = lexer.end;
      lexer.next();
    }
    // One more character could make a comment of the token that follows.
    return lexer.end === lexer.start || lexer.mark === '(' ? undefined : { end, seenTo: lexer.end + 1 };
  }

  private evaluate(name: Token, rangeIndex: number): CallResult | undefined {
    const reader = new CodeReader(this.source, this.ranges, rangeIndex, name.place.end);
    const used = new Set<Macro>();
    const lookup = (word: string): Macro | undefined => {
      const macro = this.macroNamed(word);
      if (macro) used.add(macro);
      return macro;
    };
    const expander = new Expander(lookup, this.allowance);
    const tokens = expander.tryExpand([name], reader);
    if (!Array.isArray(tokens)) {
      this.charge(expander.spent);
      if (tokens.reason === 'past a limit') this.refuse(name);
      return undefined;
    }
    if (tokens[0] === name) return undefined;
    const text = tokens.map((token, index) => gapBefore(token, tokens[index - 1]) + token.text).join('');
    return { text, sourceLength: reader.position - name.place.start, macros: [...used], spent: expander.spent };
  }

  private charge(spent: number): void {
    this.tokensLeft -= Math.max(spent - limits.smallMacroCallTokens, 0);
  }

  private activeParts(source: Range, firstRange: number): Range[] {
    if (source.end <= this.ranges[firstRange]!.end) return [source];
    const parts: Range[] = [];
    for (let index = firstRange; (this.ranges[index]?.start ?? Infinity) < source.end; index++) {
      const { start, end } = this.ranges[index]!;
      parts.push({ start: Math.max(start, source.start), end: Math.min(end, source.end) });
    }
    return parts;
  }

  private refuse({ text, place }: Token): void {
    const message = `The macro \`${text}\` expands too far, so this use of it is not analysed.`;
    this.refusals.push({ at: { file: this.path, start: place.start, end: place.end }, message });
  }

  private padUnless(neighbour = ' '): void {
    if (neighbour.trim() === '' || isSeparator(neighbour)) return;
    this.parts.push(' ');
    this.length++;
  }

  private copyUpTo(end: number): void {
    const start = this.consumed;
    if (end <= start) return;
    this.append(this.source.slice(start, end), { length: end - start, source: { start, end } });
    this.consumed = end;
  }

  private append(text: string, piece: Piece): void {
    this.parts.push(text);
    this.pieces.push(piece);
    this.offsets.push(this.length);
    this.length += text.length;
  }
}
