import type { Refusal } from '../ir';
import { Lexer } from '../lexer';
import { limits } from '../limits';
import type { Directive, Macro } from './directive';
import { Expander, type FollowingText } from './expander';
import { applyChange, type Plan } from './plan';
import { tokenAt, type Token } from './token';

export interface Range {
  readonly start: number;
  readonly end: number;
}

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

/** A call's tokens are many and seldom needed, so it keeps only enough to expand itself again. */
export interface MacroCall {
  /** Its source; several ranges where directives stand among its arguments. */
  readonly ranges: readonly Range[];
  readonly macros: readonly Macro[];
}

/** Reads active code from a point on, stepping over directives. */
class CodeReader implements FollowingText {
  private lexer: Lexer;

  constructor(
    private readonly source: string,
    private readonly ranges: readonly Range[],
    public rangeIndex: number,
    public position: number,
  ) {
    this.lexer = new Lexer(source, position, ranges[rangeIndex]!.end);
  }

  next(): Token | undefined {
    while (!this.lexer.next()) {
      const range = this.ranges[this.rangeIndex + 1];
      if (!range) return undefined;
      this.rangeIndex++;
      this.lexer = new Lexer(this.source, range.start, range.end);
    }
    this.position = this.lexer.end;
    return tokenAt(this.lexer);
  }

  opensArguments(): boolean {
    const opens = this.lexer.next() && this.lexer.mark === '(';
    this.lexer.seek(this.position);
    return opens;
  }
}

/** The tokens that a call gave. */
export function retrace(source: string, call: MacroCall): Token[] {
  const reader = new CodeReader(source, call.ranges, 0, call.ranges[0]!.start);
  const macros = new Map(call.macros.map((macro) => [macro.name.text, macro]));
  const tokens = new Expander((name) => macros.get(name), Infinity).tryExpand([reader.next()!], reader);
  return Array.isArray(tokens) ? tokens : [];
}

/** What to write before `token` so that it does not run into the one before it. */
export function gapBefore(token: Token, previous: Token | undefined): string {
  if (!previous) return '';
  const wasAdjacent = previous.frame === token.frame && previous.place.end === token.place.start;
  return token.spaced || !(wasAdjacent || isSeparator(previous.text) || isSeparator(token.text)) ? ' ' : '';
}

function isSeparator(text: string): boolean {
  return text.length === 1 && '()[]{},;'.includes(text);
}

/** The active code of a file with its macros expanded. Code without macros is copied, comments and all. */
export function expandFile(path: string, source: string, directives: readonly Directive[], plan: Plan): ExpandedFile {
  const ranges = plan.stretches.map(({ after }) => ({
    start: directives[after]?.end ?? 0,
    end: directives[after + 1]?.start ?? source.length,
  }));
  return new FileExpansion(path, source, ranges).run(plan);
}

class FileExpansion {
  private readonly macros = new Map<string, Directive>();
  private readonly parts: string[] = [];
  private readonly pieces: Piece[] = [];
  private readonly offsets: number[] = [];
  private readonly refusals: Refusal[] = [];
  private length = 0;
  private tokensLeft: number = limits.macroFileTokens;
  /** The source before this offset has been dealt with. */
  private consumed = 0;

  constructor(
    private readonly path: string,
    private readonly source: string,
    private readonly ranges: readonly Range[],
  ) {}

  run(plan: Plan): ExpandedFile {
    let applied = 0;
    for (const [index, { changeCount }] of plan.stretches.entries()) {
      while (applied < changeCount) applyChange(this.macros, plan.changes[applied++]!);
      this.expandRange(index);
    }
    return { text: this.parts.join(''), pieces: this.pieces, offsets: this.offsets, refusals: this.refusals };
  }

  private expandRange(index: number): void {
    const { start, end } = this.ranges[index]!;
    this.consumed = Math.max(this.consumed, start);
    const lexer = new Lexer(this.source, this.consumed, end);
    while (this.consumed < end && lexer.next()) {
      if (lexer.kind === 'word' && this.macros.has(lexer.text) && this.expandCall(tokenAt(lexer), index)) {
        lexer.seek(this.consumed);
      }
    }
    this.copyUpTo(end);
  }

  private expandCall(name: Token, rangeIndex: number): boolean {
    const reader = new CodeReader(this.source, this.ranges, rangeIndex, name.place.end);
    const used = new Set<Macro>();
    const lookup = (word: string): Macro | undefined => {
      const macro = this.macros.get(word)?.macro;
      if (macro) used.add(macro);
      return macro;
    };
    const allowance = Math.max(Math.min(limits.macroCallTokens, this.tokensLeft), limits.smallMacroCallTokens);
    const expander = new Expander(lookup, allowance);
    const tokens = expander.tryExpand([name], reader);
    this.tokensLeft -= Math.max(expander.spent - limits.smallMacroCallTokens, 0);
    if (!Array.isArray(tokens)) {
      if (tokens.reason === 'past a limit') this.refuse(name);
      return false;
    }
    if (tokens[0] === name) return false;
    const source = { start: name.place.start, end: reader.position };
    const ranges = this.ranges.slice(rangeIndex, reader.rangeIndex + 1).map((range) => ({
      start: Math.max(range.start, source.start),
      end: Math.min(range.end, source.end),
    }));
    this.copyUpTo(source.start);
    this.appendCall(tokens, source, { ranges, macros: [...used] });
    return true;
  }

  private refuse({ text, place }: Token): void {
    const message = `The macro \`${text}\` expands too far, so this use of it is not analysed.`;
    this.refusals.push({ at: { file: this.path, start: place.start, end: place.end }, message });
  }

  private appendCall(tokens: readonly Token[], source: Range, call: MacroCall): void {
    const text = tokens.map((token, index) => gapBefore(token, tokens[index - 1]) + token.text).join('');
    this.padUnless(this.parts.at(-1)?.at(-1));
    this.append(text, { length: text.length, source, call });
    this.padUnless(this.source[source.end]);
    this.consumed = source.end;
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
