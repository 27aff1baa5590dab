import { wordsIn } from './lexer';
import { limits } from './limits';
import { appendTo } from './multimap';
import { Chunk } from './parse/chunk';
import { splitDeclarations, type Extent } from './parse/split';
import { Assumptions } from './preprocess/assumptions';
import { scanDirectives, type Directive } from './preprocess/directive';
import { planFile, type Plan, type Surroundings } from './preprocess/plan';
import type { SourceMap } from './preprocess/source-map';
import { Reading } from './reading';

/** One file through its edits. It keeps whatever an edit leaves valid: directives, their plan, declarations. */
export class Document {
  private scanned: readonly Directive[] | undefined;
  private plan: Plan | undefined;
  private current: Reading | undefined;
  private allReadings: readonly Reading[] | undefined;
  private chunks: readonly Chunk[] = [];
  private readonly refresh = (): void => void this.current?.chunks();

  constructor(
    readonly path: string,
    private content: string,
    private readonly surroundings: Surroundings,
  ) {}

  get text(): string {
    return this.content;
  }

  get directives(): readonly Directive[] {
    return (this.scanned ??= scanDirectives(this.path, this.content));
  }

  setText(text: string): void {
    this.scanned = scanDirectives(this.path, text, this.scanned);
    this.content = text;
    this.current = this.allReadings = undefined;
  }

  /** Call when directives have changed: `stale` are those that were replaced, or none to distrust them all. */
  forgetPlan(stale?: readonly Directive[]): void {
    this.allReadings = undefined;
    if (!stale || this.plan?.entered.includes(stale)) this.plan = this.current = undefined;
  }

  /** `root` gives the translation unit whose macros it is read with. */
  reading(root: () => string): Reading {
    const { path, surroundings } = this;
    this.plan ??= planFile({ path, root: root() }, surroundings);
    return (this.current ??= new Reading(path, this.content, this.plan, surroundings, (map) => this.reuseChunks(map)));
  }

  readings(root: () => string): readonly Reading[] {
    return (this.allReadings ??= this.readEveryArm(this.reading(root), root()));
  }

  private reuseChunks(map: SourceMap): readonly Chunk[] {
    // A reading that an edit has since replaced must not move the chunks of its successor.
    if (map !== this.current?.map)
      return splitDeclarations(map.expanded.text).map((extent) => this.newChunk(map, extent));
    const unused = new Map<string, Chunk[]>();
    for (const chunk of this.chunks.toReversed()) appendTo(unused, chunk.text, chunk);
    return (this.chunks = splitDeclarations(map.expanded.text).map((extent) => {
      const candidates = unused.get(map.expanded.text.slice(extent.start, extent.end));
      const chunk = candidates?.pop();
      if (!chunk?.isShapedLike(extent)) return this.newChunk(map, extent);
      chunk.moveTo(map, extent);
      return chunk;
    }));
  }

  private newChunk(map: SourceMap, extent: Extent): Chunk {
    return new Chunk(this.path, map, extent, this.refresh);
  }

  private readEveryArm(main: Reading, root: string): Reading[] {
    const { path, surroundings } = this;
    const readings = [main];
    const split = this.chunkSharing(main);
    const words = wordsIn(this.content);
    const wanted = new Map<Directive, Assumptions>();
    const taken = new Set<Directive>();
    const seenTexts = new Set<string>();
    const visit = (assumptions: Assumptions, known?: Reading): void => {
      const skipped: Directive[] = [];
      const onArm = (arm: Directive, isTaken: boolean): void => void (isTaken ? taken.add(arm) : skipped.push(arm));
      const plan = planFile({ path, root, assumptions, onArm }, surroundings);
      const reading = known ?? new Reading(path, this.content, plan, surroundings, split);
      const { text, pieces } = reading.map.expanded;
      const macros = new Set(pieces.flatMap((piece) => piece.call?.macros ?? []));
      for (const macro of macros) for (const token of macro.body) words.add(token.text);
      const signature = [plan.stretches.map((stretch) => stretch.after), text].join();
      if (!known && !seenTexts.has(signature)) readings.push(reading);
      seenTexts.add(signature);
      for (const arm of skipped) {
        if (!wanted.has(arm) && (arm.file === path || this.definesAny(arm, words))) wanted.set(arm, assumptions);
      }
    };
    visit(new Assumptions(), main);
    let attempts = 1;
    for (const [arm, assumptions] of wanted) {
      if (!taken.has(arm) && attempts++ < limits.readings) visit(assumptions.taking(arm));
    }
    return readings;
  }

  private definesAny(arm: Directive, words: ReadonlySet<string>): boolean {
    const inside = this.surroundings.directivesOf(arm.file).slice(arm.index + 1, arm.next?.index);
    return inside.some((directive) => directive.keyword === 'define' && words.has(directive.subject));
  }

  /** A way to split other readings that reuses a chunk wherever the same source gives the same text. */
  private chunkSharing(main: Reading): (map: SourceMap) => Chunk[] {
    let shared: Map<string, Chunk> | undefined;
    const keyOf = (map: SourceMap, extent: Extent): string =>
      `${extent.namespaces.join()};${extent.end - extent.start};${map.origin(extent)}`;
    return (map) => {
      shared ??= new Map(
        splitDeclarations(main.map.expanded.text).map((extent, index) => [
          keyOf(main.map, extent),
          main.chunks()[index]!,
        ]),
      );
      return splitDeclarations(map.expanded.text).map((extent) => {
        const key = keyOf(map, extent);
        if (!shared!.has(key)) shared!.set(key, this.newChunk(map, extent));
        return shared!.get(key)!;
      });
    };
  }
}
