import { lastAtOrBefore } from '../lines';
import type { Range } from '../location';
import { appendTo } from '../multimap';
import type { Directive } from './directive';

const filterSize = 4096;

function slotOf(text: string, start: number, end: number): number {
  return ((text.charCodeAt(start) * 37 + text.charCodeAt(end - 1)) * 37 + end - start) & (filterSize - 1);
}

/** Every `#define` and `#undef` that ran, in order, so that the macros at any point are known without running them again. */
export class MacroHistory {
  private readonly changes: Directive[] = [];
  private readonly indicesByName = new Map<string, number[]>();
  private readonly filter = new Uint8Array(filterSize);

  get length(): number {
    return this.changes.length;
  }

  add(change: Directive): void {
    const name = change.subject;
    appendTo(this.indicesByName, name, this.changes.push(change) - 1);
    this.filter[slotOf(name, 0, name.length)] = 1;
  }

  /** False for most words that never name a macro, without copying them out of their text. */
  mayHave(text: string, { start, end }: Range): boolean {
    return this.filter[slotOf(text, start, end)] === 1;
  }

  /** The `#define` in force after the first `changeCount` changes. */
  definitionOf(name: string, changeCount = this.length): Directive | undefined {
    const indices = this.indicesByName.get(name);
    if (!indices || indices[0]! >= changeCount) return undefined;
    const change = this.changes[indices[lastAtOrBefore(indices, changeCount - 1)]!]!;
    return change.keyword === 'define' ? change : undefined;
  }
}
