// Conditions, as binary decision diagrams. Testing one thing twice gives one condition, which keeps values correlated.
import { Polynomial } from './polynomial';

export type Guard = number;
export const never: Guard = 0;
export const always: Guard = 1;

/** Thrown when a run has used up its share of time or memory. What it has learnt so far stands. */
export class Exhausted extends Error {}

const maxNodes = 2 ** 17;

/** `base == bound` or `base < bound`, for some base. */
interface Comparison {
  readonly isEquality: boolean;
  readonly bound: number;
  readonly guard: Guard;
}

/** What `next` must be, given the outcome of an earlier comparison of the same base. */
function consequence(earlier: Comparison, held: boolean, next: Omit<Comparison, 'guard'>): boolean | undefined {
  if (earlier.isEquality) {
    if (!held) return undefined;
    return next.isEquality ? next.bound === earlier.bound : earlier.bound < next.bound;
  }
  if (held) return next.bound >= earlier.bound ? !next.isEquality : undefined;
  return next.bound < earlier.bound ? false : undefined;
}

export class Logic {
  // The newest variable is at the top, so that adding a condition to a long path costs one node.
  private readonly variable = [-1, -1];
  private readonly low = [never, always];
  private readonly high = [never, always];
  private readonly guessed = [false, false];
  private readonly guessVariables: boolean[] = [];
  private readonly nodes = new Map<number, Guard>();
  private readonly conjunctions = new Map<number, Guard>();
  private readonly negations: Guard[] = [always, never];
  private readonly comparisons = new Map<string, Comparison[]>();

  /** A new condition. A guess stands for something that analysis lost track of, not for a test in the program. */
  fresh(isGuess = false): Guard {
    return this.node(this.guessVariables.push(isGuess) - 1, never, always);
  }

  isGuess(guard: Guard): boolean {
    return this.guessed[guard]!;
  }

  not(guard: Guard): Guard {
    return (this.negations[guard] ??= this.node(
      this.variable[guard]!,
      this.not(this.low[guard]!),
      this.not(this.high[guard]!),
    ));
  }

  and(a: Guard, b: Guard): Guard {
    if (a === b || b === always || a === never) return a;
    if (a === always || b === never) return b;
    const key = a < b ? a * maxNodes + b : b * maxNodes + a;
    let result = this.conjunctions.get(key);
    if (result === undefined) {
      if (this.conjunctions.size > 4 * maxNodes) throw new Exhausted();
      const top = Math.max(this.variable[a]!, this.variable[b]!);
      const [aSplits, bSplits] = [this.variable[a] === top, this.variable[b] === top];
      result = this.node(
        top,
        this.and(aSplits ? this.low[a]! : a, bSplits ? this.low[b]! : b),
        this.and(aSplits ? this.high[a]! : a, bSplits ? this.high[b]! : b),
      );
      this.conjunctions.set(key, result);
    }
    return result;
  }

  or(a: Guard, b: Guard): Guard {
    if (a === b || b === never) return a;
    return a === never ? b : this.not(this.and(this.not(a), this.not(b)));
  }

  without(a: Guard, b: Guard): Guard {
    return a === b ? never : this.and(a, this.not(b));
  }

  isZero(amount: Polynomial): Guard {
    const [low, high] = amount.bounds;
    if (low > 0 || high < 0) return never;
    return low === high ? always : this.compare(amount, true);
  }

  isNegative(amount: Polynomial): Guard {
    const [low, high] = amount.bounds;
    return high < 0 ? always : low >= 0 ? never : this.compare(amount, false);
  }

  private compare(amount: Polynomial, isEquality: boolean): Guard {
    const first = amount.terms.reduce((a, b) => (a.symbols[0]!.id <= b.symbols[0]!.id ? a : b));
    if (first.coefficient < 0) {
      const flipped = amount.times(-1);
      if (isEquality) return this.compare(flipped, true);
      if (amount.isWhole) return this.not(this.compare(flipped.plus(-1), false));
    }
    const key = Polynomial.sum(0, amount.terms).key;
    const next = { isEquality, bound: -amount.constant };
    const earlierOnes = this.comparisons.get(key) ?? [];
    const same = earlierOnes.find((earlier) => earlier.isEquality === isEquality && earlier.bound === next.bound);
    if (same) return same.guard;
    let guard = this.fresh();
    for (const earlier of earlierOnes) {
      for (const held of [true, false]) {
        const outcome = consequence(earlier, held, next);
        if (outcome === undefined) continue;
        const where = held ? earlier.guard : this.not(earlier.guard);
        guard = outcome ? this.or(guard, where) : this.without(guard, where);
      }
    }
    this.comparisons.set(key, [...earlierOnes, { ...next, guard }]);
    return guard;
  }

  private node(variable: number, low: Guard, high: Guard): Guard {
    if (low === high) return low;
    const key = (variable * maxNodes + low) * maxNodes + high;
    let guard = this.nodes.get(key);
    if (guard === undefined) {
      if (this.variable.length === maxNodes) throw new Exhausted();
      guard = this.variable.push(variable) - 1;
      this.low.push(low);
      this.high.push(high);
      this.guessed.push(this.guessVariables[variable]! || this.guessed[low]! || this.guessed[high]!);
      this.nodes.set(key, guard);
    }
    return guard;
  }
}
