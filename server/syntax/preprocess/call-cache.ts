import type { Macro } from './directive';

/** What a macro call gave. */
export interface CallResult {
  readonly text: string;
  /** How much source it took up. */
  readonly sourceLength: number;
  readonly macros: readonly Macro[];
  readonly spent: number;
}

/** Results by the text of their call, under one plan. It keeps only those that the last pass over the file used. */
export class CallCache {
  private earlier = new Map<string, CallResult>();
  private current = new Map<string, CallResult>();

  startPass(): void {
    this.earlier = this.current;
    this.current = new Map();
  }

  get(key: string): CallResult | undefined {
    return this.current.get(key) ?? this.earlier.get(key);
  }

  keep(key: string, result: CallResult): void {
    this.current.set(key, result);
  }
}
