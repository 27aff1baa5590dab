import { Lexer } from '../lexer';
import type { Range } from '../location';
import type { Macro } from './directive';
import { Expander, type FollowingText } from './expander';
import { tokenAt, type Token } from './token';

/** A call's tokens are many and seldom needed, so it keeps only enough to expand itself again. */
export interface MacroCall {
  /** Its source; several ranges where directives stand among its arguments. */
  readonly ranges: readonly Range[];
  readonly macros: readonly Macro[];
}

/** Reads active code from a point on, stepping over directives. */
export class CodeReader implements FollowingText {
  private lexer: Lexer;

  constructor(
    private readonly source: string,
    private readonly ranges: readonly Range[],
    private rangeIndex: number,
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

export function isSeparator(text: string): boolean {
  return text.length === 1 && '()[]{},;'.includes(text);
}
