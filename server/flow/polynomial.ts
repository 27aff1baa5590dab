// Numbers that the source does not fix, as sums of products of symbols. Equal sums have equal keys.
import { usualAlignment } from '../../model/validity';

/** A number that analysis cannot know: a parameter, a thread index, or the result of an operation on such. */
export interface NumberSymbol {
  readonly id: number;
  /** What the source calls it. */
  readonly name: string;
  readonly isInteger: boolean;
  /** Set where it runs through a range within one launch: a thread's index, or a loop's counter. */
  readonly role?: 'thread' | 'counter';
  /** It arose in a kernel. */
  readonly isLocal?: boolean;
  /** The compiler knows its value. */
  readonly isConstant?: boolean;
  /** The program fixes it, by a way that analysis could not follow. */
  readonly isLost?: boolean;
  readonly min?: number;
  readonly max?: number;
  readonly operation?: { readonly name: string; readonly operands: readonly Polynomial[] };
}

export interface Term {
  readonly coefficient: number;
  /** Repeated for a power. */
  readonly symbols: readonly NumberSymbol[];
  /** Equal for terms with the same symbols. */
  readonly product: number;
}

const tolerance = 1e-6;
const maxTerms = 16;
const maxDegree = 6;

/** A sum of scattered ids: one number for a product, whatever the order of its factors. */
function termOf(coefficient: number, symbols: readonly NumberSymbol[]): Term {
  let product = 0;
  for (const { id } of symbols) product += scatter(2 * id) * 2 ** 16 + (scatter(2 * id + 1) >>> 16);
  return { coefficient, symbols, product };
}

function scatter(seed: number): number {
  const once = Math.imul(seed + 1, 0x9e3779b1);
  const twice = Math.imul(once ^ (once >>> 15), 0x85ebca6b);
  return (twice ^ (twice >>> 13)) >>> 0;
}

export function isWholeNumber(value: number): boolean {
  return Math.abs(value - Math.round(value)) < tolerance * Math.max(1, Math.min(Math.abs(value), 100));
}

export class Polynomial {
  private cachedKey?: string;

  private constructor(
    readonly constant: number,
    readonly terms: readonly Term[],
  ) {}

  static of(value: number | NumberSymbol): Polynomial {
    return typeof value === 'number' ? new Polynomial(value, []) : new Polynomial(0, [termOf(1, [value])]);
  }

  static sum(constant: number, terms: readonly Term[]): Polynomial {
    const merged: Term[] = [];
    for (const term of terms) {
      const index = merged.findIndex(({ product }) => product === term.product);
      const coefficient = term.coefficient + (merged[index]?.coefficient ?? 0);
      if (index < 0) merged.push(term);
      else if (Math.abs(coefficient) < 1e-12) merged.splice(index, 1);
      else merged[index] = { coefficient, symbols: term.symbols, product: term.product };
    }
    return new Polynomial(constant, merged);
  }

  /** The number, where no symbol is left. */
  get value(): number | undefined {
    return this.terms.length === 0 ? this.constant : undefined;
  }

  get key(): string {
    return (this.cachedKey ??= [
      this.constant,
      ...this.terms.map((term) => `${term.coefficient}:${term.product}`).sort(),
    ].join('+'));
  }

  /** The symbol, where it is nothing more. */
  get symbol(): NumberSymbol | undefined {
    const [term] = this.terms;
    const isBare = this.constant === 0 && this.terms.length === 1 && term?.coefficient === 1;
    return isBare && term.symbols.length === 1 ? term.symbols[0] : undefined;
  }

  /** Too large to be worth following. */
  get isUnwieldy(): boolean {
    return this.terms.length > maxTerms || this.terms.some((term) => term.symbols.length > maxDegree);
  }

  /** Whether every value that it can take is a whole number. */
  get isWhole(): boolean {
    return (
      isWholeNumber(this.constant) &&
      this.terms.every((term) => isWholeNumber(term.coefficient) && term.symbols.every((symbol) => symbol.isInteger))
    );
  }

  /** The terms that change from thread to thread or from turn to turn. */
  get varyingTerms(): readonly Term[] {
    return this.terms.filter((term) => term.symbols.some((symbol) => symbol.role));
  }

  plus(other: Polynomial | number): Polynomial {
    if (typeof other === 'number') return new Polynomial(this.constant + other, this.terms);
    if (other.terms.length === 0) return this.plus(other.constant);
    if (this.terms.length === 0) return other.plus(this.constant);
    return Polynomial.sum(this.constant + other.constant, [...this.terms, ...other.terms]);
  }

  minus(other: Polynomial): Polynomial {
    return this.plus(other.times(-1));
  }

  times(other: Polynomial | number): Polynomial {
    if (typeof other !== 'number')
      return other.value === undefined ? other.expandedWith(this) : this.times(other.value);
    if (other === 1) return this;
    if (other === 0) return Polynomial.of(0);
    const scaled = this.terms.map(({ coefficient, symbols, product }) => ({
      coefficient: coefficient * other,
      symbols,
      product,
    }));
    return new Polynomial(this.constant * other, scaled);
  }

  /** Exact where `other` was earlier divided out of every term, which `times` cannot see through a sum. */
  timesCancelling(other: Polynomial): Polynomial {
    const isInverse = (symbol: NumberSymbol): boolean => inverted(symbol)?.key === other.key;
    const cancels = (term: Term): boolean => term.symbols.some(isInverse);
    const rest = Polynomial.sum(
      this.constant,
      this.terms.filter((term) => !cancels(term)),
    ).times(other);
    return this.terms
      .filter(cancels)
      .map((term) => productOf(term.coefficient, term.symbols.toSpliced(term.symbols.findIndex(isInverse), 1)))
      .reduce((total, part) => total.plus(part), rest);
  }

  equals(other: Polynomial | undefined): boolean {
    if (!other) return false;
    const difference = this.minus(other);
    return [difference.constant, ...difference.terms.map((term) => term.coefficient)].every(
      (part) => Math.abs(part) < tolerance,
    );
  }

  /** A range that holds every value; it may be wider than the truth. */
  get bounds(): readonly [number, number] {
    let [low, high] = [this.constant, this.constant];
    for (const { coefficient, symbols } of this.terms) {
      let least = coefficient;
      let most = coefficient;
      for (const { min = -Infinity, max = Infinity } of symbols) {
        // Zero times an open end is zero.
        const corners = [least * min || 0, least * max || 0, most * min || 0, most * max || 0];
        least = Math.min(...corners);
        most = Math.max(...corners);
      }
      low += least;
      high += most;
    }
    return [low, high];
  }

  /** Its value once `choose` has given one to each symbol that is no operation on others. */
  evaluate(choose: (symbol: NumberSymbol) => number): number {
    const valueOf = (symbol: NumberSymbol): number => {
      const compute = symbol.operation && operations.get(symbol.operation.name);
      return compute
        ? compute(...symbol.operation.operands.map((operand) => operand.evaluate(choose)))
        : choose(symbol);
    };
    return this.terms.reduce(
      (total, term) => total + term.symbols.reduce((part, symbol) => part * valueOf(symbol), term.coefficient),
      this.constant,
    );
  }

  private expandedWith(other: Polynomial): Polynomial {
    if (other.value !== undefined) return this.times(other.value);
    const products = this.terms.flatMap((left) =>
      other.terms.map((right) => productOf(left.coefficient * right.coefficient, [...left.symbols, ...right.symbols])),
    );
    const parts = [this.times(other.constant), other.plus(-other.constant).times(this.constant), ...products];
    return Polynomial.sum(
      parts.reduce((total, { constant }) => total + constant, 0),
      parts.flatMap(({ terms }) => terms),
    );
  }
}

function inverted({ operation }: NumberSymbol): Polynomial | undefined {
  return operation?.name === 'inverse' ? operation.operands[0] : undefined;
}

/** One term, in which a symbol and its inverse cancel. */
function productOf(coefficient: number, factors: readonly NumberSymbol[]): Polynomial {
  for (const [index, factor] of factors.entries()) {
    const partner = inverted(factor)?.symbol;
    if (!partner || !factors.includes(partner)) continue;
    const rest = factors.toSpliced(index, 1);
    return productOf(coefficient, rest.toSpliced(rest.indexOf(partner), 1));
  }
  if (factors.length === 0) return Polynomial.of(coefficient);
  return Polynomial.sum(0, [termOf(coefficient, factors)]);
}

/** What a symbol's operation computes. */
export const operations: ReadonlyMap<string, (...operands: number[]) => number> = new Map(
  Object.entries<(...operands: number[]) => number>({
    inverse: (a) => 1 / a,
    quotient: (a, b) => Math.trunc(a / b),
    '%': (a, b) => a % b,
    '&': (a, b) => (a & b) >>> 0,
    '|': (a, b) => (a | b) >>> 0,
    '^': (a, b) => (a ^ b) >>> 0,
    '<<': (a, b) => a * 2 ** b,
    '>>': (a, b) => Math.floor(a / 2 ** b),
    pitch: (rowBytes) => Math.ceil(rowBytes / usualAlignment.base),
    trunc: Math.trunc,
    floor: Math.floor,
    ceil: Math.ceil,
    round: Math.round,
    abs: Math.abs,
    min: Math.min,
    max: Math.max,
    sqrt: Math.sqrt,
    pow: Math.pow,
    exp: Math.exp,
    log: Math.log,
    log2: Math.log2,
    sin: Math.sin,
    cos: Math.cos,
  }),
);

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : greatestDivisor(b, a % b);
}

/** `step` and `offset` such that each amount is `offset` plus a whole number of steps, if there are any. */
export function commonForm(amounts: readonly Polynomial[]): { step: number; offset: number } | undefined {
  const first = amounts[0]?.constant ?? 0;
  const shifted = amounts.map((amount) => amount.plus(-first));
  if (!shifted.every((amount) => amount.isWhole)) return undefined;
  const parts = shifted.flatMap(({ constant, terms }) => [constant, ...terms.map((term) => term.coefficient)]);
  const step = parts.map(Math.round).reduce(greatestDivisor, 0) || 1;
  return { step, offset: first - Math.floor(first / step) * step };
}

export function isLocal({ terms }: Polynomial): boolean {
  return terms.some(({ symbols }) => symbols.some((symbol) => symbol.isLocal));
}

/** Whether the compiler knows an amount that analysis does not. */
export function isHiddenConstant({ terms }: Polynomial): boolean {
  return terms.length > 0 && terms.every(({ symbols }) => symbols.every(({ isConstant }) => isConstant));
}

export function isLost({ terms }: Polynomial): boolean {
  return terms.some(({ symbols }) => symbols.some((symbol) => symbol.isLost));
}
