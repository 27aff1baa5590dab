// The way of last resort for a handle: a device variable that follows the binding.
import type { Variable } from '../syntax/ir';
import type { Location } from '../syntax/location';
import type { Code } from './code';
import { hiddenUsesOf } from './hidden-uses';
import { declaredAt, type Holder } from './holders';
import { redeclares } from './linkage';
import type { NamedNode } from './places';
import type { Draft } from './plan';
import { wrap } from './rewrite-names';
import {
  after,
  argumentInMacro,
  endOf,
  keyOf,
  lastTokenOf,
  macroAround,
  pastedUpTo,
  startOf,
  tokenOf,
  usingAround,
} from './spelling';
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
  const written = declaration.name.span.editable();
  const name = isInMacro
    ? nameInMacro(code, declaration)
    : written
      ? code.text(written.file).slice(written)
      : holder.id;
  draft.writeAfter(
    holder,
    semicolon,
    `TEXBIND_GLOBAL(${name});`,
    isInMacro ? undefined : declaration.span.shown().start,
  );
}

/** Where a suffix would rename a use: after its name, which may be pasted or be a macro's argument. */
function suffixSite({ name }: NamedNode): Location {
  return endOf(name.span);
}

/** For a name that host code shares: wraps the macro call that gives it, or pastes inside the macro that fetches. */
function renameIndirectly(draft: Draft, holder: Holder, use: Use, inMacro: Location | undefined): void {
  const { span } = use.place.node;
  const written = span.editable();
  if (written && draft.code.text(written.file).slice(written) !== span.text())
    wrap(draft, holder, span, 'TEXBIND_HANDLE(', ')');
  else if (inMacro) draft.write(holder, after(inMacro), `##${suffix}`, 'handle');
  else
    draft.plan.refuse(holder, {
      at: span.shown(),
      reason: 'one macro argument names it for both host and device code',
    });
}

/** Renames the device uses of a global reference. For any other, claims that they keep their names. */
export function nameHandles(draft: Draft, holder: Holder): void {
  const { code, plan } = draft;
  const isGlobal = plan.globals.has(holder);
  const nodeOf = ({ place }: Use): NamedNode => place.node as NamedNode;
  const hostNames = [...holder.declarations, ...holder.uses.filter(({ onDevice }) => !onDevice).map(nodeOf)];
  const servesHost = new Set(hostNames.map((node) => keyOf(suffixSite(node))));
  for (const use of holder.uses.filter(({ onDevice }) => onDevice)) {
    const site = suffixSite(nodeOf(use));
    const inMacro = use.call && argumentInMacro(code, use.call.node, use.argumentIndex!);
    if (isGlobal && servesHost.has(keyOf(site))) {
      renameIndirectly(draft, holder, use, inMacro);
      continue;
    }
    const paste = tokenOf(code, nodeOf(use).name) ? '' : '##';
    draft.write(holder, site, isGlobal ? paste + suffix : '', 'handle');
    if (inMacro && inMacro.end !== site.end) draft.keep(holder, after(inMacro), 'handle');
  }
}

/**
 * In code that was not read, `name##Norm` may turn one reference's name into another's. With the handle for `name`
 * it gives `tex_handleNorm`, which a macro then leads to the handle of `texNorm`.
 */
export function bridgePastes(draft: Draft, stem: Holder, references: readonly Holder[]): void {
  const { code, plan } = draft;
  const hidden = hiddenUsesOf(code, stem).find(({ role }) => role === 'device');
  if (!hidden) return;
  const near = code.related(hidden.at.file);
  const isPastedOn = (tail: string): boolean =>
    code.mentioning(tail).some((file) => {
      const text = code.text(file);
      return near.has(file) && text.indexesOf(tail).some((index) => text.word(index - 1) === '##');
    });
  for (const longer of references.filter(({ id }) => id !== stem.id && id.startsWith(stem.id))) {
    const tail = longer.id.slice(stem.id.length);
    const declarations = longer.declarations.filter(({ file }) => near.has(file));
    if (declarations.length === 0 || !isPastedOn(tail)) continue;
    plan.makeGlobal(longer, { at: hidden.at, reason: 'a macro may paste its name together from this' });
    for (const { span } of declarations) {
      const { at } = lastTokenOf(code, span);
      if (code.text(at.file).endOfLineAfter(at.end) === undefined)
        plan.refuse(stem, { at: hidden.at, reason: `a macro may paste \`${longer.id}\` together from this` });
      else draft.writeAfter(longer, at, `#define ${stem.id}${suffix}${tail} ${longer.id}${suffix}`);
    }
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
    if (role === 'device')
      draft.write(holder, after(at), code.text(at.file).slice(at) === holder.id ? suffix : `##${suffix}`, 'handle');
    const using = role === 'import' && usingAround(code, at);
    if (using) draft.writeAfter(holder, using, `${code.text(at.file).slice({ ...using, end: at.end })}${suffix};`);
    if (role === 'field' || role === 'host')
      plan.refuse(holder, { at, reason: 'this use of it could not be read, and may change a sampler field' });
  }
}
