import { MacroGraph, type Triggers } from './macro-graph';
import { Postings } from './postings';
import { definitionLines, WordSet } from './words';

interface IndexedFile {
  readonly text: string;
  words?: WordSet;
  definitions?: readonly string[];
}

interface Answer {
  readonly triggers: Triggers;
  paths?: Set<string>;
  /** The last change that `paths` reflects. */
  asOf: number;
  questions: number;
}

/** Past this many about single files, it is cheaper to answer for all files at once. */
const fewQuestions = 32;
const mostChangedFiles = 200;

/** Says which files may hold an identifier once macros are expanded, without preprocessing any. */
export class MentionIndex {
  private readonly files = new Map<string, IndexedFile>();
  private readonly answers = new Map<string, Answer>();
  /** The files that changed since `postings` was made, each with the number of its last change. */
  private readonly changed = new Map<string, number>();
  private changes = 0;
  private postings: Postings | undefined;
  private graph: MacroGraph | undefined;
  private outsideDefinitions: readonly string[] = [];

  set(path: string, text: string): void {
    const before = this.files.get(path);
    if (before?.text === text) return;
    const file: IndexedFile = { text };
    this.files.set(path, file);
    if (this.postings) this.changed.set(path, ++this.changes);
    if (this.changed.size > mostChangedFiles) this.forgetPostings();
    if (!this.graph) return;
    const [old, now] = [before ? definitionsOf(before) : [], definitionsOf(file)];
    if (old.join('\n') === now.join('\n')) return;
    if (old.length === 0) this.graph.add(now);
    else this.graph = undefined;
    this.answers.clear();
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
    this.graph = undefined;
    this.answers.clear();
  }

  /** Does one file's share of the work now, rather than at the first question. */
  prepare(path: string): void {
    const file = this.files.get(path);
    if (!file) return;
    wordsOf(file);
    definitionsOf(file);
  }

  /** Whether any file or flag defines the macro, if only in a comment. */
  isDefinedAnywhere(name: string): boolean {
    return this.macroGraph().defines(name);
  }

  mayMention(path: string, id: string): boolean {
    const answer = this.answerFor(id);
    return ++answer.questions > fewQuestions ? this.pathsMentioning(id).has(path) : this.isTriggered(path, answer);
  }

  pathsMentioning(id: string): ReadonlySet<string> {
    const answer = this.answerFor(id);
    const { words, pastes } = answer.triggers;
    const suspects = answer.paths
      ? []
      : this.allPostings().candidates(
          new Set([words, ...pastes.map(({ macros }) => macros)].flatMap((each) => [...each])),
        );
    if (answer.asOf < this.changes)
      for (const [path, change] of this.changed) if (change > answer.asOf) suspects.push(path);
    answer.asOf = this.changes;
    answer.paths ??= new Set();
    for (const path of suspects) {
      if (this.isTriggered(path, answer)) answer.paths.add(path);
      else answer.paths.delete(path);
    }
    return answer.paths;
  }

  private isTriggered(path: string, { triggers }: Answer): boolean {
    const file = this.files.get(path);
    return file !== undefined && this.macroGraph().isTriggered(wordsOf(file), triggers);
  }

  private answerFor(id: string): Answer {
    let answer = this.answers.get(id);
    if (!answer) this.answers.set(id, (answer = { triggers: this.macroGraph().triggersOf(id), asOf: 0, questions: 0 }));
    return answer;
  }

  private allPostings(): Postings {
    return (this.postings ??= new Postings([...this.files.keys()], Array.from(this.files.values(), wordsOf)));
  }

  private macroGraph(): MacroGraph {
    if (!this.graph) {
      this.graph = new MacroGraph();
      this.graph.add(new Set([this.outsideDefinitions, ...Array.from(this.files.values(), definitionsOf)].flat()));
    }
    return this.graph;
  }

  private forgetPostings(): void {
    this.postings = undefined;
    this.changed.clear();
    this.answers.clear();
  }
}

function wordsOf(file: IndexedFile): WordSet {
  return (file.words ??= new WordSet(file.text));
}

function definitionsOf(file: IndexedFile): readonly string[] {
  return (file.definitions ??= definitionLines(file.text));
}
