import type {
  ConditionalArm,
  Declaration,
  DirectiveLine,
  FunctionDeclaration,
  IncludeDirective,
  MacroDefinition,
  Refusal,
  SourceFile,
  Using,
  Written,
} from './ir';
import { Lexer } from './lexer';
import type { Location } from './location';
import type { Chunk } from './parse/chunk';
import type { ChunkIndex } from './parse/chunk-index';
import type { Extent } from './parse/split';
import { usingsIn } from './parse/usings';
import type { CallTrail } from './preprocess/call-trail';
import { isIncludeGuard, type Directive } from './preprocess/directive';
import { expandFile } from './preprocess/expand-file';
import type { Plan, Surroundings } from './preprocess/plan';
import { SourceMap } from './preprocess/source-map';
import type { Token } from './preprocess/token';
import { writtenTokens } from './written-tokens';

/** What the readings of one file share. */
export interface ReadingHost {
  readonly surroundings: Surroundings;
  readonly trail: CallTrail | undefined;
  readonly indexes: Readonly<Record<'byName' | 'byWord' | 'codeByWord', ChunkIndex>>;
  newChunk(map: SourceMap, extent: Extent): Chunk;
  split(map: SourceMap): readonly Chunk[];
}

/** A file under one plan of its directives. Nothing is planned, expanded or parsed until it is asked for. */
export class Reading implements SourceFile {
  private readonly lines: readonly Directive[];
  private madePlan: Plan | undefined;
  private sourceMap: SourceMap | undefined;
  private splitChunks: readonly Chunk[] | undefined;

  constructor(
    readonly path: string,
    readonly text: string,
    private readonly makePlan: () => Plan,
    private readonly host: ReadingHost,
  ) {
    this.lines = host.surroundings.directivesOf(path);
  }

  get plan(): Plan {
    return (this.madePlan ??= this.makePlan());
  }

  get map(): SourceMap {
    const { path, text } = this;
    return (this.sourceMap ??= new SourceMap(
      path,
      text,
      expandFile(path, text, this.lines, this.plan, this.host.trail),
    ));
  }

  chunks(): readonly Chunk[] {
    return (this.splitChunks ??= this.host.split(this.map));
  }

  declarations(): readonly Declaration[] {
    return this.chunks().flatMap((chunk) => chunk.declarations);
  }

  declaring(id: string): readonly Declaration[] {
    const word = /^operator\W/.test(id) ? 'operator' : id.replace('~', '');
    const declares = (declaration: Declaration): boolean =>
      declaration.name.id === id ||
      (declaration.kind === 'enum' && declaration.enumerators.some((enumerator) => enumerator.id === id));
    return this.host.indexes.byName.find(this.chunks(), [word]).flatMap((chunk) => chunk.declarations.filter(declares));
  }

  declarationsMentioning(word: string): readonly Declaration[] {
    return this.host.indexes.byWord.find(this.chunks(), [word]).flatMap((chunk) => chunk.declarations);
  }

  functionsMentioning(ids: ReadonlySet<string>): readonly FunctionDeclaration[] {
    return this.host.indexes.codeByWord.find(this.chunks(), ids).flatMap((chunk) => chunk.functionsMentioning(ids));
  }

  usings(): readonly Using[] {
    return this.chunks().flatMap((chunk) => usingsIn(chunk, 'outside braces'));
  }

  localUsings(): readonly Using[] {
    return this.chunks().flatMap((chunk) => usingsIn(chunk, 'inside braces'));
  }

  directives(): readonly DirectiveLine[] {
    const active = this.activeIndices();
    return this.lines.map(({ keyword, at, index }) => ({ keyword, at, isActive: active.has(index) }));
  }

  macros(): readonly MacroDefinition[] {
    return this.lines.flatMap((directive) => {
      const { at } = directive;
      const macro = directive.peekMacro();
      if (!macro) return [];
      const written = ({ text, place }: Token): Written => ({
        text,
        at: this.at(at.start + place.start, at.start + place.end),
      });
      return [{ name: written(macro.name), at, parameters: macro.parameters, body: macro.body.map(written) }];
    });
  }

  includeDirectives(): readonly IncludeDirective[] {
    return this.lines.flatMap(({ headerName, at }) =>
      headerName ? [{ ...headerName, at, resolved: this.host.surroundings.resolve(this.path, headerName) }] : [],
    );
  }

  arms(): readonly ConditionalArm[] {
    const active = this.activeIndices();
    return this.lines
      .filter((directive) => directive.isArm)
      .map((arm) => ({
        at: this.at(arm.end, arm.next?.start ?? this.text.length),
        get conditions() {
          return conditionsOf(arm);
        },
        isActive: active.has(arm.index),
        isIncludeGuard: isIncludeGuard(arm, this.lines),
      }));
  }

  comments(): readonly Written[] {
    const comments: Written[] = [];
    for (const lexer = new Lexer(this.text); lexer.nextOrComment();) {
      if (lexer.kind === 'comment') comments.push({ text: lexer.text, at: this.at(lexer.start, lexer.end) });
    }
    return comments;
  }

  tokens(from?: number, to?: number): readonly Written[] {
    return writtenTokens(this.path, this.text, from, to);
  }

  macroCalls(): readonly Location[] {
    return this.map.expanded.pieces.flatMap(({ call, source }) => (call ? [this.at(source.start, source.end)] : []));
  }

  refusals(): readonly Refusal[] {
    const { refusedAt } = this.plan;
    const message = 'Headers include one another too deeply or too often, so some of their macros are unknown.';
    return [
      ...(refusedAt ? [{ at: refusedAt.at, message }] : []),
      ...(this.sourceMap?.expanded.refusals ?? []),
      ...(this.splitChunks?.flatMap((chunk) => chunk.refusals()) ?? []),
    ];
  }

  syntaxErrors(): readonly Location[] {
    return this.chunks().flatMap((chunk) => chunk.syntaxErrors());
  }

  private activeIndices(): Set<number> {
    return new Set(this.plan.stretches.map((stretch) => stretch.after));
  }

  private at(start: number, end: number): Location {
    return { file: this.path, start, end };
  }
}

function conditionsOf(last: Directive): ConditionalArm['conditions'] {
  const conditions = [];
  for (let arm: Directive | undefined = last; arm; arm = arm.previous) {
    const text = arm.operands().map((token) => (token.spaced ? ` ${token.text}` : token.text));
    conditions.push({ directive: arm.keyword, text: arm.keyword === 'else' ? '' : text.join('').trim() });
  }
  return conditions.reverse();
}
