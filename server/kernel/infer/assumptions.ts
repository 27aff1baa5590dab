// Gives each number that the source leaves open one value, so that all that depends on it agrees.
import type { Dimensions } from '../../../model/launch';
import type { NumberSymbol, Polynomial } from '../../flow/polynomial';
import { axisOfName, isNamedAsCount, isNamedAsPitch, isNamedAsSmall, isNamedAsSpacing, usualValue } from './guesses';

/** A larger size shows that an assumption was wrong. */
export const mostGuessedBytes = 1 << 28;

/** A number that is multiplied by this much counts megabytes or the like. */
const bulkUnit = 1 << 16;

export function symbolsOf(amount: Polynomial): NumberSymbol[] {
  const symbols = new Set<NumberSymbol>();
  amount.evaluate((symbol) => (symbols.add(symbol), 1));
  return [...symbols];
}

export class Assumptions {
  private readonly values = new Map<NumberSymbol, number>();

  constructor(
    /** The size of the data, where the source gives none. */
    readonly size: Dimensions,
    /** How many elements a one-dimensional job has. */
    readonly count: number,
    /** By name, the bytes of an element for each pitch that the kernel counts in bytes. */
    private readonly pitchUnits: ReadonlyMap<string, number>,
  ) {}

  isSettled(amount: Polynomial): boolean {
    return this.openSymbols(amount).length === 0;
  }

  /** Its value if it needs no further assumption, and is a count of at least one. */
  settledCount(amount: Polynomial | undefined): number | undefined {
    const value = amount && this.isSettled(amount) ? Math.trunc(this.valueOf(amount)) : NaN;
    return Number.isFinite(value) && value >= 1 ? value : undefined;
  }

  assume(symbol: NumberSymbol | undefined, value: number): void {
    if (symbol && !symbol.operation && !this.values.has(symbol)) this.values.set(symbol, value);
  }

  /** Takes `amount` for a size of about `length`: a lone unknown in it is that length, and several are the data's sides. */
  assumeSize(amount: Polynomial | undefined, length: number): void {
    if (amount) this.assumeStarts(amount);
    const open = amount
      ? this.openSymbols(amount).filter(({ name, isInteger }) => isInteger && !isNamedAsSmall(name))
      : [];
    this.assume(amount?.symbol, length);
    for (const symbol of open) {
      const axis = axisOfName(symbol.name);
      const isInBulk = amount!.terms.some((term) => term.symbols.includes(symbol) && term.coefficient >= bulkUnit);
      this.assume(symbol, isInBulk ? 1 : open.length === 1 && axis === undefined ? length : this.size[axis ?? 0]!);
    }
    if (amount) this.valueOf(amount);
  }

  /** `name` is what the kernel calls it, which says more than the host's name where it is a lone unknown. */
  valueOf(amount: Polynomial, name?: string): number {
    const lone = amount.symbol;
    if (lone && name) this.assume(lone, this.guess(name, lone.isInteger, this.guess(lone.name, lone.isInteger)));
    return amount.evaluate((symbol) => {
      this.assume(symbol, symbol.role === 'counter' ? 0 : this.guess(symbol.name, symbol.isInteger));
      return this.values.get(symbol) ?? 1;
    });
  }

  /** For one thread, which `indexOf` describes. Loops are at their last turn, where that is known, and data is zero. */
  valueInThread(amount: Polynomial, indexOf: (builtIn: string) => number | undefined): number {
    return amount.evaluate((symbol) => {
      const lastTurn = symbol.role === 'counter' && Number.isFinite(symbol.max) ? symbol.max : undefined;
      return indexOf(symbol.name) ?? this.values.get(symbol) ?? lastTurn ?? Math.max(symbol.min ?? 0, 0);
    });
  }

  guess(name: string, isInteger: boolean, otherwise = 1): number {
    const axis = axisOfName(name);
    if (isInteger && isNamedAsPitch(name)) return this.size[0] * (this.pitchUnits.get(name) ?? 1);
    if (axis !== undefined && (isInteger || (/width|height/i.test(name) && !isNamedAsSpacing(name))))
      return this.size[axis]!;
    return usualValue(name, isInteger) ?? (isInteger && isNamedAsCount(name) ? this.size[0] : otherwise);
  }

  /** In a size such as `end - begin`, what is taken away starts at zero. */
  private assumeStarts({ terms }: Polynomial): void {
    if (!terms.some(({ coefficient }) => coefficient > 0)) return;
    for (const { coefficient, symbols } of terms) {
      if (coefficient === -1 && symbols.length === 1 && !isNamedAsSmall(symbols[0]!.name)) this.assume(symbols[0], 0);
    }
  }

  private openSymbols(amount: Polynomial): NumberSymbol[] {
    return symbolsOf(amount).filter((symbol) => !symbol.role && !this.values.has(symbol));
  }
}
