import type { Macro } from './directive';

/** What a macro call gave. */
export interface CallResult {
  readonly text: string;
  /** How much source it took up. */
  readonly sourceLength: number;
  readonly macros: readonly Macro[];
  readonly spent: number;
}

/** Plain code and then a macro call. Its offsets count from where the code starts. */
export interface Stride {
  readonly rangeIndex: number;
  readonly callStart: number;
  /** How much source it depends on. */
  readonly seenLength: number;
  /** The words of the statement so far, at its start and at the call. */
  readonly wordsBefore: number;
  readonly wordsAtCall: number;
  readonly result: CallResult;
}

/** The strides of the last pass over a file under one plan, so that the next need only read what an edit changed. */
export class CallTrail {
  private source = '';
  private current = new Map<number, Stride>();
  private earlier = new Map<number, Stride>();
  private growth = 0;
  private changeStart = 0;
  private changeEnd = 0;

  startPass(source: string): void {
    const before = this.source;
    const shorter = Math.min(before.length, source.length);
    this.changeStart = sharedLength(shorter, (from, to) => before.slice(from, to) === source.slice(from, to));
    const fromEnd = (text: string, from: number, to: number): string =>
      text.slice(text.length - to, text.length - from);
    const isSameEnd = (from: number, to: number): boolean => fromEnd(before, from, to) === fromEnd(source, from, to);
    this.changeEnd = source.length - sharedLength(shorter - this.changeStart, isSameEnd);
    this.growth = source.length - before.length;
    this.source = source;
    this.earlier = this.current;
    this.current = new Map();
  }

  /** The stride that started here, if its source is unchanged. */
  strideAt(offset: number): Stride | undefined {
    if (offset >= this.changeEnd) return this.earlier.get(offset - this.growth);
    const stride = this.earlier.get(offset);
    return stride && offset + stride.seenLength <= this.changeStart ? stride : undefined;
  }

  keep(offset: number, stride: Stride): void {
    this.current.set(offset, stride);
  }
}

/** By halving, since comparing two strings is far quicker than a loop over their characters. */
function sharedLength(most: number, isSame: (from: number, to: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (isSame(low, middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
