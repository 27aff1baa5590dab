// Ports texture and surface references to objects. Pure: sources in, edits and a report out.
import { headerNamespace } from '../../model/reference-names';
import type { Sources } from '../syntax/ir';
import type { Location, TextEdit } from '../syntax/location';
import { rewriteArrayFrees } from './array-frees';
import { CallGraph } from './call-graph';
import { Code } from './code';
import { distinct } from './collections';
import { type Companions, readCompanions } from './companions';
import { covers } from './file-text';
import { bridgePastes, declareGlobal, nameHandles } from './globals';
import { Groups } from './groups';
import { headerEdits, headerFor, includeEdits } from './header';
import { hiddenUsesOf } from './hidden-uses';
import type { Holder } from './holders';
import { refuseIfFiltered } from './integer-filter';
import { updateMirror } from './late-state';
import { isShared, rewriteLinkage } from './linkage';
import type { Migration, MigrationOptions, Scope } from './migration';
import { Draft, Plan, type Subject } from './plan';
import { refuseUnsafe } from './refusals';
import { otherRemovals } from './removals';
import { report } from './report';
import { rewriteNames, rewriteUnread } from './rewrite-names';
import { isMirrored, rewriteUses } from './rewrite-uses';
import { type Survey, survey } from './survey';
import { Threading } from './threading';

function subjectsIn(scope: Scope, found: Survey, groups: Groups): Subject[] {
  const sites: (readonly [Subject, Location])[] = [
    ...found.mentions.map((mention) => [groups.subjectOf(mention), mention.place.node.span.shown()] as const),
    ...found.calls.map((call) => [groups.subjectOfCall(call), (call.call ?? call.name).node.span.shown()] as const),
    ...found.forwardDeclarations.map(({ file, span }) => [file, span.shown()] as const),
    ...found.holders.flatMap((holder) =>
      [...holder.declarations, ...holder.uses.map(({ place }) => place.node)].map(
        (node) => [holder, ('declarator' in node ? node.name : node).span.shown()] as const,
      ),
    ),
  ];
  const isInScope = (at: Location): boolean => {
    if (scope.kind === 'reference')
      return at.file === scope.at.file && (covers(at, scope.at.start) || covers(scope.at, at.start));
    return scope.kind === 'project' || scope.paths.includes(at.file);
  };
  return distinct(sites.filter(([, at]) => isInScope(at)).map(([subject]) => subject));
}

function namesHeader({ text }: TextEdit): boolean {
  return text.includes(`${headerNamespace}::`) || text.includes('TEXBIND_');
}

/** What is known of one version of a project, whatever is to be migrated. */
interface Study {
  readonly version: number;
  readonly code: Code;
  readonly survey: Survey;
  readonly groups: Groups;
  readonly graph: CallGraph;
}

const studies = new WeakMap<Sources, Study>();

function studyOf(sources: Sources): Study {
  if (studies.get(sources)?.version !== sources.version) {
    const code = new Code(sources);
    const found = survey(code);
    studies.set(sources, {
      version: sources.version,
      code,
      survey: found,
      groups: new Groups(code, found),
      graph: new CallGraph(code),
    });
  }
  return studies.get(sources)!;
}

class Migrator {
  readonly plan: Plan;
  private readonly code: Code;
  private readonly survey: Survey;
  private readonly groups: Groups;
  private readonly threading: Threading;

  constructor(
    { code, survey: found, groups, graph }: Study,
    scope: Scope,
    private readonly companions: Companions,
    private readonly mayEdit: (path: string) => boolean,
  ) {
    [this.code, this.survey, this.groups] = [code, found, groups];
    this.plan = new Plan(groups, subjectsIn(scope, found, groups));
    this.threading = new Threading(code, graph, (holder) => isShared(code, holder, companions.isRelocatable));
    refuseUnsafe(code, found, groups, companions, this.plan);
  }

  /** Drafts until no choice falls any further. */
  edits(): { edits: TextEdit[]; header?: string } {
    for (;;) {
      const { revision } = this.plan;
      const draft = this.draft();
      if (revision === this.plan.revision) draft.settle();
      const result = revision === this.plan.revision ? this.withHeader(draft) : undefined;
      if (result && revision === this.plan.revision) return result;
    }
  }

  private draft(): Draft {
    const { code, plan } = this;
    const draft = new Draft(code, plan);
    const holders = this.survey.holders.filter((holder) => plan.isPorted(holder));
    const references = holders.filter(({ kind }) => kind === 'reference');
    const isFetchedUnseen = (holder: Holder): boolean =>
      hiddenUsesOf(code, holder).some(({ role }) => role === 'device');
    for (const reference of references.filter(isFetchedUnseen)) plan.keepType(reference);
    for (const reference of references) rewriteLinkage(draft, reference, this.companions.isRelocatable);
    rewriteNames(draft, this.survey, this.groups);
    rewriteUnread(draft, this.survey, this.groups);
    for (const reference of references) nameHandles(draft, reference);
    rewriteUses(draft, holders);
    this.threading.write(
      draft,
      references.filter((reference) => plan.isThreaded(reference)),
    );
    for (const reference of references.filter((each) => plan.globals.has(each))) {
      declareGlobal(draft, reference);
      bridgePastes(draft, reference, references);
    }
    for (const holder of holders.filter((each) => isMirrored(plan, each))) {
      refuseIfFiltered(draft, holder);
      updateMirror(draft, holder);
    }
    for (const holder of holders) rewriteArrayFrees(draft, holder, this.mayEdit);
    return draft;
  }

  /** Also refuses whatever would touch a file that may not be edited. */
  private withHeader(draft: Draft): { edits: TextEdit[]; header?: string } {
    const { code, plan } = this;
    const claims = draft.edits();
    const outside = (at: Location): { at: Location; reason: string } => ({
      at,
      reason: 'this would have to change, and is outside the given paths',
    });
    for (const claim of claims) if (!this.mayEdit(claim.file)) plan.refuse(claim.subject, outside(claim));
    const edits = claims.map(({ file, start, end, text }) => ({ file, start, end, text }));
    const needs = claims.filter(namesHeader);
    if (needs.length === 0) return { edits };
    const header = headerFor(
      code,
      needs.map(({ file }) => file),
      this.mayEdit,
    );
    const includes = includeEdits(code, header, needs);
    for (const include of includes.filter(({ file }) => !this.mayEdit(file))) {
      for (const { file, subject } of needs)
        if (code.included(include.file).has(file)) plan.refuse(subject, outside(include));
    }
    const users = [...needs, ...this.survey.mentions.map(({ place }) => place.owner)].map(({ file }) => file);
    return { edits: [...includes, ...edits, ...headerEdits(code, header, draft.sections, users)], header };
  }
}

export function migrate(sources: Sources, scope: Scope, options: MigrationOptions = {}): Migration {
  const study = studyOf(sources);
  const mayEdit = options.mayEdit ?? (() => true);
  const companions = readCompanions(options.companions ?? new Map());
  const migrator = new Migrator(study, scope, companions, mayEdit);
  const { edits, header } = migrator.edits();
  const files = scope.kind === 'project' ? sources.paths() : scope.kind === 'files' ? scope.paths : [];
  const removals = otherRemovals(study.code, new Set(files.filter(mayEdit)), companions);
  const { ported, notes } = report(study.survey, migrator.plan, edits, new Set(files));
  return {
    edits: [...edits, ...removals.edits],
    createdHeader: header && !sources.source(header) ? header : undefined,
    ported,
    notes: [...notes, ...removals.notes],
  };
}
