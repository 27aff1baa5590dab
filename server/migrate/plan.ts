// How each reference is ported. Every choice starts at its best, and only ever falls.
import { cached } from '../syntax/cached';
import type { Location, TextEdit } from '../syntax/location';
import type { Obstacle } from './call-graph';
import type { Code } from './code';
import type { Groups } from './groups';
import type { Section } from './header';
import type { Holder } from './holders';

/** What an edit is made for: a variable, or the typedefs, helpers and macros of a file, named by its path. */
export type Subject = Holder | string;

export class Plan {
  /** Those whose handle keeps the texture's type, because `tex2D<T>` cannot be spelled at some fetch. */
  readonly typed = new Set<Holder>();
  /** Those that reach their kernels through a device variable. */
  readonly globals = new Map<Holder, Obstacle>();
  readonly refusals = new Map<Subject, Obstacle>();
  private readonly refusalsByGroup = new Map<Subject, Obstacle>();
  private readonly groupsInScope: ReadonlySet<Subject>;
  /** Counts the choices that fell. */
  revision = 0;

  constructor(
    readonly groups: Groups,
    scope: readonly Subject[],
  ) {
    this.groupsInScope = new Set(scope.map((subject) => groups.sets.find(subject)));
  }

  isInScope(subject: Subject): boolean {
    return this.groupsInScope.has(this.groups.sets.find(subject));
  }

  isPorted(subject: Subject): boolean {
    return this.isInScope(subject) && !this.refusalOf(subject);
  }

  /** Its own refusal, or that of something which it cannot be ported without. */
  refusalOf(subject: Subject): Obstacle | undefined {
    return this.refusals.get(subject) ?? this.refusalsByGroup.get(this.groups.sets.find(subject));
  }

  areTogether(one: Subject, other: Subject): boolean {
    return this.groups.sets.find(one) === this.groups.sets.find(other);
  }

  isThreaded(holder: Holder): boolean {
    return holder.kind === 'reference' && !this.globals.has(holder);
  }

  keepType(holder: Holder): void {
    if (!this.typed.has(holder)) this.revision++;
    this.typed.add(holder);
  }

  makeGlobal(holder: Holder, obstacle: Obstacle): void {
    if (!this.globals.has(holder)) this.revision++;
    cached(this.globals, holder, () => obstacle);
  }

  refuse(subject: Subject, obstacle: Obstacle): void {
    if (!this.refusalOf(subject)) this.revision++;
    cached(this.refusals, subject, () => obstacle);
    cached(this.refusalsByGroup, this.groups.sets.find(subject), () => obstacle);
  }
}

/** What a subject needs a stretch of source to read. Through a macro, several can claim one stretch. */
interface Claim extends TextEdit {
  readonly subject: Subject;
  /** Tells apart the insertions that may share an offset. */
  readonly purpose: string;
}

/** One attempt at the edits of a plan. */
export class Draft {
  /** The parts of the binding header that the edits rely on. */
  readonly sections = new Set<Section>(['bindings']);
  private readonly claims: Claim[] = [];

  constructor(
    readonly code: Code,
    readonly plan: Plan,
  ) {}

  write(subject: Subject, { file, start, end }: Location, text: string, purpose = ''): void {
    this.claims.push({ file, start, end, text, subject, purpose });
  }

  /** Claims that nothing be inserted here for `purpose`. */
  keep(subject: Subject, at: Location, purpose: string): void {
    this.write(subject, at, '', purpose);
  }

  /** A new line after the statement or declaration that ends at `at`; the same line inside a macro. */
  writeAfter(subject: Subject, at: Location, statement: string, indentFrom = at.start, spacing = ''): void {
    const text = this.code.text(at.file);
    const stop = text.endOfLineAfter(at.end);
    const offset = stop ?? at.end;
    const gap = stop === undefined ? ' ' : spacing + text.lineEnd + text.indentAt(indentFrom);
    this.write(subject, { file: at.file, start: offset, end: offset }, gap + statement, statement);
  }

  edits(): readonly (TextEdit & { readonly subject: Subject })[] {
    return this.claims.filter(({ start, end, text }) => start < end || text !== '');
  }

  /** Lowers the plan wherever claims disagree. */
  settle(): void {
    const threaded = new Set(
      this.claims
        .map(({ subject }) => subject)
        .filter((subject) => typeof subject !== 'string' && this.plan.isThreaded(subject)),
    );
    const sites = Map.groupBy(this.claims, ({ file, start, end, purpose }) => `${start} ${end} ${purpose} ${file}`);
    for (const claims of sites.values()) {
      if (claims.some(({ text }) => text !== claims[0]!.text)) this.giveWay(claims, threaded);
    }
    for (const edits of Map.groupBy(this.edits() as Claim[], ({ file }) => file).values()) {
      edits.sort((one, other) => one.start - other.start || one.end - other.end);
      for (const [index, edit] of edits.slice(1).entries()) {
        const earlier = edits[index]!;
        if (edit.start < earlier.end && (edit.start !== earlier.start || edit.end !== earlier.end))
          this.giveWay([earlier, edit], threaded);
      }
    }
  }

  private giveWay(claims: readonly Claim[], wereThreaded: ReadonlySet<Subject>): void {
    const { plan } = this;
    const obstacle = { at: claims[0]!, reason: 'this text serves several uses that need different edits' };
    const holders = claims.flatMap(({ subject }) => (typeof subject === 'string' ? [] : [subject]));
    const threaded = holders.filter((holder) => wereThreaded.has(holder));
    if (claims[0]!.purpose === 'fetch') for (const holder of holders) plan.keepType(holder);
    else if (threaded.length > 0) for (const holder of threaded) plan.makeGlobal(holder, obstacle);
    else for (const { subject } of claims) plan.refuse(subject, obstacle);
  }
}
