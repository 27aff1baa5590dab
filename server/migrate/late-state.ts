// A sampler field that changes after the bind applies at the next launch. A mirrored handle must be told of it.
import type { Expression, Statement } from '../syntax/ir';
import type { Location } from '../syntax/location';
import type { IrNode } from '../syntax/walk';
import type { Code } from './code';
import { distinct } from './collections';
import type { Groups } from './groups';
import type { Holder } from './holders';
import { inHeader, legacyFunctions, samplerFields } from './legacy-api';
import { bare, calleeOf, contains, is, outward, type Place, upFrom } from './places';
import type { Draft, Subject } from './plan';
import { bindingOf, isMirrored } from './rewrite-uses';
import { wrap } from './rewrite-names';
import { macroAround, pastedUpTo, startOf } from './spelling';
import type { Survey } from './survey';

type Member = Extract<Expression, { kind: 'member' }>;

/** The expression that may change the field: an assignment to it, or whatever is given its address. */
function changeOf(field: Place<Member>): Place | undefined {
  const isArray = field.node.name.id === 'addressMode';
  const element = outward(isArray && is(field.parent, 'index') ? field.parent : field);
  const { parent } = element;
  if (is(parent, 'assignment')) return parent.node.target === element.node ? parent : undefined;
  const isLent = (is(parent, 'unary') && parent.node.operator === '&') || (isArray && !is(field.parent, 'index'));
  return isLent || (is(parent, 'unary') && ['++', '--'].includes(parent.node.operator)) ? parent : undefined;
}

function statementsOf(node: IrNode | undefined, inner: IrNode): readonly Statement[] | undefined {
  if (node?.kind === 'switch')
    return node.cases.find(({ statements }) => statements.includes(inner as Statement))?.statements;
  return node?.kind === 'block' ? node.statements : undefined;
}

function mayLaunch(node: IrNode): boolean {
  return contains(node, (inner) => {
    const id = inner.kind === 'call' ? (calleeOf(inner)?.id ?? '') : undefined;
    return (
      id !== undefined &&
      (!/^(cuda|make_)/.test(id) || id.startsWith('cudaLaunch') || (inner.kind === 'call' && !!inner.launch))
    );
  });
}

/** Whether running the statement is sure to bind `target`, or to change another of its fields. */
function supersedes(statement: IrNode, target: string): boolean {
  if (statement.kind === 'if') return supersedes(statement.test, target);
  if (statement.kind === 'loop') return statement.testsAfterBody && supersedes(statement.body, target);
  if (statement.kind === 'switch') return false;
  if (statement.kind === 'block') {
    const decisive = statement.statements.find((inner) => supersedes(inner, target) || mayLaunch(inner));
    return decisive !== undefined && supersedes(decisive, target);
  }
  return contains(statement, (node) => {
    if (node.kind === 'assignment') {
      const field = node.target.kind === 'index' ? node.target.object : node.target;
      return field.kind === 'member' && samplerFields.has(field.name.id) && bare(field.object).span.text() === target;
    }
    const api = node.kind === 'call' ? legacyFunctions.get(calleeOf(node)?.id ?? '') : undefined;
    const bound = api?.binds && node.kind === 'call' ? node.arguments.values[api.argument] : undefined;
    return bound !== undefined && bare(bound).span.text() === target;
  });
}

/** Whether a bind, or a later change, comes before anything that could launch. */
function isSuperseded(statement: Place, target: string): boolean {
  for (const { node, parent } of upFrom(statement)) {
    if (node.kind === 'function' || node.kind === 'lambda' || (node.kind === 'loop' && mayLaunch(node))) return false;
    const siblings = statementsOf(parent?.node, node) ?? [];
    for (const next of siblings.slice(siblings.indexOf(node as Statement) + 1)) {
      if (supersedes(next, target)) return true;
      if (mayLaunch(next) || contains(next, ({ kind }) => ['return', 'break', 'continue', 'goto'].includes(kind)))
        return false;
    }
  }
  return false;
}

/** In a `#define`, the parameter or the pasted name that stands before the dot. */
function objectAsWritten(code: Code, { object, name }: Member): Location | undefined {
  const at = startOf(name.span);
  const isInMacro = object.kind === 'name' && macroAround(code, at);
  return isInMacro ? pastedUpTo(code, at.file, code.text(at.file).indexAt(at.start) - 2) : object.span.editable();
}

function updateAfter(draft: Draft, subject: Subject, field: Place<Member>): void {
  const change = changeOf(field);
  if (!change) return;
  const statement = upFrom(change).find((place) => is(place, 'evaluate'));
  const { object } = field.node;
  if (statement && isSuperseded(statement, bare(object).span.text())) return;
  const written = objectAsWritten(draft.code, field.node);
  if (!statement || !written) {
    return draft.plan.refuse(subject, {
      at: field.node.span.shown(),
      reason: 'it is unclear when this sampler field changes',
    });
  }
  const name = draft.code.text(written.file).slice(written);
  const update = `${inHeader('update')}(${typeof subject !== 'string' && subject.kind === 'misplaced' ? `${bindingOf(subject)}(${name})` : name})`;
  const at = statement.node.span.editable();
  const standsAlone =
    at &&
    statementsOf(statement.parent?.node, statement.node) &&
    draft.code.text(at.file).isPlain(written.start) &&
    written.file === at.file;
  if (standsAlone) draft.writeAfter(subject, at, `${update};`);
  else wrap(draft, subject, statement.node.expression.span, '(', `, ${update})`);
}

function samplerFieldOf(place: Place): Place<Member>[] {
  const { parent } = outward(place, true);
  return is(parent, 'member') && samplerFields.has(parent.node.name.id) ? [parent] : [];
}

/** The sampler fields that are reached through a pointer or a reference to any texture. */
function indirectFields(code: Code, survey: Survey, isConcerned: (file: string) => boolean): Place<Member>[] {
  const variables = survey.mentions
    .filter(({ holds, place }) => !holds && isConcerned(place.owner.file))
    .flatMap(({ place }) => upFrom(place).find((outer) => is(outer, 'variable'))?.node ?? []);
  const places = variables.flatMap(({ file, name }) =>
    [...code.related(file)].flatMap((near) => code.places(near, name.id)),
  );
  return distinct(places.map((place) => (is(place.parent, 'index') ? place.parent : place)).flatMap(samplerFieldOf));
}

export function updateMirrors(draft: Draft, survey: Survey, groups: Groups, holders: readonly Holder[]): void {
  const { code, plan } = draft;
  const mirrored = holders.filter((holder) => isMirrored(plan, holder));
  const direct = new Set<Place>();
  for (const holder of survey.holders) {
    for (const field of holder.uses.flatMap(({ place }) => samplerFieldOf(place))) {
      direct.add(field);
      if (mirrored.includes(holder)) updateAfter(draft, holder, field);
    }
  }
  for (const file of groups.files.filter((each) => mirrored.some((holder) => plan.areTogether(holder, each)))) {
    for (const field of indirectFields(code, survey, (other) => other === file))
      if (!direct.has(field)) updateAfter(draft, file, field);
  }
}
