// References that cannot be ported safely, whichever way their handle travels.
import { legacyFunctions } from '../../model/reference-names';
import type { Obstacle } from './call-graph';
import type { Code } from './code';
import { distinct } from './collections';
import type { Companions } from './companions';
import type { Groups } from './groups';
import { hiddenUsesOf } from './hidden-uses';
import { declaredAt, type Holder } from './holders';
import { isTemplateParameter, meaningsOf } from './lookup';
import { isOpenCvBind } from './opencv';
import { bare, is, outward, type Place } from './places';
import type { Plan } from './plan';
import type { ApiCall, Survey } from './survey';
import { sideOf, type Use, useAt } from './uses';

/** Whether the project's host code may bind it. */
export function mayBeBound(code: Code, holder: Holder): boolean {
  const isBind = ({ role, onDevice }: Use): boolean => !onDevice && role !== 'field';
  return holder.uses.some(isBind) || hiddenUsesOf(code, holder).some(({ role }) => role === 'bind' || role === 'host');
}

/** The strings that are given to the driver API as the names of references. */
function namesKnownToDriver(code: Code): Set<string> {
  const lookups = ['cuModuleGetTexRef', 'cuModuleGetSurfRef'];
  const names = lookups.flatMap((id) =>
    code
      .mentioning(id)
      .flatMap((file) =>
        code.places(file, id).flatMap(({ parent }) => (is(parent, 'call') ? parent.node.arguments.values : [])),
      ),
  );
  return new Set(names.flatMap((name) => (name.kind === 'string' ? [name.value] : [])));
}

/** A class may be meant for either side, so only a host function is known to be safe. */
function isTemplateArgumentOfDeviceCode(code: Code, place: Place): boolean {
  const template = outward(place, true).parent;
  if (!is(template, 'name') && !is(template, 'namedType')) return false;
  const meanings = meaningsOf(code, template);
  return meanings.length === 0 || meanings.some((found) => found.kind !== 'function' || sideOf(code, found) !== 'host');
}

function useRefusal(code: Code, holder: Holder, use: Use): string | undefined {
  const { role, call, place, onDevice } = use;
  if (onDevice && role === 'field') return 'device code reads one of its fields';
  if (holder.kind === 'misplaced' && (role === 'argument' || role === 'other')) return 'it is handed to other code';

  const typeOf = outward(place).parent;
  const isCopied =
    is(typeOf, 'typeOf') && (is(typeOf.parent, 'alias') || (is(typeOf.parent, 'variable') && !typeOf.parent.parent));
  if (isCopied) return '`decltype` declares something else with its type';
  if (role === 'other' && isTemplateArgumentOfDeviceCode(code, place)) return 'it is a template argument';
  if (role !== 'argument' || onDevice || isOpenCvBind(code, use)) return undefined;
  const { callee } = call!.node;
  const isStandard =
    callee.kind === 'name' && ['std', 'printf'].includes((callee.name.qualifiers[0] ?? callee.name).id);
  if (callee.kind !== 'name' || isStandard || meaningsOf(code, { ...call!, node: callee, parent: call }).length > 0)
    return undefined;
  if (code.declaredIn(place.owner.file, callee.name.id, 'related').length > 0) return undefined;
  return `it is passed to \`${callee.name.id}\`, whose source is not in the project`;
}

/** A static member's handle is kept up to date only in the translation units that bind it. */
function unitRefusal(code: Code, holder: Holder): Obstacle | undefined {
  const unitsOf = ({ place }: Use): readonly string[] => code.units(place.owner.file);
  const binding = new Set(holder.uses.filter(({ onDevice }) => !onDevice).flatMap(unitsOf));
  const bindingFiles = new Set([...binding].flatMap((unit) => [...code.included(unit)]));
  const mayLaunch = (unit: string): boolean =>
    [...code.included(unit)].some((file) => !bindingFiles.has(file) && code.text(file).source.text.includes('<<<'));
  const stray = holder.uses.find((use) => use.onDevice && binding.size > 0 && unitsOf(use).some(mayLaunch));
  return (
    stray && { at: stray.place.node.span.shown(), reason: 'it is fetched in a translation unit that does not bind it' }
  );
}

/** A fetch from its name that lookup cannot trace to any declaration may still mean it. */
function lookupRefusal(code: Code, holder: Holder): Obstacle | undefined {
  if (holder.kind !== 'reference') return undefined;
  const lost = distinct(holder.declarations.flatMap(({ file }) => [...code.related(file)]))
    .flatMap((file) => code.places(file, holder.id))
    .find(
      (place) =>
        is(place, 'name') &&
        useAt(code, place).role === 'fetch' &&
        meaningsOf(code, place).length === 0 &&
        !isTemplateParameter(place.owner, holder.id),
    );
  return lost && { at: lost.node.span.shown(), reason: 'it is unclear whether this names it' };
}

function holderRefusal(code: Code, holder: Holder, foreign: ReadonlyMap<string, string>): Obstacle | undefined {
  if (
    holder.kind === 'misplaced' &&
    holder.declarations.some(({ parent, specifiers }) => parent && specifiers.has('static'))
  ) {
    return { at: declaredAt(holder), reason: 'no kernel can read a static member array' };
  }
  const binder = foreign.get(holder.id);
  if (binder && holder.kind === 'reference' && !mayBeBound(code, holder)) {
    return { at: declaredAt(holder), reason: `${binder} binds it by name` };
  }
  for (const use of holder.uses) {
    const reason = useRefusal(code, holder, use);
    if (reason) return { at: use.place.node.span.shown(), reason };
  }
  return holder.kind === 'staticMember' ? unitRefusal(code, holder) : lookupRefusal(code, holder);
}

/** Why a call that names no known reference cannot be ported. */
function callRefusal(code: Code, { name, call }: ApiCall): Obstacle | undefined {
  const { id, span } = name.node.name;
  if (!call) return { at: span.shown(), reason: `\`${id}\` is used through a pointer` };
  const target = call.node.arguments.values[legacyFunctions.get(id)!.argument];
  const inner = target && bare(target);
  if (inner?.kind === 'string') return { at: inner.span.shown(), reason: 'the reference is named by a string' };
  if (inner?.kind !== 'name' || isTemplateParameter(call.owner, inner.name.id)) return undefined;
  if (meaningsOf(code, { ...call, node: inner, parent: call }).length > 0) return undefined;
  return { at: inner.span.shown(), reason: `the declaration of \`${inner.name.id}\` was not found` };
}

export function refuseUnsafe(code: Code, survey: Survey, groups: Groups, companions: Companions, plan: Plan): void {
  const foreign = new Map([
    ...[...namesKnownToDriver(code)].map((name) => [name, 'driver-API code'] as const),
    ...companions.pythonBinds.map(({ name }) => [name, 'Python'] as const),
  ]);
  for (const holder of survey.holders) {
    const refusal = holderRefusal(code, holder, foreign);
    if (refusal) plan.refuse(holder, refusal);
  }
  for (const call of survey.calls) {
    const subject = groups.subjectOfCall(call);
    const refusal = typeof subject === 'string' && callRefusal(code, call);
    if (refusal) plan.refuse(subject, refusal);
  }
  for (const { owner, node } of [
    ...survey.mentions.map(({ place }) => place),
    ...survey.calls.map(({ name }) => name),
  ]) {
    const reason = 'it is compiled as C, and the binding header is C++';
    if (groups.files.includes(owner.file) && code.isCompiledAsC(owner.file))
      plan.refuse(owner.file, { at: node.span.shown(), reason });
  }
  for (const file of companions.pythonBinds.length > 0 ? groups.files : []) {
    const serves = (holder: Holder): boolean => holder.kind !== 'parameter' && plan.areTogether(holder, file);
    const at = survey.mentions.find(({ place }) => place.owner.file === file)?.place.node.span.shown();
    if (at && !survey.holders.some(serves)) plan.refuse(file, { at, reason: 'it serves references that Python binds' });
  }
}
