import { lex } from '../lexer';
import { limits } from '../limits';
import type { Macro } from './directive';
import { commonFrame, depthOf, frameUnder, inFrame, placeBetween, type Frame, type Token } from './token';

export type MacroLookup = (name: string) => Macro | undefined;

/** The text after a macro call's first token, from which the call takes its arguments. */
export interface FollowingText {
  next(): Token | undefined;
  opensArguments(): boolean;
}

/** A call that cannot be expanded, and is left as it was written. */
export class Unexpandable {
  constructor(readonly reason: 'malformed' | 'past a limit') {}
}

interface Invocation {
  readonly macro: Macro;
  readonly values: readonly (readonly Token[])[];
  readonly frame: Frame;
}

/** Tokens waiting to be rescanned. A macro is disabled until all that it gave has been read. */
class Input {
  private readonly stack: { tokens: readonly Token[]; read: number; macro: string }[] = [];

  constructor(
    private readonly disabled: Set<string>,
    private readonly following?: FollowingText,
  ) {}

  push(tokens: readonly Token[], macro = ''): void {
    this.stack.push({ tokens, read: 0, macro });
    this.disabled.add(macro);
  }

  nextPending(): Token | undefined {
    const token = this.peekPending();
    if (!token) return undefined;
    this.stack.at(-1)!.read++;
    return token.kind === 'word' && this.disabled.has(token.text) ? { ...token, isFrozen: true } : token;
  }

  next(): Token | undefined {
    return this.nextPending() ?? this.following?.next();
  }

  opensArguments(): boolean {
    const pending = this.peekPending();
    return pending ? pending.text === '(' : (this.following?.opensArguments() ?? false);
  }

  private peekPending(): Token | undefined {
    for (let top = this.stack.at(-1); top; top = this.stack.at(-1)) {
      if (top.read < top.tokens.length) return top.tokens[top.read];
      this.disabled.delete(top.macro);
      this.stack.pop();
    }
    return undefined;
  }
}

/** Expands macros as the C++ standard says, noting in each token the substitutions that brought it. */
export class Expander {
  /** Tokens handled so far. */
  spent = 0;
  private readonly disabled = new Set<string>();

  constructor(
    private readonly lookup: MacroLookup,
    private readonly allowance: number,
  ) {}

  tryExpand(tokens: readonly Token[], following?: FollowingText): Token[] | Unexpandable {
    try {
      return this.expand(tokens, following);
    } catch (thrown) {
      if (thrown instanceof Unexpandable) return thrown;
      throw thrown;
    }
  }

  private expand(tokens: readonly Token[], following?: FollowingText): Token[] {
    const input = new Input(this.disabled, following);
    const output: Token[] = [];
    input.push(tokens);
    for (let token = input.nextPending(); token; token = input.nextPending()) {
      const macro = token.kind === 'word' && !token.isFrozen ? this.lookup(token.text) : undefined;
      if (macro && (!macro.parameters || input.opensArguments())) {
        input.push(this.invoke(macro, token, input), token.text);
      } else output.push(token);
    }
    return output;
  }

  private spend(tokens: number): void {
    this.spent += tokens;
    if (this.spent > this.allowance) throw new Unexpandable('past a limit');
  }

  private invoke(macro: Macro, name: Token, input: Input): Token[] {
    const { values, last } = macro.parameters ? this.readArguments(macro, input) : { values: [], last: name };
    const caller = commonFrame(name.frame, last.frame);
    if (macro.isCut || depthOf(caller) > limits.nesting) throw new Unexpandable('past a limit');
    this.spend(macro.body.length + 1);
    const frame = frameUnder(caller, placeBetween(name, last, caller));
    const tokens = this.substitute({ macro, values, frame }, macro.body);
    if (tokens[0]) tokens[0] = inFrame(tokens[0], tokens[0].frame, name.spaced);
    return tokens;
  }

  private readArguments(macro: Macro, input: Input): { values: Token[][]; last: Token } {
    const count = macro.parameters!.length;
    const values: Token[][] = [[]];
    input.next();
    for (let depth = 0, token = input.next(); token; token = input.next()) {
      this.spend(1);
      if (token.text === '(') depth++;
      if (token.text === ')' && depth-- === 0) {
        const fits = count === 0 ? values.flat().length === 0 : values.length === count;
        if (fits || (macro.isVariadic && values.length === count - 1)) return { values, last: token };
        break;
      }
      if (token.text === ',' && depth === 0 && !(macro.isVariadic && values.length === count)) values.push([]);
      else values.at(-1)!.push(token);
    }
    throw new Unexpandable('malformed');
  }

  private substitute(call: Invocation, body: readonly Token[]): Token[] {
    const output: Token[] = [];
    let leftIsEmpty = true;
    for (let at = 0; at < body.length;) {
      const pastes = body[at]!.text === '##' && at > 0 && at + 1 < body.length;
      if (pastes) at++;
      const end = operandEnd(call.macro, body, at);
      const tokens = this.operand(call, body.slice(at, end), pastes || body[end]?.text === '##');
      let joins: boolean = pastes && !leftIsEmpty;
      if (joins && output.at(-1)!.text === ',' && isRestParameter(call.macro, body[at]!)) {
        // In `, ## __VA_ARGS__` the comma goes with an absent argument.
        if (tokens.length === 0) output.pop();
        joins = false;
      }
      leftIsEmpty = tokens.length === 0 && !joins;
      if (joins && tokens[0]) output.push(...paste(output.pop()!, tokens.shift()!, call.frame));
      for (const token of tokens) output.push(token);
      at = end;
    }
    return output;
  }

  /** What one token of a macro's body stands for, or one `#parameter`, or one `__VA_OPT__(...)`. */
  private operand(call: Invocation, written: readonly Token[], isPasted: boolean): Token[] {
    const first = written[0]!;
    const last = written.at(-1)!;
    if (first.text === '__VA_OPT__' && written.length > 1) {
      const rest = call.values[call.macro.parameters!.length - 1] ?? [];
      return this.expand(rest).length > 0 ? this.substitute(call, written.slice(2, -1)) : [];
    }
    const parameter = call.macro.parameters?.indexOf(last.text) ?? -1;
    if (parameter < 0) return [inFrame(first, call.frame)];
    const value = call.values[parameter] ?? [];
    this.spend(value.length);
    if (written.length > 1) {
      const text = stringize(value);
      this.spend(text.length >> 3);
      return [{ ...first, kind: 'string', text, place: placeBetween(first, last, undefined), frame: call.frame }];
    }
    const moved = moveUnder(frameUnder(call.frame, first.place), call.frame.parent, value, first.spaced);
    if (!isPasted) return this.expand(moved);
    this.spend((value[0]?.text.length ?? 0) >> 3);
    return moved;
  }
}

function isRestParameter(macro: Macro, token: Token): boolean {
  return macro.isVariadic && macro.parameters?.at(-1) === token.text;
}

function operandEnd(macro: Macro, body: readonly Token[], at: number): number {
  const { text } = body[at]!;
  if (text === '#' && macro.parameters?.includes(body[at + 1]?.text ?? '')) return at + 2;
  if (text !== '__VA_OPT__' || !macro.isVariadic || body[at + 1]?.text !== '(') return at + 1;
  for (let end = at + 1, depth = 0; end < Math.min(body.length, at + limits.nesting); end++) {
    if (body[end]!.text === '(') depth++;
    if (body[end]!.text === ')' && --depth === 0) return end + 1;
  }
  return at + 1;
}

/** Copies an argument into one use of its parameter, with the substitutions that it went through below `caller`. */
function moveUnder(use: Frame, caller: Frame | undefined, value: readonly Token[], spaced: boolean): Token[] {
  let copies: Map<Frame, Frame> | undefined;
  const move = (frame: Frame | undefined): Frame => {
    if (!frame || frame === caller) return use;
    copies ??= new Map();
    if (!copies.has(frame)) copies.set(frame, frameUnder(move(frame.parent), frame.place));
    const copy = copies.get(frame)!;
    if (copy.depth > limits.nesting) throw new Unexpandable('past a limit');
    return copy;
  };
  return value.map((token, index) => inFrame(token, move(token.frame), index === 0 ? spaced : token.spaced));
}

/** Tokens that do not join into one stay apart, as MSVC lets them. */
function paste(left: Token, right: Token, frame: Frame): Token[] {
  const text = left.text + right.text;
  const [joined] = lex(text);
  if (joined?.text !== text) return [left, right];
  const place = placeBetween(left, right, frame);
  return [{ kind: joined.kind, text, spaced: left.spaced, place, frame, isFrozen: false }];
}

function stringize(value: readonly Token[]): string {
  const spelled = value.map((token, index) => {
    const text = token.kind === 'string' ? token.text.replace(/["\\]/g, '\\$&') : token.text;
    return index > 0 && token.spaced ? ` ${text}` : text;
  });
  return `"${spelled.join('')}"`;
}
