// Gives each fetch its <T>, and each use the name that its side of the program knows.
import { isSurfaceAccess } from '../../model/fetch-functions';
import { headerNamespace } from '../../model/reference-names';
import type { Variable } from '../syntax/ir';
import { agreed } from './collections';
import type { Holder } from './holders';
import { inHeader, replacementOf } from './legacy-api';
import { fetchedType, isSurface } from './legacy-types';
import { isOpenCvBind, rewriteOpenCvBind } from './opencv';
import { is } from './places';
import type { Draft, Plan } from './plan';
import { wrap } from './rewrite-names';
import { after, endOf, macroAround, startOf, tokenOf } from './spelling';
import { calleesOf, fetchOf, type Use } from './uses';

/** A bare object needs `<T>`, which must be right for every texture that this text will ever fetch from. */
function typeFetch(draft: Draft, holder: Holder, { call, place }: Use): void {
  const { code, plan } = draft;
  const fetch = fetchOf(call!.node)!;
  const { callee } = call!.node;
  if (isSurfaceAccess(fetch) || callee.kind !== 'name') return;
  const type = agreed(holder.types.map((each) => fetchedType(code, each, fetch, place.owner)));
  const token = tokenOf(code, callee.name);
  const written = callee.name.templateArguments?.[0]?.span.text();
  const { span } = place.node;
  const namesTexture =
    token && [startOf(span), endOf(span)].some((at) => macroAround(code, at) === macroAround(code, token));
  if (!type || (written ? written !== type : !namesTexture)) plan.keepType(holder);
  // A handle's fetches are found through its namespace, which `::tex2D` would not search.
  if (callee.name.isGlobal)
    draft.write(holder, startOf(callee.span), plan.typed.has(holder) ? headerNamespace : '', 'fetch');
  if (token) draft.write(holder, after(token), written || plan.typed.has(holder) ? '' : `<${type}>`, 'fetch');
}

function takesObject(draft: Draft, { call, argumentIndex }: Use, holderOf: ReadonlyMap<Variable, Holder>): boolean {
  const callees = calleesOf(draft.code, call!);
  const parameters = callees.map(({ parameters }) => holderOf.get(parameters[argumentIndex!]!));
  return callees.length > 0 && parameters.every((parameter) => parameter && !draft.plan.typed.has(parameter));
}

function rewriteStaticMemberUse(draft: Draft, holder: Holder, { place, role, onDevice }: Use): void {
  if (role === 'field') return;
  const opening = onDevice ? 'TEXBIND_MEMBER_HANDLE(' : 'TEXBIND_MEMBER(';
  const closing = role === 'launch' ? ').object()' : ')';
  if (!is(place, 'member')) return wrap(draft, holder, place.node.span, opening, closing);
  // The macros make it a template argument, so it must be named by its class and not by an object.
  const { object, isArrow, span } = place.node;
  const at = span.editable();
  const type = `decltype(${isArrow ? '*' : ''}${object.span.text()})`;
  if (at && object.kind === 'name')
    draft.write(holder, at, `${opening}std::remove_reference<${type}>::type::${holder.id}${closing}`);
  else draft.plan.refuse(holder, { at: span.shown(), reason: 'it is a static member reached through an expression' });
}

/** Whether its handle is a stored copy, where others are asked for at each launch. */
export function isMirrored(plan: Plan, holder: Holder): boolean {
  return holder.kind === 'staticMember' || holder.kind === 'misplaced' || plan.globals.has(holder);
}

/** The function that gives the binding behind a member or an element. */
function bindingOf({ types }: Holder): string {
  const { span, name } = types[0]!.written;
  return `${inHeader('bindingOf')}<${span.text().replace(name.id, replacementOf(name.id)!)}>`;
}

function rewriteMisplacedUse(draft: Draft, holder: Holder, { place, role }: Use): void {
  if (draft.plan.typed.has(holder)) {
    draft.plan.refuse(holder, { at: place.node.span.shown(), reason: 'its texel type cannot be spelled at a fetch' });
  } else if (role === 'api' || role === 'field') wrap(draft, holder, place.node.span, `${bindingOf(holder)}(`, ')');
}

export function rewriteUses(draft: Draft, holders: readonly Holder[]): void {
  const { plan } = draft;
  const holderOf = new Map(
    holders.flatMap((holder) => holder.declarations.map((variable) => [variable, holder] as const)),
  );
  for (const holder of holders) {
    for (const use of holder.uses) {
      if (use.role === 'fetch') typeFetch(draft, holder, use);
      else if (isOpenCvBind(draft.code, use)) rewriteOpenCvBind(draft, holder, use);
      else if (use.onDevice && !(use.call && takesObject(draft, use, holderOf))) plan.keepType(holder);
      if (holder.kind === 'staticMember') rewriteStaticMemberUse(draft, holder, use);
      else if (holder.kind === 'misplaced') rewriteMisplacedUse(draft, holder, use);
      else if (use.role === 'launch' && !use.onDevice) wrap(draft, holder, use.place.node.span, '', '.object()');
    }
    if (isMirrored(plan, holder)) draft.sections.add('mirrors');
    const isLaunched = holder.uses.some(({ role }) => role === 'launch');
    if ((plan.typed.has(holder) || isLaunched) && !holder.types.some(isSurface)) draft.sections.add('fetches');
  }
}
