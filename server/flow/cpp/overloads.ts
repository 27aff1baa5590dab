// Which function a call means, and where its body is.
import { type FunctionDeclaration, type Name, type Variable, type Type } from '../../syntax/ir';
import { isReference } from '../cuda/declarations';
import type { Context, Machine } from '../machine';
import { ownerOf } from '../names';
import { type RecordType, type ResolvedType, pointerTo } from '../types';
import type { Argument } from '../values';
import { contextIn, contextOf, derivesFrom, findMembers } from './scopes';
import { isSpan, elementOf } from './spans';
import { type TemplateArgument, completeBindings, deduce, matchPattern } from './templates';
import { resolveType, spell, disabledType } from './type-resolution';

interface Candidate {
  readonly declaration: FunctionDeclaration;
  readonly owner?: RecordType;
}

export interface Callee {
  readonly id: string;
  readonly candidates: readonly Candidate[];
  readonly given: readonly TemplateArgument[];
  readonly name?: Name;
  /** Named without its class, so the object's own class decides. */
  readonly isVirtual?: boolean;
}

export interface Resolved extends Candidate {
  readonly context: Context;
  readonly score: number;
}

export function memberCallee(
  machine: Machine,
  type: RecordType,
  id: string,
  given: readonly TemplateArgument[] = [],
): Callee {
  const candidates = findMembers(machine, type, id).flatMap(({ declaration, owner }) =>
    declaration.kind === 'function' && !declaration.specifiers.has('deleted') ? [{ declaration, owner }] : [],
  );
  return { id, candidates, given };
}

const refused = -Infinity;

/** How well an argument of one type fits a parameter of another: 4 exactly, down to 0 where analysis cannot tell. */
function fit(machine: Machine, from: ResolvedType, to: ResolvedType): number {
  if (from.kind === 'unknown' || to.kind === 'unknown') return from.name === to.name && from.name !== 'auto' ? 4 : 0;
  if (isSpan(to) && from.kind === 'array') return fit(machine, from.of, elementOf(to)) - 1;
  if (from.kind === 'array' && !from.container)
    return fit(machine, pointerTo(from.of), to.kind === 'array' && !to.container ? pointerTo(to.of) : to);
  if (from.kind === 'pointer' && (to.kind === 'pointer' || (to.kind === 'array' && !to.container))) {
    const target = to.kind === 'pointer' ? to.to : to.of;
    const inner = fit(machine, from.to, target);
    return from.to.kind === 'scalar' && target.kind === 'scalar' && inner < 4 ? -2 : Math.max(inner, -2);
  }
  if (from.kind === 'array' && to.kind === 'array') return fit(machine, from.of, to.of);
  if (spell(from) === spell(to) || (from.kind === 'handle' && to.kind === 'handle' && from.of === to.of)) return 4;
  if (from.kind === 'record' && to.kind === 'record' && derivesFrom(machine, from, to))
    return from.name === to.name ? 1 : 3;
  if (from.kind === 'scalar' && to.kind === 'scalar')
    return (from.numeric === 'float') === (to.numeric === 'float') ? 2 : 1;
  if (isReference(from) && to.kind === 'handle') return 3;
  const isUserClass = (type: ResolvedType): boolean => type.kind === 'record' && !!type.declaration;
  if (isUserClass(from) || isUserClass(to) || to.name === 'dim3' || to.name === 'bool') return -1;
  // A literal 0, or a handle as the integer that it is.
  const isLoose =
    from.kind === 'scalar'
      ? to.kind === 'pointer' || to.kind === 'handle'
      : from.kind === 'handle' && (to.kind === 'scalar' || to.kind === 'handle');
  return isLoose ? 0 : refused;
}

function fitParameter(machine: Machine, { operand }: Argument, { type }: Variable, context: Context): number {
  const isExpiring = operand.kind !== 'place' || !!operand.isExpiring;
  const preference = type.kind === 'referenceType' && type.isRvalue ? (isExpiring ? 0.5 : -0.5) : 0;
  return fit(machine, operand.type, resolveType(machine, type, context)) + preference;
}

/** A class's own parameters come first in the header of a member that is defined outside it. */
function classBindings(
  machine: Machine,
  { declaration, owner }: Candidate,
  home: Context,
): Map<string, TemplateArgument> | undefined {
  const qualifier = declaration.name.qualifiers.at(-1);
  if (!owner || !qualifier?.templateArguments) return new Map(home.bindings);
  return matchPattern(machine, declaration, qualifier, owner.templateArguments, { ...home, bindings: new Map() });
}

function isDisabled(
  machine: Machine,
  { returns, parameters, templateParameters = [] }: FunctionDeclaration,
  context: Context,
): boolean {
  const types = [returns, ...[...parameters, ...templateParameters].map(({ type }) => type)];
  const fails = (type: Type | undefined): boolean =>
    type?.kind === 'pointerType' ? fails(type.to) : !!type && resolveType(machine, type, context) === disabledType;
  return types.some(fails) || [...context.bindings.values()].includes(disabledType);
}

function assess(
  machine: Machine,
  candidate: Candidate,
  callee: Callee,
  given: readonly Argument[],
  defaults = candidate.declaration,
): Resolved | undefined {
  const { declaration, owner } = candidate;
  const { parameters, templateParameters, name } = declaration;
  const isVariadic = templateParameters?.some(({ isPack }) => isPack);
  if (given.length > parameters.length && !isVariadic && !declaration.parameterList.text().includes('...'))
    return undefined;
  const file = contextOf(machine, declaration);
  const home = owner ? { ...contextIn(machine, owner), unit: file.unit } : file;
  let { bindings } = home;
  let score = parameters.slice(given.length).every((_, index) => defaults.parameters[given.length + index]?.value)
    ? 0
    : -8;
  if (templateParameters) {
    const deduced = classBindings(machine, candidate, home);
    if (!deduced) return undefined;
    const own = templateParameters.filter(({ id }) => !deduced.has(id));
    if (own.length > 0) score -= 0.25;
    else if (templateParameters.length === 0) score += 0.125;
    callee.given.slice(0, own.length).forEach((argument, index) => deduced.set(own[index]!.id, argument));
    given.slice(0, parameters.length).forEach(({ operand }, index) => {
      const { type } = parameters[index]!;
      const decays = operand.type.kind === 'array' && !operand.type.container && type.kind === 'namedType';
      deduce(declaration, type, decays ? pointerTo(operand.type.of) : operand.type, deduced);
    });
    bindings = completeBindings(machine, declaration, deduced, home);
    if (
      name.templateArguments &&
      callee.given.length > 0 &&
      !matchPattern(machine, declaration, name, callee.given, home)
    )
      return undefined;
  } else if (callee.given.length > 0) return undefined;
  const context = { ...home, bindings };
  if (templateParameters?.length && isDisabled(machine, declaration, context)) return undefined;
  given
    .slice(0, parameters.length)
    .forEach((argument, index) => (score += fitParameter(machine, argument, parameters[index]!, context)));
  return { ...candidate, context, score };
}

const signatureOf = ({ parameters, name, templateParameters }: FunctionDeclaration): string =>
  [templateParameters?.length, ...(name.templateArguments ?? []), ...parameters.map(({ type }) => type)]
    .map((part) => (typeof part === 'object' ? part.span.text().replace(/\s|\bconst\b/g, '') : part))
    .join();

function best(ranked: readonly (Resolved | undefined)[], machine: Machine): Resolved | undefined {
  const [first, ...others] = ranked
    .filter((each) => each !== undefined)
    .sort((a, b) => b.score - a.score || Number(b.declaration.hasBody) - Number(a.declaration.hasBody));
  if (!first || ((first.score === refused || first.declaration.isConstrained) && others.length > 0)) return undefined;
  const types = ({ declaration, context }: Resolved): string =>
    declaration.parameters.map(({ type }) => spell(resolveType(machine, type, context))).join();
  const rivals = others.filter((other) => other.score === first.score);
  // Prototypes and const twins tie with the body. Other ties mean that the arguments' types are not known well enough.
  const isTwin = (other: Resolved): boolean =>
    types(other) === types(first) &&
    (!other.declaration.hasBody ||
      (!!first.owner && other.declaration.specifiers.has('const') !== first.declaration.specifiers.has('const')));
  return rivals.every(isTwin) ? first : undefined;
}

/** The function that the arguments select, with the declaration that gives its default arguments. */
export function resolveCall(
  machine: Machine,
  callee: Callee,
  given: readonly Argument[],
  wanted?: ResolvedType,
): (Resolved & { readonly defaults: FunctionDeclaration }) | undefined {
  const withDefaults = (declaration: FunctionDeclaration): FunctionDeclaration =>
    callee.candidates
      .map((other) => other.declaration)
      .find(
        (other) =>
          other.parameters.length === declaration.parameters.length &&
          other.parameters.at(-1)?.value &&
          signatureOf(other) === signatureOf(declaration),
      ) ?? declaration;
  const ranked = callee.candidates.map((candidate) => {
    const needsDefaults = given.length < candidate.declaration.parameters.length;
    const assessed = assess(
      machine,
      candidate,
      callee,
      given,
      needsDefaults ? withDefaults(candidate.declaration) : undefined,
    );
    const { returns } = candidate.declaration;
    return assessed && wanted && returns
      ? { ...assessed, score: fit(machine, resolveType(machine, returns, assessed.context), wanted) }
      : assessed;
  });
  const chosen = best(ranked, machine);
  if (!chosen) return undefined;
  const { declaration, owner } = chosen;
  const defaults = given.length < declaration.parameters.length ? withDefaults(declaration) : declaration;
  const isSpecialisable = !!owner?.declaration?.templateParameters;
  if (declaration.hasBody && !isSpecialisable) return { ...chosen, defaults };
  const isBody = (other: FunctionDeclaration): boolean =>
    other.hasBody &&
    other.parameters.length === declaration.parameters.length &&
    (owner ? ownerOf(other) === owner.name : true);
  const { unit } = chosen.context;
  const nearby = owner
    ? machine.lookups
        .visible(unit, callee.id)
        .filter((other) => other.kind === 'function')
        .filter(isBody)
    : [];
  const bodies =
    nearby.length > 0 || declaration.hasBody
      ? nearby
      : machine.lookups.linked(unit, callee.id, owner?.name).filter(isBody);
  const defined = best(
    bodies.map((body) => assess(machine, { declaration: body, owner }, callee, given, defaults)),
    machine,
  );
  return { ...(defined && defined.score >= chosen.score - 0.5 ? defined : chosen), defaults };
}
