/** Both start at 1, and columns count UTF-16 units. */
export interface LineAndColumn {
  readonly line: number;
  readonly column: number;
}

/** Converts between offsets and lines. LF, CRLF and a lone CR each end a line, as in editors. */
export class Lines {
  private readonly starts = [0];

  constructor(text: string) {
    for (const lineEnd of text.matchAll(/\r\n?|\n/g)) this.starts.push(lineEnd.index + lineEnd[0].length);
  }

  at(offset: number): LineAndColumn {
    const index = lastAtOrBefore(this.starts, offset);
    return { line: index + 1, column: offset - this.starts[index]! + 1 };
  }

  offsetOf({ line, column }: LineAndColumn): number {
    return this.starts[Math.min(line, this.starts.length) - 1]! + column - 1;
  }
}

/** The index of the last of the ascending `offsets` that is not past `offset`, or 0. */
export function lastAtOrBefore(offsets: ArrayLike<number>, offset: number): number {
  let low = 0;
  let high = offsets.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (offsets[middle]! <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}
