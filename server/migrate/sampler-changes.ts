// The code that may change a reference's sampler fields: under its name, or through anything that could stand for it.
import { erasedTypes } from '../../model/reference-names';
import { cached } from '../syntax/cached';
import type { Declaration, Expression } from '../syntax/ir';
import type { Code } from './code';
import { distinct } from './collections';
import type { Holder } from './holders';
import { samplerFields } from './legacy-api';
import { innermost, legacyTypesAt } from './legacy-types';
import { isTemplateParameter, meaningsIn, meaningsOf } from './lookup';
import { argumentOf, bare, calleeOf, is, outward, type Place } from './places';
import type { Draft } from './plan';
import { calleesOf, escapes } from './uses';

type Member = Extract<Expression, { kind: 'member' }>;

export interface SamplerChange {
  /** An assignment, or the call, loop or variable that is lent the field. */
  readonly place: Place;
  /** Absent where the whole reference is assigned. */
  readonly field?: string;
  /** What is changed, as the code names it. Absent where the same words could name something else a line later. */
  readonly target?: string;
  /** Whether it names the reference itself. */
  readonly isOwn?: boolean;
  /** Whether a pointer or a reference to the field is kept, through which it can change at any time. */
  readonly outlives?: boolean;
}

function changeOf(code: Code, field: Place<Member>): Pick<SamplerChange, 'place' | 'outlives'> | undefined {
  const isIndexed = is(field.parent, 'index') && field.parent.node.object === field.node;
  const element = outward(isIndexed ? field.parent! : field);
  const { parent } = element;
  if (is(parent, 'assignment') && parent.node.target === element.node) return { place: parent };
  const isAddress =
    (is(parent, 'unary') && parent.node.operator === '&') || (field.node.name.id === 'addressMode' && !isIndexed);
  const outer = outward(element, true);
  const passed = argumentOf(outer);
  if (passed) {
    const types = calleesOf(code, passed.call).map(({ parameters }) => parameters[passed.index]?.type);
    const isLent =
      isAddress || calleeOf(passed.call.node)?.id === 'swap' || types.some((type) => type?.kind === 'referenceType');
    return isLent ? { place: passed.call } : undefined;
  }
  if (is(parent, 'forEach') || (is(parent, 'unary') && ['++', '--'].includes(parent.node.operator)))
    return { place: parent };
  const isAliased = is(parent, 'variable') && parent.node.type.kind === 'referenceType';
  return (isAddress || isAliased) && !is(parent, 'sizeof') ? { place: outer, outlives: true } : undefined;
}

function variablesBehind(code: Code, expression: Expression, near: Place): readonly Declaration[] {
  const inner = bare(expression);
  return inner.kind === 'index'
    ? variablesBehind(code, inner.object, near)
    : meaningsOf(code, { ...near, node: inner, parent: near });
}

/** Whether the object is declared as something that no reference is: a descriptor, a class, or another reference. */
function isSomethingElse(code: Code, field: Place<Member>): boolean {
  const variables = variablesBehind(code, field.node.object, field);
  const isOther = (variable: Declaration): boolean => {
    const type = variable.kind === 'variable' ? innermost(variable.type) : undefined;
    if (type?.kind !== 'namedType' || isTemplateParameter(field.owner, type.name.id))
      return type?.kind === 'recordType';
    const isDirect = variable.kind === 'variable' && variable.type === type && !field.node.isArrow;
    if (legacyTypesAt(code, { node: type, parent: undefined, owner: variable }).length > 0) return isDirect;
    const isClass = meaningsIn(code, type, variable).some(({ kind }) => kind === 'record');
    return /^(cudaTextureDesc|CUDA_TEXTURE_DESC)$/.test(type.name.id) || (isClass && isDirect);
  };
  return variables.length > 0 && variables.every(isOther);
}

/** `*reference = saved`, where `reference` points to any texture. */
function wholeAssignmentsIn(code: Code, file: string): SamplerChange[] {
  const variables = [...erasedTypes.keys()]
    .flatMap((id) => code.places(file, id))
    .flatMap(({ parent }) => (is(parent?.parent, 'variable') ? [parent.parent.node] : []));
  return variables.flatMap(({ name, type }) =>
    code.places(file, name.id).flatMap((named) => {
      const { node, parent } = outward(named, true);
      const isWhole = type.kind === 'referenceType' || node !== named.node;
      return isWhole && is(parent, 'assignment') && parent.node.target === node ? [{ place: parent }] : [];
    }),
  );
}

const found = new WeakMap<Holder, SamplerChange[]>();

export function samplerChangesOf({ code, plan }: Draft, holder: Holder): readonly SamplerChange[] {
  return cached(found, holder, () => {
    const isField = (place: Place | undefined): place is Place<Member> =>
      is(place, 'member') && samplerFields.has(place.node.name.id);
    const exits = holder.uses.filter((use) => escapes(use) && !use.onDevice).map(({ place }) => place.owner.file);
    const helpers = exits.length > 0 ? plan.groups.filesWith(holder) : [];
    const files = distinct(distinct([...exits, ...helpers]).flatMap((file) => [...code.related(file)]));
    const indirect = files
      .flatMap((file) => [...samplerFields].flatMap((id): Place[] => code.places(file, id)))
      .filter(isField)
      .filter((field) => !isSomethingElse(code, field));
    const direct = holder.uses.map(({ place }) => outward(place, true).parent).filter(isField);
    const fields = distinct([...direct, ...indirect]).flatMap((field) => {
      const change = changeOf(code, field);
      const object = bare(field.node.object);
      const target = object.kind === 'call' ? undefined : object.span.text();
      return change ? [{ ...change, field: field.node.name.id, target, isOwn: direct.includes(field) }] : [];
    });
    return [...fields, ...files.flatMap((file) => wholeAssignmentsIn(code, file))];
  });
}
