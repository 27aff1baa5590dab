import { MacroGraph, type Triggers } from './macro-graph';
import { definitionLines, summarizeMacro, WordSet, type MacroSummary } from './words';

interface IndexedFile {
  readonly text: string;
  words?: WordSet;
  definitions?: readonly string[];
}

interface Answer {
  readonly triggers: Triggers;
  paths?: Set<string>;
}

/** Says which files may hold an identifier once macros are expanded, without preprocessing any. */
export class MentionIndex {
  private readonly files = new Map<string, IndexedFile>();
  private readonly answers = new Map<string, Answer>();
  private graph: MacroGraph | undefined;
  private outsideDefinitions: readonly string[] = [];

  set(path: string, text: string): void {
    const before = this.files.get(path);
    if (before?.text === text) return;
    const file: IndexedFile = { text };
    this.files.set(path, file);
    if (!this.graph) return;
    if (definitionsOf(file).join('\n') !== (before ? definitionsOf(before).join('\n') : '')) return this.forgetMacros();
    for (const { triggers, paths } of this.answers.values()) {
      if (paths && this.graph.isTriggered(wordsOf(file), triggers)) paths.add(path);
      else paths?.delete(path);
    }
  }

  /** Starts from what another index knows of its files. */
  share(other: MentionIndex): void {
    for (const [path, file] of other.files) this.files.set(path, file);
  }

  delete(path: string): void {
    this.set(path, '');
    this.files.delete(path);
  }

  /** Macros from compiler flags, as `NAME value`. */
  setOutsideDefinitions(definitions: readonly string[]): void {
    this.outsideDefinitions = definitions;
    this.forgetMacros();
  }

  /** Does one file's share of the work now, rather than at the first question. */
  prepare(path: string): void {
    const file = this.files.get(path);
    if (file) [wordsOf, definitionsOf].forEach((compute) => compute(file));
  }

  mayMention(path: string, id: string): boolean {
    const file = this.files.get(path);
    const { triggers, paths } = this.answerFor(id);
    return paths?.has(path) ?? (file !== undefined && this.macroGraph().isTriggered(wordsOf(file), triggers));
  }

  pathsMentioning(id: string): ReadonlySet<string> {
    const answer = this.answerFor(id);
    return (answer.paths ??= new Set([...this.files.keys()].filter((path) => this.mayMention(path, id))));
  }

  private answerFor(id: string): Answer {
    let answer = this.answers.get(id);
    if (!answer) this.answers.set(id, (answer = { triggers: this.macroGraph().triggersOf(id) }));
    return answer;
  }

  private macroGraph(): MacroGraph {
    return (this.graph ??= new MacroGraph(this.macros()));
  }

  private *macros(): Iterable<MacroSummary> {
    for (const line of new Set([this.outsideDefinitions, ...[...this.files.values()].map(definitionsOf)].flat())) {
      const macro = summarizeMacro(line);
      if (macro) yield macro;
    }
  }

  private forgetMacros(): void {
    this.graph = undefined;
    this.answers.clear();
  }
}

function wordsOf(file: IndexedFile): WordSet {
  return (file.words ??= new WordSet(file.text));
}

function definitionsOf(file: IndexedFile): readonly string[] {
  return (file.definitions ??= definitionLines(file.text));
}
