// What must be ported together: references that share a typedef, a helper or a macro.
import type { Code } from './code';
import { DisjointSets, distinct } from './collections';
import type { Holder, Mention } from './holders';
import { isErased } from './legacy-types';
import { functionAround, type Place } from './places';
import type { Subject } from './plan';
import { keyOf, startOf } from './spelling';
import type { ApiCall, Survey } from './survey';
import { escapes } from './uses';

export class Groups {
  readonly sets = new DisjointSets<Subject>();
  /** The files that have typedefs, helpers or macros of their own to port. */
  readonly files: readonly string[];
  private readonly holdersByMention = new Map<Mention, Holder>();
  private readonly holdersByCall = new Map<Place, Holder>();

  constructor(
    private readonly code: Code,
    private readonly survey: Survey,
  ) {
    for (const holder of survey.holders) {
      for (const mention of holder.mentions) this.holdersByMention.set(mention, holder);
      for (const { role, call } of holder.uses) if (role === 'api') this.holdersByCall.set(call!, holder);
    }
    const shared = survey.mentions.filter((mention) => (mention.holds?.kind ?? 'parameter') === 'parameter');
    this.files = distinct([
      ...shared.map(({ place }) => place.owner.file),
      ...survey.calls.map((call) => this.subjectOfCall(call)).filter((subject) => typeof subject === 'string'),
      ...survey.forwardDeclarations.map(({ file }) => file),
    ]);
    this.joinFiles(shared);
    this.joinThroughMacros();
    for (const holder of survey.holders) this.joinHolder(holder, shared);
  }

  holderOf(mention: Mention): Holder | undefined {
    return this.holdersByMention.get(mention);
  }

  subjectOf(mention: Mention): Subject {
    return this.holderOf(mention) ?? mention.place.owner.file;
  }

  subjectOfCall({ name, call }: ApiCall): Subject {
    return (call && this.holdersByCall.get(call)) ?? name.owner.file;
  }

  /** Those of `files` that are ported together with a holder. */
  filesWith(holder: Holder): string[] {
    return this.files.filter((file) => this.sets.find(file) === this.sets.find(holder));
  }

  private filesNear(file: string): string[] {
    return this.files.filter((other) => this.code.related(file).has(other));
  }

  private joinFiles(shared: readonly Mention[]): void {
    for (const file of this.files) this.sets.join(this.filesNear(file));
    const linked = shared.filter(({ place }) => functionAround(place)?.specifiers.has('static') === false);
    for (const same of Map.groupBy(linked, ({ place }) => functionAround(place)!.name.id).values()) {
      if (same.some(({ place }) => !functionAround(place)!.hasBody))
        this.sets.join(same.map(({ place }) => place.owner.file));
    }
  }

  private joinThroughMacros(): void {
    const { mentions, calls } = this.survey;
    const tokens = [
      ...mentions.map((mention) => ({ name: mention.place.node.name, subject: this.subjectOf(mention) })),
      ...calls.map((call) => ({ name: call.name.node.name, subject: this.subjectOfCall(call) })),
    ];
    for (const same of Map.groupBy(tokens, ({ name }) => keyOf(startOf(name.span))).values()) {
      this.sets.join(same.map(({ subject }) => subject));
    }
    const fetches = this.survey.holders.flatMap((holder) =>
      holder.uses.flatMap(({ role, call }) => (role === 'fetch' ? [{ holder, call: call!.node }] : [])),
    );
    for (const same of Map.groupBy(fetches, ({ call }) => keyOf(startOf(call.arguments.span))).values()) {
      this.sets.join(same.map(({ holder }) => holder));
    }
  }

  private joinHolder(holder: Holder, shared: readonly Mention[]): void {
    const aliases = holder.types.flatMap((type) => type.aliases);
    const own = holder.kind === 'parameter' ? holder.declarations : [];
    this.sets.join([holder, ...[...aliases, ...own].map(({ file }) => file)]);
    for (const use of holder.uses.filter(escapes)) {
      const near = this.filesNear(use.place.owner.file);
      // An address that leaves as void* can come back as a textureReference anywhere.
      const far = use.role === 'other' && !use.onDevice ? shared.filter(({ types }) => types.some(isErased)) : [];
      this.sets.join([holder, ...near, ...far.map(({ place }) => place.owner.file)]);
    }
  }
}
