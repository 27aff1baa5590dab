import { Lexer, stopsAt } from '../lexer';
import { limits } from '../limits';
import type { Location } from '../location';
import { tokenAt, type Token } from './token';

export interface Macro {
  readonly directive: Directive;
  readonly name: Token;
  /** Absent for an object-like macro. */
  readonly parameters: readonly string[] | undefined;
  /** Whether the last parameter takes all the remaining arguments. */
  readonly isVariadic: boolean;
  readonly body: readonly Token[];
  /** Whether the end of its body is missing, being past the limit. */
  readonly isCut: boolean;
}

export interface HeaderName {
  readonly header: string;
  readonly isAngled: boolean;
}

const hashStops = stopsAt('#');
const groupOpeners = new Set(['if', 'ifdef', 'ifndef']);
const laterArms = new Set(['elif', 'elifdef', 'elifndef', 'else']);

/** One `#` line. It survives edits that leave the directives of its file as they were, and then only moves. */
export class Directive {
  /** For an arm of an `#if` group: the arm before it, and the arm or `#endif` after it. */
  previous: Directive | undefined;
  next: Directive | undefined;
  /** The arm that it stands in. */
  parent: Directive | undefined;
  private parsedName: HeaderName | undefined;
  private parsedMacro: Macro | undefined;

  constructor(
    readonly file: string,
    readonly index: number,
    public start: number,
    readonly text: string,
    readonly keyword: string,
    /** The first token after the keyword: the macro of a `#define`, `#undef` or `#ifdef`. */
    readonly subject: string,
  ) {}

  get end(): number {
    return this.start + this.text.length;
  }

  get at(): Location {
    return { file: this.file, start: this.start, end: this.end };
  }

  get opensGroup(): boolean {
    return groupOpeners.has(this.keyword);
  }

  get isArm(): boolean {
    return this.opensGroup || this.previous !== undefined;
  }

  get isInclude(): boolean {
    return this.keyword === 'include' || this.keyword === 'include_next';
  }

  /** What a `#define` defines. */
  get macro(): Macro | undefined {
    return (this.parsedMacro ??= this.peekMacro());
  }

  /** The same, without keeping its tokens. */
  peekMacro(): Macro | undefined {
    return this.parsedMacro ?? (this.keyword === 'define' ? parseMacro(this) : undefined);
  }

  /** What an `#include` names, unless a macro spells it. */
  get headerName(): HeaderName | undefined {
    return this.isInclude ? (this.parsedName ??= headerNameIn(this.text)) : undefined;
  }

  /** The tokens after the keyword, up to one past the limit. */
  operands(): Token[] {
    const tokens: Token[] = [];
    const lexer = new Lexer(this.text);
    lexer.next();
    lexer.next();
    while (tokens.length <= limits.directiveTokens && lexer.next()) tokens.push(tokenAt(lexer, this));
    return tokens;
  }
}

export function headerNameIn(text: string): HeaderName | undefined {
  const [, quoted, angled] = /^[^"<(]*(?:"([^"]+)"|<([^>]+)>)/.exec(text) ?? [];
  const header = quoted ?? angled;
  return header === undefined ? undefined : { header, isAngled: quoted === undefined };
}

function parseMacro(directive: Directive): Macro | undefined {
  const rest = directive.operands();
  const isCut = rest.length > limits.directiveTokens;
  const name = rest.shift();
  if (name?.kind !== 'word') return undefined;
  if (rest[0]?.text !== '(' || rest[0].spaced) {
    return { directive, name, parameters: undefined, isVariadic: false, body: rest, isCut };
  }
  const close = rest.findIndex((token) => token.text === ')');
  if (close < 0) return undefined;
  const parameters = rest.slice(1, close).flatMap((token) => (token.kind === 'word' ? [token.text] : []));
  const isVariadic = rest[close - 1]!.text === '...';
  if (isVariadic && rest[close - 2]!.kind !== 'word') parameters.push('__VA_ARGS__');
  return { directive, name, parameters, isVariadic, body: rest.slice(close + 1), isCut };
}

/** The directives of a file. Where they are those of `before` but for their places, it moves and returns `before`. */
export function scanDirectives(file: string, text: string, before?: readonly Directive[]): readonly Directive[] {
  const directives: Directive[] = [];
  const lexer = new Lexer(text);
  let blankUpTo = 0;
  while (lexer.nextAmong(hashStops)) {
    const isComment = lexer.kind === 'comment';
    if ((!isComment && lexer.mark !== '#') || !startsLine(text, lexer.start, blankUpTo)) continue;
    if (isComment) blankUpTo = lexer.end;
    else directives.push(readDirective(file, text, lexer, directives.length));
  }
  if (before?.length === directives.length && before.every((old) => old.text === directives[old.index]!.text)) {
    for (const old of before) old.start = directives[old.index]!.start;
    return before;
  }
  linkArms(directives);
  return directives;
}

/** Whether only blanks lie between `offset` and a line's start, or `blankUpTo`, which ends a line's leading comments. */
function startsLine(text: string, offset: number, blankUpTo: number): boolean {
  let at = offset;
  while (at > blankUpTo && ' \t\f\v\xa0\ufeff'.includes(text[at - 1]!)) at--;
  return at === blankUpTo || text[at - 1] === '\n' || text[at - 1] === '\r';
}

/** Reads from the `#`, and leaves the lexer after the line's last token. */
function readDirective(file: string, text: string, lexer: Lexer, index: number): Directive {
  const { start } = lexer;
  const end = lexer.skipLine();
  const head = new Lexer(text, start + 1, end);
  const [keyword, subject] = [head.next() ? head.text : '', head.next() ? head.text : ''];
  return new Directive(file, index, start, text.slice(start, end), keyword, subject);
}

function linkArms(directives: readonly Directive[]): void {
  let open: Directive | undefined;
  for (const directive of directives) {
    const continuesGroup = laterArms.has(directive.keyword);
    if (open && (continuesGroup || directive.keyword === 'endif')) {
      open.next = directive;
      if (continuesGroup) directive.previous = open;
      open = open.parent;
    }
    directive.parent = open;
    if (directive.isArm) open = directive;
  }
}

/** Whether `arm` is the `#ifndef X`, `#define X` that wraps all the other directives of a file. */
export function isIncludeGuard(arm: Directive, directives: readonly Directive[]): boolean {
  const isOnce = (directive: Directive): boolean => directive.keyword === 'pragma';
  const definition = directives[arm.index + 1];
  if (arm.parent || arm.next?.keyword !== 'endif' || definition?.keyword !== 'define') return false;
  const tested = /^#\s*(?:ifndef\s+|if\s*!\s*defined\s*\(?\s*)(\w+)\s*\)?$/.exec(arm.text)?.[1];
  if (tested !== definition.subject || arm.next.index !== directives.length - 1) return false;
  return directives.slice(0, arm.index).every(isOnce) && /^1?$/.test(definition.macro?.body[0]?.text ?? '');
}
