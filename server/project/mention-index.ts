import { cached } from '../syntax/cached';
import { filesIn, toFileBits } from './file-bits';
import type { FileSummary } from './file-summary';
import { MacroGraph, type Triggers } from './macro-graph';
import { PasteSearch } from './paste-search';
import { Postings } from './postings';
import type { WordSet } from './words';

interface Answer {
  readonly triggers: Triggers;
  paths?: Set<string>;
  /** The last change that `paths` reflects. */
  asOf: number;
  questions: number;
}

/** All the files as they once were, arranged to be searched together. */
interface Snapshot {
  readonly paths: readonly string[];
  readonly postings: Postings;
  /** The files that changed since, each with the number of its last change. */
  readonly changed: Map<string, number>;
  pastes?: PasteSearch;
}

/** Past this many about single files, it is cheaper to answer for all files at once. */
const fewQuestions = 32;
const mostChangedFiles = 200;

/** Says which files may hold an identifier once macros are expanded, without preprocessing any. */
export class MentionIndex {
  private readonly files = new Map<string, FileSummary>();
  private readonly answers = new Map<string, Answer>();
  private readonly graph = new MacroGraph();
  private changes = 0;
  private snapshot: Snapshot | undefined;
  /** For the files that changed since the snapshot. */
  private lonePastes: WeakMap<WordSet, PasteSearch> | undefined;
  private outsideDefinitions: readonly string[] = [];

  /** Without a summary, the file is gone. */
  set(path: string, file: FileSummary | undefined): void {
    const before = this.files.get(path);
    if (file) this.files.set(path, file);
    else this.files.delete(path);
    if (this.snapshot && this.snapshot.changed.set(path, ++this.changes).size > mostChangedFiles) {
      this.snapshot = undefined;
      this.answers.clear();
    }
    this.replaceDefinitions(before?.definitions ?? [], file?.definitions ?? []);
  }

  /** Macros from compiler flags, as `#define` lines. */
  setOutsideDefinitions(definitions: readonly string[]): void {
    this.replaceDefinitions(this.outsideDefinitions, definitions);
    this.outsideDefinitions = definitions;
  }

  mayMention(path: string, id: string): boolean {
    const answer = this.answerFor(id);
    const { triggers } = answer;
    if (++answer.questions > fewQuestions || triggers.pastes().length > 0) return this.pathsMentioning(id).has(path);
    return this.files.get(path)?.words.hasAny(triggers.words) ?? false;
  }

  pathsMentioning(id: string): ReadonlySet<string> {
    const answer = this.answerFor(id);
    const snapshot = (this.snapshot ??= this.takeSnapshot());
    answer.paths ??= this.searchSnapshot(snapshot, answer.triggers);
    if (answer.asOf === this.changes) return answer.paths;
    for (const [path, change] of snapshot.changed) {
      if (change <= answer.asOf) continue;
      if (this.searchFile(path, answer.triggers)) answer.paths.add(path);
      else answer.paths.delete(path);
    }
    answer.asOf = this.changes;
    return answer.paths;
  }

  private searchSnapshot(snapshot: Snapshot, triggers: Triggers): Set<string> {
    const { paths, postings } = snapshot;
    snapshot.pastes ??= new PasteSearch(this.graph, (words) => toFileBits(postings.filesWithAny(words), paths.length));
    const files = [...postings.filesWithAny(triggers.words), ...filesIn(snapshot.pastes.filesPasting(triggers))];
    return new Set(files.map((file) => paths[file]!));
  }

  private searchFile(path: string, triggers: Triggers): boolean {
    const words = this.files.get(path)?.words;
    if (!words) return false;
    const newSearch = (): PasteSearch => new PasteSearch(this.graph, (wanted) => (words.hasAny(wanted) ? 1n : 0n));
    if (words.hasAny(triggers.words)) return true;
    return cached((this.lonePastes ??= new WeakMap()), words, newSearch).filesPasting(triggers) !== 0n;
  }

  private answerFor(id: string): Answer {
    return cached(this.answers, id, () => ({ triggers: this.graph.triggersOf(id), asOf: 0, questions: 0 }));
  }

  private takeSnapshot(): Snapshot {
    const postings = new Postings(Array.from(this.files.values(), ({ words }) => words));
    return { paths: [...this.files.keys()], postings, changed: new Map() };
  }

  private replaceDefinitions(before: readonly string[], after: readonly string[]): void {
    if (!this.graph.replace(before, after)) return;
    if (this.answers.size > 0) this.answers.clear();
    if (this.snapshot) this.snapshot.pastes = undefined;
    this.lonePastes = undefined;
  }
}
