// The way of last resort for a handle: a device variable that follows the binding.
import type { Variable } from '../syntax/ir';
import type { Location } from '../syntax/location';
import type { Code } from './code';
import { hiddenUsesOf } from './hidden-uses';
import { declaredAt, type Holder } from './holders';
import { redeclares } from './linkage';
import { is } from './places';
import type { Draft } from './plan';
import { after, argumentInMacro, keyOf, lastTokenOf, macroAround, pastedUpTo, startOf, tokenOf } from './spelling';
import type { Use } from './uses';

const suffix = '_handle';

/** The name as the `#define` that holds the whole declaration writes it. */
function nameInMacro(code: Code, { constructorArguments, span }: Variable): string {
  const next = constructorArguments ? startOf(constructorArguments.span) : lastTokenOf(code, span).at;
  const text = code.text(next.file);
  return text.slice(pastedUpTo(code, next.file, text.indexAt(next.start) - 1));
}

function declareHandle(draft: Draft, holder: Holder, declaration: Variable): void {
  const { code } = draft;
  const semicolon = lastTokenOf(code, declaration.span).at;
  const isInMacro = macroAround(code, semicolon) !== undefined;
  const name = isInMacro ? nameInMacro(code, declaration) : holder.id;
  draft.writeAfter(
    holder,
    semicolon,
    `TEXBIND_GLOBAL(${name});`,
    isInMacro ? undefined : declaration.span.shown().start,
  );
}

function tokenOfUse(code: Code, { place }: Use): Location | undefined {
  return is(place, 'name') ? tokenOf(code, place.node.name) : undefined;
}

/** The places where a suffix could rename a use: its own token, and the macro argument that it arrives as. */
function sitesOf(code: Code, use: Use): [token: Location | undefined, argument: Location | undefined] {
  const token = tokenOfUse(code, use);
  const argument = use.call && argumentInMacro(code, use.call.node, use.argumentIndex!);
  return [token && after(token), argument && argument.end !== token?.end ? after(argument) : undefined];
}

/** Renames the device uses of a global reference. For any other, claims that they keep their names. */
export function nameHandles(draft: Draft, holder: Holder): void {
  const { code, plan } = draft;
  const isGlobal = plan.globals.has(holder);
  const hostTokens = [
    ...holder.declarations.map(({ name }) => tokenOf(code, name)),
    ...holder.uses.map((use) => (use.onDevice ? undefined : tokenOfUse(code, use))),
  ];
  const servesHost = new Set(hostTokens.flatMap((token) => (token ? [keyOf(after(token))] : [])));
  for (const use of holder.uses.filter(({ onDevice }) => onDevice)) {
    const [token, argument] = sitesOf(code, use);
    const renamesToken = token !== undefined && !servesHost.has(keyOf(token));
    if (token) draft.write(holder, token, isGlobal && renamesToken ? suffix : '', 'handle');
    if (argument) draft.write(holder, argument, isGlobal && !renamesToken ? `##${suffix}` : '', 'handle');
    if (!isGlobal || renamesToken || argument) continue;
    const { span } = use.place.node;
    const macroCall = span.editable();
    if (macroCall && macroCall.end !== token?.end) draft.write(holder, macroCall, span.text() + suffix);
    else plan.refuse(holder, { at: span.shown(), reason: 'one macro argument names it for both host and device code' });
  }
}

export function declareGlobal(draft: Draft, holder: Holder): void {
  const { code, plan } = draft;
  if (holder.declarations.some(({ file }) => code.declaredIn(file, holder.id + suffix, 'related').length > 0)) {
    plan.refuse(holder, { at: declaredAt(holder), reason: `the name \`${holder.id}${suffix}\` is taken` });
  }
  for (const declaration of holder.declarations) {
    if (redeclares(code, holder, declaration) !== 'always') declareHandle(draft, holder, declaration);
  }
  for (const { at, role } of hiddenUsesOf(code, holder)) {
    if (role === 'device') draft.write(holder, after(at), suffix, 'handle');
    if (role === 'field') plan.refuse(holder, { at, reason: 'this use of a sampler field could not be read' });
  }
}
