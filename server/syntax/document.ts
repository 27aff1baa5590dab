import { wordsIn } from './lexer';
import { appendTo } from './multimap';
import { readEveryArm } from './other-readings';
import { Chunk } from './parse/chunk';
import { ChunkIndex } from './parse/chunk-index';
import { splitDeclarations } from './parse/split';
import { CallTrail } from './preprocess/call-trail';
import { scanDirectives, type Directive } from './preprocess/directive';
import { planFile, type Inclusion, type Plan, type Surroundings } from './preprocess/plan';
import type { SourceMap } from './preprocess/source-map';
import { Reading, type ReadingHost } from './reading';
import { StoredText } from './stored-text';

/** One file through its edits. It keeps whatever an edit leaves valid: directives, their plan, declarations. */
export class Document {
  private content: StoredText;
  private scanned: readonly Directive[] | undefined;
  private plan: Plan | undefined;
  private current: Reading | undefined;
  private allReadings: readonly Reading[] | undefined;
  private chunks: readonly Chunk[] = [];
  /** Worth its memory only in a file that is being edited. */
  private trail: CallTrail | undefined;
  private lasting: Omit<ReadingHost, 'trail'> | undefined;

  constructor(
    readonly path: string,
    text: string,
    private readonly surroundings: Surroundings,
  ) {
    this.content = new StoredText(text);
  }

  get text(): string {
    return this.content.text;
  }

  get length(): number {
    return this.content.length;
  }

  /** Saves memory until the text is next read. What has been made from the text would keep it anyway. */
  pack(): void {
    if (!this.scanned) this.content.pack();
  }

  get directives(): readonly Directive[] {
    return (this.scanned ??= scanDirectives(this.path, this.text));
  }

  setText(text: string): void {
    this.scanned = scanDirectives(this.path, text, this.scanned);
    this.content = new StoredText(text);
    this.current = this.allReadings = undefined;
    this.trail ??= new CallTrail();
  }

  /** Call when directives have changed: `stale` are those that were replaced, or none to distrust them all. */
  forgetPlan(stale?: readonly Directive[]): void {
    this.allReadings = undefined;
    if (!stale || this.plan?.entered.includes(stale)) this.plan = this.current = this.trail = undefined;
  }

  /** `root` gives the translation unit whose macros it is read with. */
  reading(root: () => string): Reading {
    if (this.current) return this.current;
    const { path, surroundings, plan } = this;
    const makePlan = (): Plan => {
      const made = plan ?? planFile({ path, root: root() }, surroundings);
      if (reading === this.current) this.plan = made;
      return made;
    };
    const reading = new Reading(path, this.text, makePlan, this.host());
    return (this.current = reading);
  }

  readings(root: () => string, inclusions: () => readonly Inclusion[]): readonly Reading[] {
    return (this.allReadings ??= readEveryArm(this.reading(root), [{ root: root() }, ...inclusions()], this.host()));
  }

  private host(): ReadingHost {
    const refresh = (): void => void this.current?.chunks();
    this.lasting ??= {
      surroundings: this.surroundings,
      indexes: {
        byName: new ChunkIndex((chunk) => chunk.candidateNames()),
        byWord: new ChunkIndex((chunk) => wordsIn(chunk.text)),
        codeByWord: new ChunkIndex((chunk) => (chunk.bodies.length > 0 ? wordsIn(chunk.text) : [])),
      },
      newChunk: (map, extent) => new Chunk(this.path, map, extent, refresh, this.chunks.length > 0),
      split: (map) => this.reuseChunks(map),
    };
    return { ...this.lasting, trail: this.trail };
  }

  private reuseChunks(map: SourceMap): readonly Chunk[] {
    // A reading that an edit has since replaced must not move the chunks of its successor.
    const isCurrent = map === this.current?.map;
    const unused = new Map<string, Chunk[]>();
    if (isCurrent) for (const chunk of this.chunks.toReversed()) appendTo(unused, chunk.text, chunk);
    const chunks = splitDeclarations(map.expanded.text).map((extent) => {
      const text = map.expanded.text.slice(extent.start, extent.end);
      const chunk = unused.size > 0 ? unused.get(text)?.pop() : undefined;
      if (!chunk?.isShapedLike(extent)) return this.lasting!.newChunk(map, extent);
      chunk.moveTo(map, extent.start);
      return chunk;
    });
    if (!isCurrent) return chunks;
    const kept = new Set(chunks);
    for (const index of Object.values(this.lasting!.indexes)) index.keepOnly(kept);
    return (this.chunks = chunks);
  }
}
