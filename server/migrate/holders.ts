// The variables that hold a texture or a surface, and where each is used.
import type { FunctionDeclaration, Variable } from '../syntax/ir';
import type { Location } from '../syntax/location';
import type { Code } from './code';
import { DisjointSets, distinct } from './collections';
import { conditionsAt, contradict } from './conditions';
import { isErased, type LegacyType, type NamedType } from './legacy-types';
import { meaningsOf, qualifiedName } from './lookup';
import { functionAround, is, type Place, placesNamed } from './places';
import { endOf, keyOf, startOf } from './spelling';
import { calleesOf, sideAt, type Use, useAt } from './uses';

/**
 * `reference`: at namespace scope. `staticMember`: of a class. `parameter`: of a kernel or a device function.
 * `misplaced`: a plain member or an array, where references never worked.
 */
export type HolderKind = 'reference' | 'staticMember' | 'parameter' | 'misplaced';

/** A type that is a reference, at one place where it is written. */
export interface Mention {
  readonly place: Place<NamedType>;
  readonly types: readonly LegacyType[];
  /** The variable that it declares, unless that only points to a reference. */
  readonly holds?: { readonly kind: HolderKind; readonly variable: Variable };
}

/** One variable, with its declarations in every `#if` arm, header and prototype. */
export interface Holder {
  readonly kind: HolderKind;
  readonly id: string;
  readonly mentions: readonly Mention[];
  readonly declarations: readonly Variable[];
  readonly types: readonly LegacyType[];
  readonly uses: readonly Use[];
}

export function declaredAt(holder: Holder): Location {
  const { declarations } = holder;
  return (declarations.find(({ specifiers }) => !specifiers.has('extern')) ?? declarations[0]!).name.span.shown();
}

export function heldBy(code: Code, place: Place<NamedType>, types: readonly LegacyType[]): Mention['holds'] {
  if (types.some((type) => isErased(type) || type.isIndirect)) return undefined;
  const wrapper = place.parent?.node.kind;
  const holder = wrapper === 'arrayType' || wrapper === 'referenceType' ? place.parent!.parent : place.parent;
  if (!is(holder, 'variable')) return undefined;
  const variable = holder.node;
  if (variable.type !== place.node && variable.type !== place.parent!.node) return undefined;
  if (is(holder.parent, 'function')) {
    const isDeviceParameter = wrapper !== 'arrayType' && sideAt(code, holder) !== 'host';
    return isDeviceParameter ? { kind: 'parameter', variable } : undefined;
  }
  if (wrapper === 'referenceType' || functionAround(holder)) return undefined;
  const isStatic = variable.specifiers.has('static');
  if (wrapper === 'arrayType' || (variable.parent && !isStatic)) return { kind: 'misplaced', variable };
  return { kind: variable.parent || variable.name.qualifiers.length > 0 ? 'staticMember' : 'reference', variable };
}

export function functionOf(mention: Mention): FunctionDeclaration {
  return functionAround(mention.place)!;
}

/** A choice of `#if` arms that lacks a macro reads `CHECKED_BIND(tex)` as a call. Another shows what it is. */
function withoutMisreadings(code: Code, uses: readonly Use[]): Use[] {
  const keyOfUse = ({ place: { node } }: Use): string => `${keyOf(node.span.shown())} ${keyOf(startOf(node.span))}`;
  const understood = new Set(uses.filter(({ role }) => role === 'api' || role === 'fetch').map(keyOfUse));
  return uses.filter(
    (use) => use.role !== 'argument' || !understood.has(keyOfUse(use)) || calleesOf(code, use.call!).length > 0,
  );
}

function holderOf(code: Code, mentions: readonly Mention[], readings: readonly Use[]): Holder {
  const uses = withoutMisreadings(code, readings);
  const declarations = distinct(mentions.map(({ holds }) => holds!.variable));
  const { kind } = mentions[0]!.holds!;
  return {
    kind,
    id: declarations[0]!.name.id,
    mentions,
    declarations,
    types: mentions.flatMap(({ types }) => types),
    uses,
  };
}

/** A prototype and its definition share one holder, as do namesakes that cannot be told from them. */
function parametersOf(code: Code, mentions: readonly Mention[]): Holder[] {
  const positionOf = (mention: Mention): string =>
    `${functionOf(mention).name.id} ${functionOf(mention).parameters.indexOf(mention.holds!.variable)}`;
  return [...Map.groupBy(mentions, positionOf).values()].map((same) => {
    const places = same.flatMap(({ place, holds }) =>
      placesNamed(place.owner, holds!.variable.name.id).filter(
        (named) => is(named, 'name') && meaningsOf(code, named).includes(holds!.variable),
      ),
    );
    return holderOf(
      code,
      same,
      places.map((place) => useAt(code, place)),
    );
  });
}

function isExtern({ holds }: Mention): boolean {
  return holds!.variable.specifiers.has('extern');
}

function areOneVariable(code: Code, one: Mention, other: Mention): boolean {
  const [first, second] = [one.holds!.variable, other.holds!.variable];
  const isLinked =
    !first.specifiers.has('static') && !second.specifiers.has('static') && (isExtern(one) || isExtern(other));
  return qualifiedName(first) === qualifiedName(second) && (isLinked || code.related(first.file).has(second.file));
}

/** Under another `#if` arm the same name can be a plain pointer, and that arm's code is no use of the reference. */
function belongsToTwin(code: Code, use: Use, variables: readonly Variable[]): boolean {
  const conditionsOf = (at: Location): string[] => conditionsAt(code.text(at.file), at);
  const here = [use.place.node.span.shown(), endOf((use.call ?? use.place.parent ?? use.place).node.span)];
  const conditions = here.flatMap(conditionsOf);
  const declared = variables.map(({ name, type }) => [name.span.shown(), endOf(type.span)].flatMap(conditionsOf));
  return use.role === 'other' || declared.every((others) => contradict(conditions, others));
}

function namesakesOf(code: Code, id: string, mentions: readonly Mention[]): Holder[] {
  const sets = new DisjointSets<Mention>();
  for (const one of mentions) sets.join(mentions.filter((other) => areOneVariable(code, one, other)));
  const mentionOf = new Map(mentions.map((mention) => [mention.holds!.variable, mention]));
  const nearby = distinct(mentions.flatMap(({ place }) => [...code.related(place.owner.file)]));
  const uses: { use: Use; of: Mention }[] = [];
  for (const place of nearby.flatMap((file) => code.places(file, id))) {
    const meanings = is(place, 'name') || is(place, 'member') ? meaningsOf(code, place) : [];
    const meant = meanings.flatMap((found) => mentionOf.get(found as Variable) ?? []);
    if (meant.length === 0) continue;
    const use = useAt(
      code,
      is(place.parent, 'index') && place.parent.node.object === place.node && meant[0]!.holds!.kind === 'misplaced'
        ? place.parent
        : place,
    );
    const variables = meant.map(({ holds }) => holds!.variable);
    if (meant.length < meanings.length && belongsToTwin(code, use, variables)) continue;
    sets.join(meant);
    uses.push({ use, of: meant[0]! });
  }
  const usesBySet = Map.groupBy(uses, ({ of }) => sets.find(of));
  return sets
    .partition(mentions)
    .map((same) => holderOf(code, same, usesBySet.get(sets.find(same[0]!))?.map(({ use }) => use) ?? []));
}

export function holdersOf(code: Code, mentions: readonly Mention[]): Holder[] {
  const holding = mentions.filter(({ holds }) => holds);
  const isParameter = ({ holds }: Mention): boolean => holds!.kind === 'parameter';
  const byId = Map.groupBy(
    holding.filter((mention) => !isParameter(mention)),
    ({ holds }) => holds!.variable.name.id,
  );
  return [
    ...[...byId].flatMap(([id, same]) => namesakesOf(code, id, same)),
    ...parametersOf(code, holding.filter(isParameter)),
  ];
}
