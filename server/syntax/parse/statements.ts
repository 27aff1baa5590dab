import type { TokenList } from './token-list';

/** One statement of a block, found by its brackets and keywords alone. */
export interface StatementExtent {
  /** The index after its last token. */
  readonly end: number;
  /** Where the blocks open that it controls, as in `if (a) {...} else {...}`. */
  readonly blocks: readonly number[];
}

const beforeHeader = new Set(['if', 'constexpr', 'for', 'while', 'switch', 'catch']);
const beforeStatement = new Set(['else', 'do', 'try', ':']);
const startsStatement = new Set(['if', 'for', 'switch', 'return', 'do']);

/** The statement that starts at `from`, in a block that ends at `limit`. */
export function statementAt(list: TokenList, from: number, limit: number): StatementExtent {
  const blocks: number[] = [];
  const isCase = list.text(from) === 'case' || list.text(from) === 'default';
  /** Where it, or the next statement that it controls, starts. */
  let inner = from;
  let openDos = 0;
  for (let at = from; at < limit;) {
    const text = list.text(at);
    // What came before is half typed.
    if (at !== inner && startsStatement.has(text)) return { end: at, blocks };
    const next = Math.min(list.closerOf(at) + 1, limit);
    const isBlock = text === '{' && at === inner && next > at + 1;
    if (isBlock) blocks.push(at);
    if (text === 'do') openDos++;
    if (text === ':' && isCase) return { end: next, blocks };
    if (isBlock || text === ';') {
      const following = list.text(next);
      const goesOn = following === 'else' || following === 'catch' || (following === 'while' && openDos-- > 0);
      if (!goesOn) return { end: next, blocks };
    }
    if (beforeStatement.has(text) || (text === '(' && beforeHeader.has(list.text(at - 1)))) inner = next;
    at = next;
  }
  return { end: limit, blocks };
}
