import type { Origin } from '../../../model/launch';
import type { Span } from '../../syntax/ir';
import type { Positions } from '../positions';

/** Records which parts of a launch came from the host code, and what else the user should know. */
export class Origins {
  readonly byPath: Record<string, Origin> = {};
  readonly notes = new Set<string>();

  constructor(private readonly positions: Positions) {}

  /** Returns `known` if the source gives it, and otherwise `guess`. */
  choose<T>(path: string, known: T | undefined, at: Span | undefined, guess: T): T {
    this.record(path, known !== undefined, at);
    return known ?? guess;
  }

  record(path: string, isInferred: boolean, at?: Span): void {
    this.byPath[path] = isInferred
      ? { kind: 'inferred', at: at && this.positions.of(at.shown()) }
      : { kind: 'default' };
  }
}
