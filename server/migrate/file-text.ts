import type {
  ConditionalArm,
  DirectiveLine,
  IncludeDirective,
  MacroDefinition,
  SourceFile,
  Written,
} from '../syntax/ir';
import { lastAtOrBefore } from '../syntax/lines';
import type { Location } from '../syntax/location';
import { cached } from './collections';

export function covers(outer: Location, offset: number): boolean {
  return outer.start <= offset && offset < outer.end;
}

/** A file as it is written: tokens, directives and layout, whatever the macros and `#if` arms make of them. */
export class FileText {
  readonly tokens: readonly Written[];
  readonly macros: readonly MacroDefinition[];
  readonly arms: readonly ConditionalArm[];
  readonly directives: readonly DirectiveLine[];
  readonly includeDirectives: readonly IncludeDirective[];
  readonly lineEnd: string;
  private readonly starts: readonly number[];
  private readonly macroStarts: readonly number[];
  private readonly directiveStarts: readonly number[];
  private macroCalls: readonly Location[] | undefined;
  private comments: readonly Written[] | undefined;
  private indexesByText: Map<string, number[]> | undefined;

  constructor(readonly source: SourceFile) {
    this.tokens = source.tokens();
    this.macros = source.macros();
    this.arms = source.arms();
    this.directives = source.directives();
    this.includeDirectives = source.includeDirectives();
    this.starts = this.tokens.map(({ at }) => at.start);
    this.macroStarts = this.macros.map(({ at }) => at.start);
    this.directiveStarts = this.directives.map(({ at }) => at.start);
    this.lineEnd = /\r\n?|\n/.exec(source.text)?.[0] ?? '\n';
  }

  /** Of every token that reads `text`. */
  indexesOf(text: string): readonly number[] {
    this.indexesByText ??= Map.groupBy(this.tokens.keys(), (index) => this.tokens[index]!.text);
    return this.indexesByText.get(text) ?? [];
  }

  /** Of the last token that starts at or before `offset`. */
  indexAt(offset: number): number {
    return lastAtOrBefore(this.starts, offset);
  }

  /** Empty past either end of the file. */
  word(index: number): string {
    return this.tokens[index]?.text ?? '';
  }

  slice({ start, end }: Location): string {
    return this.source.text.slice(start, end);
  }

  /** The `#define` whose body holds `offset`, or ends there. */
  macroAt(offset: number): MacroDefinition | undefined {
    const macro = this.macros[lastAtOrBefore(this.macroStarts, offset)];
    return macro && macro.at.start < offset && offset <= macro.at.end ? macro : undefined;
  }

  macroCallAt(offset: number): Location | undefined {
    this.macroCalls ??= this.source.macroCalls();
    return this.macroCalls.find((call) => call.start < offset && offset < call.end);
  }

  /** Whether a directive can be written here. */
  isPlain(offset: number): boolean {
    return !this.macroAt(offset) && !this.macroCallAt(offset);
  }

  isDirective(offset: number): boolean {
    const directive = this.directives[lastAtOrBefore(this.directiveStarts, offset)];
    return directive !== undefined && covers(directive.at, offset);
  }

  isInComment(offset: number): boolean {
    this.comments ??= this.source.comments();
    return this.comments.some(({ at }) => at.start < offset && offset < at.end);
  }

  /** The comments of a stretch that is being replaced, as text to follow its replacement. */
  commentsIn(stretch: Location): string {
    this.comments ??= this.source.comments();
    const inside = this.comments.filter(({ at }) => covers(stretch, at.start));
    return inside.map(({ text }) => ` ${text}${text.startsWith('//') ? this.lineEnd : ''}`).join('');
  }

  inlineNamespaces(): string[] {
    return this.indexesOf('namespace').flatMap((index) =>
      this.word(index - 1) === 'inline' ? this.word(index + 1) : [],
    );
  }

  braceDepthAt(offset: number): number {
    const count = (brace: string): number =>
      this.indexesOf(brace).filter((index) => this.starts[index]! < offset && !this.macroAt(this.starts[index]!))
        .length;
    return count('{') - count('}');
  }

  lineStart(offset: number): number {
    const { text } = this.source;
    let start = offset;
    while (start > 0 && !'\r\n'.includes(text[start - 1]!)) start--;
    return start;
  }

  lineStop(offset: number): number {
    const { text } = this.source;
    let stop = offset;
    while (stop < text.length && !'\r\n'.includes(text[stop]!)) stop++;
    return stop;
  }

  nextLineStart(offset: number): number {
    const stop = this.lineStop(offset);
    return Math.min(this.source.text.length, stop + (this.source.text.startsWith('\r\n', stop) ? 2 : 1));
  }

  indentAt(offset: number): string {
    const line = this.source.text.slice(this.lineStart(offset), this.lineStop(offset));
    return line.slice(0, line.length - line.trimStart().length);
  }

  /** The end of the line, where only whole comments follow `offset` on it. */
  endOfLineAfter(offset: number): number | undefined {
    const stop = this.lineStop(offset);
    const isLast = (this.starts[this.indexAt(offset - 1) + 1] ?? stop) >= stop;
    return isLast && !this.isInComment(stop) && this.isPlain(offset) ? stop : undefined;
  }
}

const texts = new WeakMap<SourceFile, FileText>();

export function textOf(source: SourceFile): FileText {
  return cached(texts, source, () => new FileText(source));
}
