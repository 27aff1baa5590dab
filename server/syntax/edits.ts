import type { TextEdit } from './location';
import { appendTo } from './multimap';

/** Edits of one file in text order, without repeats. Insertions at one place keep their order. Throws on overlap. */
export function orderEdits(edits: readonly TextEdit[]): TextEdit[] {
  const distinct = new Map(edits.map((edit) => [`${edit.start}:${edit.end}:${edit.text}`, edit]));
  const ordered = [...distinct.values()].sort((a, b) => a.start - b.start || a.end - b.end);
  const overlapping = ordered.find((edit, index) => index > 0 && edit.start < ordered[index - 1]!.end);
  if (overlapping) throw new Error(`Two edits overlap at offset ${overlapping.start} of ${overlapping.file}.`);
  return ordered;
}

/** `text` after the edits of its file. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of orderEdits(edits)) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}

export function editsByFile(edits: readonly TextEdit[]): Map<string, TextEdit[]> {
  const groups = new Map<string, TextEdit[]>();
  for (const edit of edits) appendTo(groups, edit.file, edit);
  return groups;
}
