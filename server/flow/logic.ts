// Conditions, as binary decision diagrams. Testing one thing twice gives one condition, which keeps values correlated.
import { cached } from '../syntax/cached';
import { NodeTable } from './node-table';
import { type Polynomial, isLocal, isHiddenConstant, isLost } from './polynomial';

export type Guard = number;
export const never: Guard = 0;
export const always: Guard = 1;

/** Thrown when a run has used up its share of time or memory. What it has learnt so far stands. */
export class Exhausted extends Error {}

/**
 * What a condition is: a test in the program, one that differs from thread to thread, something that analysis lost
 * track of, or, as a kind of that, something that the compiler settles but analysis cannot.
 */
const sourceBits = { test: 0, thread: 1, guess: 2, constant: 2 | 4 } as const;

/** Stands for a conjunction that is only known to be possible. */
const notBuilt = -1;

const maxNodes = 2 ** 17;
const maxWork = 1_000_000;

/** `base < bound`, for some base. */
interface Comparison {
  readonly bound: number;
  readonly guard: Guard;
}

/** The distance to the next value of a float, as far as comparisons go. */
const tiny = 2 ** -20;
const firstConjunctions = 256;

export class Logic {
  // The newest variable is at the top, so that adding a condition to a long path costs one node.
  private readonly nodes = new NodeTable();
  private readonly sources = [0, 0];
  private readonly variableSources: number[] = [];
  /** Recent results, as triples of two operands and their conjunction; a newer one takes an older one's place. */
  private conjunctions = new Int32Array(3 * firstConjunctions);
  private work = 0;
  private nodeLimit = maxNodes;
  private readonly negations: (Guard | undefined)[] = [always, never];
  private readonly comparisons = new Map<string, Comparison[]>();

  /** Its work so far, in steps of the interpreter that take as long. */
  get effort(): number {
    return this.work / 4;
  }

  fresh(source: keyof typeof sourceBits): Guard {
    return this.node(this.variableSources.push(sourceBits[source]) - 1, never, always);
  }

  isGuess(guard: Guard): boolean {
    return (this.sources[guard]! & sourceBits.guess) !== 0;
  }

  /** Whether the compiler may find that it never holds. */
  mayBeImpossible(guard: Guard): boolean {
    return (this.sources[guard]! & sourceBits.constant) === sourceBits.constant;
  }

  differsByThread(guard: Guard): boolean {
    return (this.sources[guard]! & sourceBits.thread) !== 0;
  }

  not(guard: Guard): Guard {
    return (this.negations[guard] ??= this.node(
      this.nodes.variableOf(guard),
      this.not(this.nodes.lowOf(guard)),
      this.not(this.nodes.highOf(guard)),
    ));
  }

  and(a: Guard, b: Guard): Guard {
    if (a === b || b === always || a === never) return a;
    if (a === always || b === never) return b;
    if (a > b) return this.and(b, a);
    if (this.negations[a] === b) return never;
    const seen = this.slotOf(a, b);
    if (this.holds(seen, a, b) && this.conjunctions[seen + 2] !== notBuilt) return this.conjunctions[seen + 2]!;
    if (++this.work > maxWork) throw new Exhausted();
    const top = Math.max(this.nodes.variableOf(a), this.nodes.variableOf(b));
    const aSplits = this.nodes.variableOf(a) === top;
    const bSplits = this.nodes.variableOf(b) === top;
    const low = this.and(aSplits ? this.nodes.lowOf(a) : a, bSplits ? this.nodes.lowOf(b) : b);
    const result = this.node(
      top,
      low,
      this.and(aSplits ? this.nodes.highOf(a) : a, bSplits ? this.nodes.highOf(b) : b),
    );
    return this.remember(a, b, result);
  }

  /** Whether both can hold at once. Unlike `and`, it stops at the first way and builds nothing. */
  overlaps(a: Guard, b: Guard): boolean {
    if (a === never || b === never || this.negations[a] === b) return false;
    if (a === b || a === always || b === always) return true;
    if (a > b) return this.overlaps(b, a);
    const seen = this.slotOf(a, b);
    if (this.holds(seen, a, b)) return this.conjunctions[seen + 2] !== never;
    if (++this.work > maxWork) throw new Exhausted();
    const { nodes } = this;
    const aSplits = nodes.variableOf(a) >= nodes.variableOf(b);
    const bSplits = nodes.variableOf(b) >= nodes.variableOf(a);
    const isPossible =
      this.overlaps(aSplits ? nodes.lowOf(a) : a, bSplits ? nodes.lowOf(b) : b) ||
      this.overlaps(aSplits ? nodes.highOf(a) : a, bSplits ? nodes.highOf(b) : b);
    this.remember(a, b, isPossible ? notBuilt : never);
    return isPossible;
  }

  implies(a: Guard, b: Guard): boolean {
    return a === b || !this.overlaps(a, this.not(b));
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
    if (low !== high && isLocal(amount)) return this.fresh('thread');
    return this.without(this.isNegative(amount.plus(amount.isWhole ? -1 : -tiny)), this.isNegative(amount));
  }

  isNegative(amount: Polynomial): Guard {
    const [low, high] = amount.bounds;
    if (high < 0 || low >= 0) return high < 0 ? always : never;
    // Nothing on the host hangs on a thread's own test, so it need not be recognized again.
    if (isLocal(amount)) return this.fresh('thread');
    const first = amount.terms.reduce((a, b) => (a.product < b.product ? a : b));
    if (first.coefficient < 0) return this.not(this.isNegative(amount.times(-1).plus(amount.isWhole ? -1 : -tiny)));
    const bound = -amount.constant;
    const earlier = cached(this.comparisons, amount.plus(bound).key, () => []);
    const next = earlier.findIndex((comparison) => comparison.bound >= bound);
    const position = next < 0 ? earlier.length : next;
    const [below, above] = [earlier[position - 1], earlier[position]];
    if (above?.bound === bound) return above.guard;
    // What is below a smaller bound is below this one, and what is below this one is below a larger.
    const guard = this.or(
      below?.guard ?? never,
      this.and(
        this.fresh(isHiddenConstant(amount) ? 'constant' : isLost(amount) ? 'guess' : 'test'),
        above?.guard ?? always,
      ),
    );
    earlier.splice(position, 0, { bound, guard });
    return guard;
  }

  /** Makes room for the facts that are worked out after the run. */
  relax(): void {
    this.work = 0;
    this.conjunctions = new Int32Array(3 * firstConjunctions);
    this.nodeLimit = 2 * maxNodes;
  }

  private holds(slot: number, a: Guard, b: Guard): boolean {
    return this.conjunctions[slot] === a && this.conjunctions[slot + 1] === b;
  }

  private remember(a: Guard, b: Guard, conjunction: Guard): Guard {
    const slot = this.slotOf(a, b);
    this.conjunctions[slot] = a;
    this.conjunctions[slot + 1] = b;
    return (this.conjunctions[slot + 2] = conjunction);
  }

  private slotOf(a: Guard, b: Guard): number {
    return 3 * (((Math.imul(a, 0x9e3779b1) + Math.imul(b, 0x85ebca6b)) >>> 8) & (this.conjunctions.length / 3 - 1));
  }

  private node(variable: number, low: Guard, high: Guard): Guard {
    if (low === high) return low;
    const guard = this.nodes.findOrAdd(variable, low, high);
    if (guard < this.sources.length) return guard;
    this.sources.push(this.variableSources[variable]! | this.sources[low]! | this.sources[high]!);
    this.negations.push(undefined);
    if (guard >= this.nodeLimit) throw new Exhausted();
    if (guard * 6 > this.conjunctions.length && this.nodeLimit === maxNodes)
      this.conjunctions = new Int32Array(this.conjunctions.length * 4);
    return guard;
  }
}
