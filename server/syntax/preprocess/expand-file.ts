import type { Refusal } from '../ir';
import { Lexer, skipBrackets, stopsAt } from '../lexer';
import { limits } from '../limits';
import type { Range } from '../location';
import { CallCache, type CallResult } from './call-cache';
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
  calls = new CallCache(),
): ExpandedFile {
  const ranges = plan.stretches.map(({ after }) => ({
    start: directives[after]?.end ?? 0,
    end: directives[after + 1]?.start ?? source.length,
  }));
  return new FileExpansion(path, source, ranges, calls, plan.macros).run(plan);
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
  private length = 0;
  /** How much of `macros` has happened. */
  private changeCount = 0;
  private tokensLeft: number = limits.macroFileTokens;
  /** The source before this offset has been dealt with. */
  private consumed = 0;
  /** Words since the last `;`. */
  private statementLength = 0;

  constructor(
    private readonly path: string,
    private readonly source: string,
    private readonly ranges: readonly Range[],
    private readonly calls: CallCache,
    private readonly macros: MacroHistory,
  ) {}

  run(plan: Plan): ExpandedFile {
    this.calls.startPass();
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
    while (this.consumed < end && lexer.nextWordOrSemicolon()) {
      if (lexer.kind !== 'word') this.statementLength = 0;
      else if (this.macros.mayHave(this.source, lexer) && this.macroNamed(lexer.text)) this.expandAt(lexer, index);
      if (++this.statementLength <= limits.statementTokens) continue;
      // What is this long is a table, and will not be parsed.
      skipToSemicolon(lexer);
      this.statementLength = 0;
    }
    this.copyUpTo(end);
  }

  private macroNamed(name: string): Macro | undefined {
    return this.macros.definitionOf(name, this.changeCount)?.macro;
  }

  /** Leaves the lexer after the call, if there is one. */
  private expandAt(lexer: Lexer, rangeIndex: number): void {
    const refusals = this.refusals.length;
    const { end } = lexer;
    if (this.expandCall(tokenAt(lexer), rangeIndex)) return lexer.seek(this.consumed);
    if (this.refusals.length === refusals) return;
    // The calls among a refused one's arguments would each be refused again.
    const hasArguments = lexer.next() && lexer.mark === '(';
    if (hasArguments && skipBrackets(lexer)) return;
    lexer.seek(end);
    if (hasArguments) skipToSemicolon(lexer);
  }

  private expandCall(name: Token, rangeIndex: number): boolean {
    const { start } = name.place;
    const allowance = Math.max(Math.min(limits.macroCallTokens, this.tokensLeft), limits.smallMacroCallTokens);
    const written = this.selfContainedCall(name, rangeIndex);
    const key = written && `${rangeIndex} ${written}`;
    const known = key ? this.calls.get(key) : undefined;
    const result = known && known.spent <= allowance ? known : this.evaluate(name, rangeIndex, allowance);
    if (!result) return false;
    this.charge(result.spent);
    if (result.text.includes(';')) this.statementLength = 0;
    if (key && result.sourceLength <= written.length) this.calls.keep(key, result);
    const source = { start, end: start + result.sourceLength };
    this.copyUpTo(start);
    this.padUnless(this.parts.at(-1)?.at(-1));
    const call = { ranges: this.activeParts(source, rangeIndex), macros: result.macros };
    this.append(result.text, { length: result.text.length, source, call });
    this.padUnless(this.source[source.end]);
    this.consumed = source.end;
    return true;
  }

  /** The name with any arguments, if they are short and what follows cannot change their expansion. */
  private selfContainedCall({ place }: Token, rangeIndex: number): string | undefined {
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
    return lexer.end === lexer.start || lexer.mark === '(' ? undefined : this.source.slice(place.start, end);
  }

  private evaluate(name: Token, rangeIndex: number, allowance: number): CallResult | undefined {
    const reader = new CodeReader(this.source, this.ranges, rangeIndex, name.place.end);
    const used = new Set<Macro>();
    const lookup = (word: string): Macro | undefined => {
      const macro = this.macroNamed(word);
      if (macro) used.add(macro);
      return macro;
    };
    const expander = new Expander(lookup, allowance);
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
