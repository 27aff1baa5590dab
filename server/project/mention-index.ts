import type { FileSummary } from './file-summary';
import { MacroGraph, type Triggers } from './macro-graph';
import { Postings } from './postings';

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
  private readonly files = new Map<string, FileSummary>();
  private readonly answers = new Map<string, Answer>();
  /** The files that changed since `postings` was made, each with the number of its last change. */
  private readonly changed = new Map<string, number>();
  private changes = 0;
  private postings: Postings | undefined;
  private readonly graph = new MacroGraph();
  private outsideDefinitions: readonly string[] = [];

  /** Without a summary, the file is gone. */
  set(path: string, file: FileSummary | undefined): void {
    const before = this.files.get(path);
    if (file) this.files.set(path, file);
    else this.files.delete(path);
    if (this.postings) this.changed.set(path, ++this.changes);
    if (this.changed.size > mostChangedFiles) this.forgetPostings();
    this.replaceDefinitions(before?.definitions ?? [], file?.definitions ?? []);
  }

  /** Macros from compiler flags, as `#define` lines. */
  setOutsideDefinitions(definitions: readonly string[]): void {
    this.replaceDefinitions(this.outsideDefinitions, definitions);
    this.outsideDefinitions = definitions;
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
          new Set([words, ...pastes().map(({ macros }) => macros)].flatMap((each) => [...each])),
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
    return file !== undefined && this.graph.isTriggered(file.words, triggers);
  }

  private answerFor(id: string): Answer {
    let answer = this.answers.get(id);
    if (!answer) this.answers.set(id, (answer = { triggers: this.graph.triggersOf(id), asOf: 0, questions: 0 }));
    return answer;
  }

  private allPostings(): Postings {
    return (this.postings ??= new Postings(
      [...this.files.keys()],
      Array.from(this.files.values(), ({ words }) => words),
    ));
  }

  private replaceDefinitions(before: readonly string[], after: readonly string[]): void {
    if (this.graph.replace(before, after) && this.answers.size > 0) this.answers.clear();
  }

  private forgetPostings(): void {
    this.postings = undefined;
    this.changed.clear();
    this.answers.clear();
  }
}
