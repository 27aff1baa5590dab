import type { Lexer, TokenKind } from '../lexer';
import type { Directive } from './directive';

/** A stretch of the file being read or, with offsets from its `#`, of a directive. */
export interface Place {
  readonly directive: Directive | undefined;
  readonly start: number;
  readonly end: number;
}

/** One substitution: of a macro call by the macro's body, or of a parameter by its argument. */
export interface Frame {
  readonly parent: Frame | undefined;
  readonly depth: number;
  /** The call or the parameter that was replaced, in the text of `parent`. */
  readonly place: Place;
}

export interface Token {
  readonly kind: TokenKind;
  readonly text: string;
  readonly spaced: boolean;
  readonly place: Place;
  /** The innermost substitution that brought it here. */
  readonly frame: Frame | undefined;
  /** Met inside its own macro's expansion, so never expanded. */
  readonly isFrozen: boolean;
}

export function tokenAt(lexer: Lexer, directive?: Directive): Token {
  const { kind, text, spaced, start, end } = lexer;
  return { kind, text, spaced, place: { directive, start, end }, frame: undefined, isFrozen: false };
}

export function inFrame(token: Token, frame: Frame | undefined, spaced = token.spaced): Token {
  return { kind: token.kind, text: token.text, spaced, place: token.place, frame, isFrozen: token.isFrozen };
}

export function frameUnder(parent: Frame | undefined, place: Place): Frame {
  return { parent, depth: depthOf(parent) + 1, place };
}

export function depthOf(frame: Frame | undefined): number {
  return frame?.depth ?? 0;
}

export function commonFrame(first: Frame | undefined, second: Frame | undefined): Frame | undefined {
  let [a, b] = [first, second];
  while (a !== b) {
    if (depthOf(a) > depthOf(b)) a = a?.parent;
    else b = b?.parent;
  }
  return a;
}

/** What stands for `token` in the text of `ancestor`: the token itself, or the call or parameter that gave it. */
function placeWithin(token: Token, ancestor: Frame | undefined): Place {
  let { place } = token;
  for (let frame = token.frame; frame && frame !== ancestor; frame = frame.parent) place = frame.place;
  return place;
}

/** From one token to another, in the text of `ancestor`. */
export function placeBetween(first: Token, last: Token, ancestor: Frame | undefined): Place {
  const from = placeWithin(first, ancestor);
  const to = placeWithin(last, ancestor);
  return from.directive === to.directive && from.start < to.end ? { ...from, end: to.end } : from;
}
