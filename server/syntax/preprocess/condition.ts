import { limits } from '../limits';
import { integerValue, quotedValue } from '../literals';
import type { Directive } from './directive';
import type { Expander, MacroLookup } from './expander';
import type { Token } from './token';

type Operation = (a: bigint, b: bigint) => bigint | boolean;

/** From the loosest to the tightest. */
const precedenceLevels: readonly Readonly<Record<string, Operation>>[] = [
  { '||': (a, b) => a !== 0n || b !== 0n },
  { '&&': (a, b) => a !== 0n && b !== 0n },
  { '|': (a, b) => a | b },
  { '^': (a, b) => a ^ b },
  { '&': (a, b) => a & b },
  { '==': (a, b) => a === b, '!=': (a, b) => a !== b },
  { '<': (a, b) => a < b, '>': (a, b) => a > b, '<=': (a, b) => a <= b, '>=': (a, b) => a >= b },
  { '<<': (a, b) => a << (b & 63n), '>>': (a, b) => a >> (b & 63n) },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => (b === 0n ? 0n : a / b), '%': (a, b) => (b === 0n ? 0n : a % b) },
];

const binaryOperators = new Map(
  precedenceLevels.flatMap((level, precedence) =>
    Object.entries(level).map(([operator, apply]) => [operator, { precedence, apply }] as const),
  ),
);

const alternativeSpellings = new Map(Object.entries({ and: '&&', or: '||', not: '!' }));

export function usualSpelling(operator: string): string {
  return alternativeSpellings.get(operator) ?? operator;
}

/** Whether the condition of an `#if` or `#elif` holds. What cannot be read counts as 0. */
export function evaluateCondition(arm: Directive, lookup: MacroLookup, expander: Expander): boolean {
  const tokens = arm.operands();
  const isTested = (at: number): boolean => tokens[at - (tokens[at - 1]?.text === '(' ? 2 : 1)]?.text === 'defined';
  const expanded = expander.tryExpand(tokens.map((token, at) => (isTested(at) ? { ...token, isFrozen: true } : token)));
  return Array.isArray(expanded) && new Evaluation(expanded, lookup).conditional() !== 0n;
}

class Evaluation {
  private at = 0;
  private depth = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly lookup: MacroLookup,
  ) {}

  conditional(): bigint {
    const test = this.binary(0);
    if (!this.take('?')) return test;
    const ifTrue = this.nested(() => this.conditional());
    this.take(':');
    const ifFalse = this.nested(() => this.conditional());
    return test === 0n ? ifFalse : ifTrue;
  }

  private binary(lowest: number): bigint {
    let value = this.nested(() => this.unary());
    for (;;) {
      const operator = binaryOperators.get(usualSpelling(this.tokens[this.at]?.text ?? ''));
      if (!operator || operator.precedence < lowest) return value;
      this.at++;
      // One bit wider than C's, so that both signed and unsigned constants keep their values.
      value = BigInt.asIntN(65, BigInt(operator.apply(value, this.binary(operator.precedence + 1))));
    }
  }

  private unary(): bigint {
    if (this.take('!')) return BigInt(this.nested(() => this.unary()) === 0n);
    if (this.take('-')) return -this.nested(() => this.unary());
    if (this.take('~')) return ~this.nested(() => this.unary());
    if (this.take('+')) return this.nested(() => this.unary());
    const isTest = this.take('defined');
    const isGrouped = this.take('(');
    if (!isTest && !isGrouped) return this.atom();
    const value = isTest ? BigInt(this.lookup(this.tokens[this.at++]?.text ?? '') !== undefined) : this.conditional();
    if (isGrouped) this.take(')');
    return value;
  }

  private atom(): bigint {
    const token = this.tokens[this.at++];
    if (token?.kind === 'number') return integerValue(token.text) ?? 0n;
    if (token?.kind === 'string') return BigInt(quotedValue(token.text).codePointAt(0) ?? 0);
    // `__has_feature(x)` and other macros that we lack.
    if (this.take('(')) while (this.at < this.tokens.length && !this.take(')')) this.at++;
    return BigInt(token?.text === 'true');
  }

  private nested(evaluate: () => bigint): bigint {
    if (this.depth > limits.nesting) return 0n;
    this.depth++;
    const value = evaluate();
    this.depth--;
    return value;
  }

  private take(text: string): boolean {
    const isThere = usualSpelling(this.tokens[this.at]?.text ?? '') === text;
    if (isThere) this.at++;
    return isThere;
  }
}
