// Passes each reference's object from the launch, through the kernel and its helpers, to the fetch.
import { cached } from '../syntax/cached';
import type { Call, Declaration, FunctionDeclaration, Span } from '../syntax/ir';
import type { Location } from '../syntax/location';
import type { CallGraph, Family, Obstacle } from './call-graph';
import { addCaptures, captureObstacle, type Need } from './captures';
import type { Code } from './code';
import { distinct } from './collections';
import { type Condition, conditionsAt, guardFor } from './conditions';
import { hiddenUsesOf } from './hidden-uses';
import { declaredAt, type Holder } from './holders';
import { guardLaunches, type Launch } from './integer-filter';
import { nameAt, objectAt } from './launches';
import { inHeader } from './legacy-api';
import { objectTypeOf } from './legacy-types';
import { argumentsOf, insertionFor, type Item, type List, listsThrough, parametersOf, siteOf } from './lists';
import { isTemplateParameter, meaningsOf, scopeOf } from './lookup';
import { asWrittenAt } from './macro-names';
import { functionAround, is, type Place, placeOf, placesNamed } from './places';
import type { Draft } from './plan';
import { mayBeBound } from './refusals';
import { endOf, keyOf, macroAround } from './spelling';
import { sideAt, sideOf } from './uses';

function isHostLaunch(code: Code, call: Place<Call>): boolean {
  return !!call.node.launch && !['kernel', 'device'].includes(sideAt(code, call));
}

/** After a default or a pack, no parameter can follow. */
function growsAtFront({ declarations }: Family): boolean {
  return declarations.some(
    ({ parameters, parameterList }) => parameters.some(({ value }) => value) || parameterList.text().includes('...'),
  );
}

function listsOf(family: Family): List[] {
  const atFront = growsAtFront(family);
  return [
    ...family.declarations.map((declaration) => parametersOf(declaration, atFront)),
    ...family.calls.map(({ node }) => argumentsOf(node, atFront)),
  ];
}

/** The reference's own name, unless the function has another use for it. */
function parameterName(code: Code, family: Family, holder: Holder, holders: readonly Holder[]): string {
  const references = new Set<Declaration>(holders.flatMap(({ declarations }) => declarations));
  const uses = new Set(holder.uses.map(({ place }) => place));
  const isUse = (place: Place): boolean =>
    uses.has(place) || meaningsOf(code, place).some((found) => references.has(found));
  const isFree = (id: string): boolean =>
    family.declarations.every(
      (owner) =>
        !isTemplateParameter(owner, id) && placesNamed(owner, id).every((place) => is(place, 'member') || isUse(place)),
    );
  const scope = scopeOf(holder.declarations[0]!);
  const namesakes = holders.filter(({ id }) => id === holder.id);
  let name = namesakes.length > 1 && scope.length > 0 ? `${scope.join('_')}_${holder.id}` : holder.id;
  while (!isFree(name)) name += '_object';
  return name;
}

function rename(draft: Draft, { place, holder, name }: Need): void {
  const { span } = place.node;
  if (span.text() === name) return;
  const at = span.editable();
  if (at) draft.write(holder, at, name);
  else
    draft.plan.makeGlobal(holder, {
      at: span.shown(),
      reason: 'a macro names it in a way that no parameter can be named',
    });
}

export class Threading {
  private readonly routes = new Map<Holder, Family[] | Obstacle>();
  private readonly macroLists = new Map<string, List[]>();
  private readonly conditions = new Map<Holder, Condition[][]>();

  constructor(
    private readonly code: Code,
    private readonly graph: CallGraph,
    private readonly isShared: (holder: Holder) => boolean,
  ) {}

  write(draft: Draft, holders: readonly Holder[]): void {
    const needs = new Map<Family, Holder[]>();
    for (const holder of holders.toSorted((one, other) => this.rank(one) - this.rank(other))) {
      const route = cached(this.routes, holder, () => this.routeOf(holder));
      if (!Array.isArray(route)) draft.plan.makeGlobal(holder, route);
      else if (this.isLaunchedHere(draft, holder, route))
        for (const family of route) cached(needs, family, () => []).push(holder);
    }
    const names = new Map(
      [...needs].map(([family, needed]) => [
        family,
        new Map(needed.map((holder) => [holder, parameterName(this.code, family, holder, needed)])),
      ]),
    );
    const nameIn = (place: Place, holder: Holder): string => names.get(this.familyAround(place)!)!.get(holder)!;
    const grown = new Set<Span>();
    for (const [family, needed] of needs) {
      for (const declaration of family.declarations) this.addParameters(draft, family, declaration, names.get(family)!);
      for (const call of family.calls) {
        const list = argumentsOf(call.node, growsAtFront(family));
        const argumentFor = (holder: Holder): string | Obstacle =>
          isHostLaunch(this.code, call)
            ? objectAt(draft, holder, family, call, this.isShared(holder))
            : nameIn(call, holder);
        this.add(draft, list, call.owner, needed, argumentFor);
      }
      for (const { span } of listsOf(family)) grown.add(span);
    }
    for (const [family, needed] of needs) this.checkMacros(draft, family, needed, grown);
    const passes = [...needs].flatMap(([{ calls }, needed]) =>
      calls.flatMap((call) => needed.map((holder): Launch => ({ call, holder }))),
    );
    const need = (place: Place, holder: Holder): Need => ({ place, holder, name: nameIn(place, holder) });
    const uses = distinct([...needs.values()].flat()).flatMap((holder) =>
      holder.uses.filter(({ onDevice }) => onDevice).map(({ place }) => need(place, holder)),
    );
    const { launches = [], calls = [] } = Object.groupBy(passes, ({ call }) =>
      isHostLaunch(this.code, call) ? 'launches' : 'calls',
    );
    for (const use of uses) rename(draft, use);
    addCaptures(draft, [...uses, ...calls.map(({ call, holder }) => need(call, holder))]);
    guardLaunches(draft, launches);
  }

  private familyAround(place: Place): Family | undefined {
    const around = functionAround(place);
    return around && this.graph.familyOf(around);
  }

  /** Every family that must take the reference, or why one cannot. */
  private routeOf(holder: Holder): Family[] | Obstacle {
    const hidden = hiddenUsesOf(this.code, holder).find(({ role }) => role === 'device');
    if (hidden) return { at: hidden.at, reason: 'this use of it could not be read' };
    const families = new Set<Family>();
    const places = holder.uses.filter(({ onDevice }) => onDevice).map(({ place }) => place);
    for (const place of places) {
      const family = this.familyAround(place);
      if (!family) return { at: place.node.span.shown(), reason: 'this code is in no kernel or device function' };
      const obstacle = captureObstacle(this.code, place) ?? family.obstacle;
      if (obstacle) return obstacle;
      if (!families.has(family)) places.push(...family.calls.filter((call) => !isHostLaunch(this.code, call)));
      families.add(family);
    }
    return [...families];
  }

  /** A kernel that the project never names may be launched by name through the driver, with the parameters it has. */
  private isLaunchedHere({ plan }: Draft, holder: Holder, route: readonly Family[]): boolean {
    const kernels = route.filter(({ declarations }) => sideOf(this.code, declarations[0]!) === 'kernel');
    const unused = kernels.filter(({ isUsed }) => !isUsed);
    const obstacleIn = ({ id, declarations }: Family, reason: string): Obstacle => ({
      at: declarations[0]!.name.span.shown(),
      reason: `nothing in the project launches \`${id}\`${reason}`,
    });
    const named = unused.find(({ declarations }) => declarations.some(({ specifiers }) => specifiers.has('extern')));
    if (named && !mayBeBound(this.code, holder)) plan.refuse(holder, obstacleIn(named, ' or binds the reference'));
    else if (named) plan.makeGlobal(holder, obstacleIn(named, ''));
    return !named;
  }

  /** With those of the `#include` lines on the way from the reference's translation unit. */
  private conditionsOf(holder: Holder, at: Location): Condition[] {
    const { code } = this;
    const unit = code.units((holder.uses[0]?.place.owner ?? holder.declarations[0]!).file)[0]!;
    return [...(code.includeChain(unit, at.file) ?? []), at].flatMap((step) =>
      conditionsAt(code.text(step.file), step),
    );
  }

  /** The directive under which the reference exists, given what holds at a place. */
  private guardAt(holder: Holder, at?: Location): string {
    const declared = cached(this.conditions, holder, () =>
      holder.declarations.map(({ name, type }) =>
        [name.span.shown(), endOf(type.span)].flatMap((part) => this.conditionsOf(holder, part)),
      ),
    );
    return guardFor(declared, [
      'defined(__CUDACC__)',
      'defined(__NVCC__)',
      ...(at ? this.conditionsOf(holder, at) : []),
    ]);
  }

  private rank(holder: Holder): number {
    const guardedLast = 2 ** 32;
    return declaredAt(holder).start + (this.guardAt(holder) ? guardedLast : 0);
  }

  private addParameters(
    draft: Draft,
    family: Family,
    declaration: FunctionDeclaration,
    names: ReadonlyMap<Holder, string>,
  ): void {
    this.add(draft, parametersOf(declaration, growsAtFront(family)), declaration, [...names.keys()], (holder) => {
      const name = names.get(holder)!;
      if (!draft.plan.typed.has(holder)) return `${objectTypeOf(holder.types)} ${name}`;
      const binding = nameAt(this.code, holder, placeOf(declaration));
      if (binding) return `${inHeader('Handle')}<decltype(${binding})> ${name}`;
      return {
        at: declaration.name.span.shown(),
        reason: `\`${family.id}\` is declared before it, and needs its type`,
      };
    });
  }

  private add(
    draft: Draft,
    list: List,
    owner: Declaration,
    holders: readonly Holder[],
    textFor: (holder: Holder) => string | Obstacle,
  ): void {
    const at = list.span.shown();
    const items: Item[] = [];
    for (const holder of holders) {
      const text = textFor(holder);
      const guard = this.guardAt(holder, at);
      const isGuardKnown = !guard || (!guard.includes('__CUDA_ARCH__') && this.code.precedes(declaredAt(holder), at));
      if (typeof text !== 'string') draft.plan.makeGlobal(holder, text);
      else if (!isGuardKnown) draft.plan.makeGlobal(holder, { at, reason: `it exists only under \`${guard}\`` });
      else items.push({ text: asWrittenAt(this.code, list, owner, holder, text), guard });
    }
    if (items.length < holders.length) return;
    const insertion = insertionFor(this.code, list, items);
    for (const [index, holder] of holders.entries()) {
      const { guard } = items[index]!;
      if (insertion) draft.write(holder, siteOf(this.code, list), insertion, 'list');
      else if (guard)
        draft.plan.makeGlobal(holder, {
          at,
          reason: `it exists only under \`${guard}\`, which cannot be written here`,
        });
    }
  }

  /** An item that is added inside a `#define` reaches every list that the macro writes. */
  private checkMacros(draft: Draft, family: Family, holders: readonly Holder[], grown: ReadonlySet<Span>): void {
    const { code } = this;
    const atFront = growsAtFront(family);
    const sites = listsOf(family).map((list) => siteOf(code, list));
    const other = sites
      .filter((site) => macroAround(code, site))
      .flatMap((site) => cached(this.macroLists, `${atFront} ${keyOf(site)}`, () => listsThrough(code, site, atFront)))
      .find(({ span }) => !grown.has(span));
    const reason = 'the macro that would pass it on also writes this';
    if (other) for (const holder of holders) draft.plan.makeGlobal(holder, { at: other.span.shown(), reason });
  }
}
