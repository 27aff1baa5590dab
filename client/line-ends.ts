// VS Code saves a file with one kind of line end, which would change lines that an edit never touched.
// Text here is Latin-1, one character a byte.
import { diffArrays } from 'diff';

const lineEnd = /\r\n?$|\n$/;
const linesOf = (text: string): string[] => text.split(/(?<=\n|\r(?!\n))/);

/** Never true of UTF-16, whose bytes only look that way. */
export function hasMixedLineEnds(text: string): boolean {
  return !text.includes('\0') && new Set(text.match(/\r\n?|\n/g)).size > 1;
}

/** Each line of `saved` ends as it did in `original`, and a new line as the one that it replaces or follows. */
export function withLineEndsOf(original: string, saved: string): string {
  const [before, after] = [linesOf(original), linesOf(saved)];
  const endings: (string | undefined)[] = [];
  const bare = (lines: string[]): string[] => lines.map((line) => line.replace(lineEnd, ''));
  let next = 0;
  let replaced = 0;
  for (const { added, removed, count } of diffArrays(bare(before), bare(after))) {
    const first = added ? next - replaced : next;
    if (!added) next += count;
    replaced = removed ? count : 0;
    for (let line = 0; line < count && !removed; line++) {
      endings.push(before[Math.min(first + line, next - 1)]?.match(lineEnd)?.[0]);
    }
  }
  return after.map((line, index) => line.replace(lineEnd, (own) => endings[index] ?? own)).join('');
}
