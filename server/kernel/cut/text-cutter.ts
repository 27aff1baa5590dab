// Copies stretches of the user's source for the compiler, with every line still at its own number.
import { lineMarker, type SourcePosition } from '../../../model/launch';
import { applyEdits } from '../../syntax/edits';
import type { SourceFile } from '../../syntax/ir';
import { lex } from '../../syntax/lexer';
import { contains, type Location, type TextEdit } from '../../syntax/location';
import type { Positions } from '../positions';
import type { Sites } from './sites';
import { activeIncludes, inactiveArms, type Unit } from './unit';

/** Gives `text` the place of a stretch, and as many lines. */
export function replaceKeepingLines(file: SourceFile, at: Location, text = ''): TextEdit {
  const lineEnds = file.text.slice(at.start, at.end).match(/\r\n?|\n/g) ?? [];
  return { ...at, text: text.replaceAll(/\s*\n\s*/g, ' ') + lineEnds.join('') };
}

function outermost(edits: readonly TextEdit[]): TextEdit[] {
  let covered = 0;
  return edits
    .toSorted((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => start >= covered && (covered = end) >= 0);
}

export class TextCutter {
  private readonly beingInlined = new Set<SourceFile>();

  constructor(
    private readonly unit: Unit,
    private readonly sites: Sites,
    private readonly positions: Positions,
  ) {}

  /** Code as it is written, with its `#if`s decided as analysis read them, so that both see the same kernel. */
  written(at: Location, changes: readonly TextEdit[] = []): string {
    const file = this.unit.files.get(at.file)!;
    const conditions = file.directives().filter(({ keyword }) => /^(if|el|endif)/.test(keyword));
    const skipped = [...inactiveArms(file), ...conditions.map((directive) => directive.at)];
    const edits = outermost([
      ...changes,
      ...skipped.filter((part) => contains(at, part)).map((part) => replaceKeepingLines(file, part)),
      ...this.inlinedIncludes(file, at),
    ]);
    const tokens = file.tokens(at.start, at.end).filter((token) => !edits.some((edit) => contains(edit, token.at)));
    const marks = this.sites.mark(tokens, (site) => this.positions.of(site), file.text[at.start] === '#');
    const shifted = [...edits, ...marks].map((edit) => ({
      ...edit,
      start: edit.start - at.start,
      end: edit.end - at.start,
    }));
    return this.placed(this.positions.of(at), applyEdits(file.text.slice(at.start, at.end), shifted));
  }

  /** Code that has no text of its own, being part of what the macro call `at` expands to. */
  expanded(at: Location, text: string): string {
    return this.placed(this.positions.of(at), this.markExpanded(at, text));
  }

  markExpanded(at: Location, text: string): string {
    const tokens = lex(text).map(({ start, end }) => ({ text: text.slice(start, end), at: { ...at, start, end } }));
    const marks = this.sites.mark(tokens, () => this.positions.of(at));
    return applyEdits(text, marks);
  }

  private placed({ file, line, column }: SourcePosition, text: string): string {
    return `${lineMarker(file, line)}${' '.repeat(column - 1)}${text.replaceAll(/\r\n?/g, '\n')}\n`;
  }

  /** An `#include` inside a declaration brings a table's numbers, or some statements. */
  private inlinedIncludes(file: SourceFile, within: Location): TextEdit[] {
    return activeIncludes(file)
      .filter(({ at }) => contains(within, at))
      .map(({ at, resolved }) => {
        const included = resolved === undefined ? undefined : this.unit.files.get(resolved);
        if (!included || this.beingInlined.has(included)) return replaceKeepingLines(file, at);
        this.beingInlined.add(included);
        const text = this.written({ file: included.path, start: 0, end: included.text.length });
        this.beingInlined.delete(included);
        const back = lineMarker(file.path, this.positions.of(at).line + 1).trimEnd();
        return { ...at, text: text + back };
      });
  }
}
