import type {
  ConditionalArm,
  DirectiveLine,
  IncludeDirective,
  MacroDefinition,
  SourceFile,
  Using,
  Written,
} from '../syntax/ir';
import { cached } from '../syntax/cached';
import { lastAtOrBefore } from '../syntax/lines';
import type { Location } from '../syntax/location';

export function covers(outer: Location, offset: number): boolean {
  return outer.start <= offset && offset < outer.end;
}

function overlap(one: Location, other: Location): boolean {
  return one.start <= other.end && other.start <= one.end;
}

/** A file as it is written: tokens, directives and layout, whatever the macros and `#if` arms make of them. */
export class FileText {
  readonly lineEnd: string;
  private readonly parts = new Map<string, unknown>();

  constructor(readonly source: SourceFile) {
    this.lineEnd = /\r\n?|\n/.exec(source.text)?.[0] ?? '\n';
  }

  /** Most files are asked for only one of their parts. */
  private part<Part>(name: string, read: () => Part): Part {
    return cached(this.parts, name, read) as Part;
  }

  get tokens(): readonly Written[] {
    return this.part('tokens', () => this.source.tokens());
  }

  get macros(): readonly MacroDefinition[] {
    return this.part('macros', () => this.source.macros());
  }

  get arms(): readonly ConditionalArm[] {
    return this.part('arms', () => this.source.arms());
  }

  get directives(): readonly DirectiveLine[] {
    return this.part('directives', () => this.source.directives());
  }

  get includeDirectives(): readonly IncludeDirective[] {
    return this.part('includes', () => this.source.includeDirectives());
  }

  get usings(): readonly Using[] {
    return this.part('usings', () => this.source.usings());
  }

  get localUsings(): readonly Using[] {
    return this.part('local usings', () => this.source.localUsings());
  }

  private get comments(): readonly Written[] {
    return this.part('comments', () => this.source.comments());
  }

  /** Of the last of `items` that starts at or before `offset`. */
  private lastFrom(name: string, items: readonly { readonly at: Location }[], offset: number): number {
    return lastAtOrBefore(
      this.part(name, () => items.map(({ at }) => at.start)),
      offset,
    );
  }

  /** Of every token that reads `text`. */
  indexesOf(text: string): readonly number[] {
    return (
      this.part('indexes', () => Map.groupBy(this.tokens.keys(), (index) => this.tokens[index]!.text)).get(text) ?? []
    );
  }

  /** Of the last token that starts at or before `offset`. */
  indexAt(offset: number): number {
    return this.lastFrom('token starts', this.tokens, offset);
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
    const macro = this.macros[this.lastFrom('macro starts', this.macros, offset)];
    return macro && macro.at.start < offset && offset <= macro.at.end ? macro : undefined;
  }

  macroCallAt(offset: number): Location | undefined {
    const calls = this.part('calls', () => this.source.macroCalls().map((at) => ({ at })));
    const call = calls[this.lastFrom('call starts', calls, offset - 1)]?.at;
    return call && call.start < offset && offset < call.end ? call : undefined;
  }

  /** Whether a syntax error lies in the stretch, or in a declaration that holds it. */
  isUnparsed(stretch: Location): boolean {
    const damaged = this.part('damage', () => {
      const errors = this.source.syntaxErrors();
      const declarations = errors.length > 0 ? this.source.declarations().map(({ span }) => span.shown()) : [];
      return [...errors, ...declarations.filter((at) => errors.some((error) => overlap(at, error)))];
    });
    return damaged.some((at) => overlap(at, stretch));
  }

  /** Whether a directive can be written here. */
  isPlain(offset: number): boolean {
    return !this.macroAt(offset) && !this.macroCallAt(offset);
  }

  isDirective(offset: number): boolean {
    const directive = this.directives[this.lastFrom('directive starts', this.directives, offset)];
    return directive !== undefined && covers(directive.at, offset);
  }

  isInComment(offset: number): boolean {
    return this.comments.some(({ at }) => at.start < offset && offset < at.end);
  }

  /** The comments of a stretch that is being replaced, as text to follow its replacement. */
  commentsIn(stretch: Location): string {
    const inside = this.comments.filter(({ at }) => covers(stretch, at.start));
    return inside.map(({ text }) => ` ${text}${text.startsWith('//') ? this.lineEnd : ''}`).join('');
  }

  inlineNamespaces(): string[] {
    return this.indexesOf('namespace').flatMap((index) =>
      this.word(index - 1) === 'inline' ? this.word(index + 1) : [],
    );
  }

  /** Whether the block that holds `from` has not been closed at `to`. */
  staysOpen(from: number, to: number): boolean {
    const within = (brace: string): number[] =>
      this.indexesOf(brace).filter((index) => from < this.tokens[index]!.at.start && this.tokens[index]!.at.start < to);
    const openings = within('{');
    return within('}').every((closing, count) => (openings[count] ?? Infinity) < closing);
  }

  braceDepthAt(offset: number): number {
    const count = (brace: string): number =>
      this.indexesOf(brace)
        .map((index) => this.tokens[index]!.at.start)
        .filter((start) => start < offset && !this.macroAt(start)).length;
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
    const isLast = (this.tokens[this.indexAt(offset - 1) + 1]?.at.start ?? stop) >= stop;
    return isLast && !this.isInComment(stop) && this.isPlain(offset) ? stop : undefined;
  }
}

const texts = new WeakMap<SourceFile, FileText>();

export function textOf(source: SourceFile): FileText {
  return cached(texts, source, () => new FileText(source));
}
