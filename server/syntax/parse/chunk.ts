import type { Declaration, FunctionDeclaration, Refusal, Span } from '../ir';
import { Lexer, skipBrackets } from '../lexer';
import type { Location, Range } from '../location';
import type { SourceMap } from '../preprocess/source-map';
import { walk } from '../walk';
import { parseFragment, type Origin } from './fragment';
import { lowerDeclaration } from './lower-declaration';
import type { Extent } from './split';

const noTypeNames: ReadonlySet<string> = new Set();

/** The text of one top-level declaration, parsed on demand. An edit elsewhere in its file only moves it. */
export class Chunk implements Origin {
  readonly namespaces: readonly string[];
  readonly bodies: readonly Range[];
  readonly text: string;
  private offset: number;
  private parsed: readonly Declaration[] | undefined;
  private functions: readonly FunctionDeclaration[] | undefined;
  private isOneFunction: boolean | undefined;
  private errors: Range[] | undefined;
  private tooLarge: Range[] | undefined;

  constructor(
    readonly file: string,
    private map: SourceMap,
    extent: Extent,
    /** Brings the chunks of its file up to date. */
    private readonly refresh: () => void,
    isFromEdit: boolean,
  ) {
    this.namespaces = extent.namespaces;
    this.bodies = extent.bodies;
    this.offset = extent.start;
    const text = map.expanded.text.slice(extent.start, extent.end);
    // A slice keeps its whole string alive, so each edited declaration would keep another version of the file.
    this.text = isFromEdit ? structuredClone(text) : text;
    if (!extent.isPastLimit) return;
    this.parsed = [];
    this.reportTooLarge({ start: 0, end: this.text.length });
  }

  isShapedLike({ namespaces, bodies }: Extent): boolean {
    return (
      namespaces.length === this.namespaces.length &&
      bodies.length === this.bodies.length &&
      namespaces.every((name, index) => name === this.namespaces[index]) &&
      bodies.every(({ end }, index) => end === this.bodies[index]!.end)
    );
  }

  moveTo(map: SourceMap, offset: number): void {
    this.map = map;
    this.offset = offset;
  }

  get declarations(): readonly Declaration[] {
    return (this.parsed ??= this.parse());
  }

  /** A superset of the names that it declares, found without parsing. */
  candidateNames(): Iterable<string> {
    return candidateNamesIn(this.text);
  }

  /** For a chunk that is known to have one of `ids`. */
  functionsMentioning(ids: ReadonlySet<string>): readonly FunctionDeclaration[] {
    const functions = (this.functions ??= functionsIn(this.declarations));
    this.isOneFunction ??= functions[0]?.span.text().length === this.text.length;
    return this.isOneFunction ? functions : functions.filter((candidate) => intersects(candidate.mentions, ids));
  }

  syntaxErrors(): Location[] {
    for (const declaration of this.declarations) walk(declaration, () => true);
    return (this.errors ?? []).map(({ start, end }) => this.span(start, end).shown());
  }

  refusals(): Refusal[] {
    const message = 'This code is too long or too deeply nested, so it is not analysed.';
    return (this.tooLarge ?? []).map(({ start }) => ({ at: this.span(start, start + 1).shown(), message }));
  }

  span(start: number, end: number): Span {
    return new ChunkSpan(this, start, end);
  }

  reportErrors(errors: readonly Range[]): void {
    for (const { start, end } of errors) (this.errors ??= []).push({ start, end });
  }

  reportTooLarge({ start, end }: Range): void {
    (this.tooLarge ??= []).push({ start, end });
  }

  locate<Way extends Exclude<keyof Span, 'text'>>(way: Way, { start, end }: Range): ReturnType<SourceMap[Way]> {
    this.refresh();
    return this.map[way](this.offset + start, this.offset + end) as ReturnType<SourceMap[Way]>;
  }

  private parse(): Declaration[] {
    const fragment = parseFragment(this, { start: 0, end: this.text.length }, { bodies: this.bodies });
    if (!fragment) return [];
    const { masked, root } = fragment;
    const context = { origin: this, masked, parent: undefined, isInFunction: false, typeNames: noTypeNames };
    return root.children.flatMap((node) => lowerDeclaration(context, node));
  }
}

class ChunkSpan implements Span {
  constructor(
    private readonly chunk: Chunk,
    readonly start: number,
    readonly end: number,
  ) {}

  shown(): Location {
    return this.chunk.locate('shown', this);
  }

  editable(): Location | undefined {
    return this.chunk.locate('editable', this);
  }

  spelled(): Location | undefined {
    return this.chunk.locate('spelled', this);
  }

  spelledStart(): Location | undefined {
    return this.chunk.locate('spelledStart', this);
  }

  spelledEnd(): Location | undefined {
    return this.chunk.locate('spelledEnd', this);
  }

  text(): string {
    return this.chunk.text.slice(this.start, this.end);
  }
}

function intersects(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  if (a.size > b.size) return intersects(b, a);
  for (const word of a) if (b.has(word)) return true;
  return false;
}

function functionsIn(declarations: readonly Declaration[]): FunctionDeclaration[] {
  const records = new Set<Declaration>();
  return declarations.flatMap((declaration) => {
    if (declaration.kind === 'function') return declaration.hasBody ? [declaration] : [];
    const inPlace =
      'type' in declaration && declaration.type.kind === 'recordType' ? declaration.type.record : undefined;
    const record = declaration.kind === 'record' ? declaration : inPlace;
    if (!record || records.has(record)) return [];
    records.add(record);
    return functionsIn(record.members ?? []);
  });
}

/** The words outside braces and parameter lists, and an enumeration's words. */
function candidateNamesIn(text: string): Set<string> {
  const names = new Set<string>();
  const lexer = new Lexer(text);
  while (lexer.next()) {
    if (lexer.kind === 'word') names.add(lexer.text);
    else if (lexer.mark === '{' && !names.has('enum')) skipBrackets(lexer);
    else if (lexer.mark === '(' && !wrapsName(text, lexer.end)) skipBrackets(lexer);
  }
  return names;
}

/** As in `(*pointer)(int)` and `(function)(int)`. */
function wrapsName(text: string, inside: number): boolean {
  const wrapped = /\s*(?:[*&]|\w+\s*\*\s*\w+\s*\)\s*\(|\w+\s*\)\s*\()/y;
  wrapped.lastIndex = inside;
  return wrapped.test(text);
}
