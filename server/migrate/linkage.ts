// nvcc gave each translation unit its own copy of a reference. An ordinary variable must say so with `static`.
import type { Variable } from '../syntax/ir';
import type { Location } from '../syntax/location';
import type { Code } from './code';
import { distinct } from './collections';
import { conditionsAt, contradict } from './conditions';
import type { Holder } from './holders';
import type { Draft } from './plan';
import { before, endOf, startOf } from './spelling';
import type { Use } from './uses';

function isExtern({ specifiers }: Variable): boolean {
  return specifiers.has('extern');
}

/**
 * Whether an `extern` reference is one variable for all translation units. It is only with relocatable device code,
 * which shows in the build files, in a unit that would be useless with a copy of its own, or in one that also holds
 * the definition: without it, nvcc takes that for a second one.
 */
export function isShared(code: Code, holder: Holder, isRelocatable: boolean): boolean {
  const { declarations, uses } = holder;
  const definitions = declarations.filter((declaration) => !isExtern(declaration));
  if (
    !declarations.some(isExtern) ||
    definitions.length === 0 ||
    definitions.some(({ specifiers }) => specifiers.has('static'))
  )
    return false;
  const unitsOf = (some: readonly Use[]): string[] =>
    distinct(some.flatMap(({ place }) => code.units(place.owner.file)));
  const fetching = unitsOf(uses.filter(({ onDevice }) => onDevice));
  const binding = unitsOf(uses.filter(({ onDevice, role }) => !onDevice && role !== 'field'));
  const owning = unitsOf(uses.filter(({ place }) => code.units(place.owner.file).length === 1));
  const needsAnother = owning.some((unit) => fetching.includes(unit) !== binding.includes(unit));
  const meetsDefinition = (declaration: Variable): boolean =>
    definitions.some(({ file }) => code.related(file).has(declaration.file));
  return isRelocatable || needsAnother || declarations.filter(isExtern).some(meetsDefinition);
}

/** In how many of its translation units an earlier declaration of the same reference is in force. */
export function redeclares(code: Code, holder: Holder, declaration: Variable): 'never' | 'sometimes' | 'always' {
  const conditionsOf = ({ name, type }: Variable): string[] =>
    [name.span.shown(), endOf(type.span)].flatMap((at) => conditionsAt(code.text(at.file), at));
  const others = holder.declarations.filter(
    (other) =>
      (isExtern(other) || isExtern(declaration)) && !contradict(conditionsOf(other), conditionsOf(declaration)),
  );
  const units = code.units(declaration.file);
  const at = declaration.name.span.shown();
  const count = units.filter((unit) => others.some(({ name }) => code.precedesIn(unit, name.span.shown(), at))).length;
  return count === 0 ? 'never' : count === units.length ? 'always' : 'sometimes';
}

/** Before the declaration in the text that names the variable; the type alone may come from a macro. */
function openingOf(code: Code, { span, name }: Variable): Location {
  const whole = span.editable();
  const isWrittenOut =
    whole && code.text(whole.file).isPlain(startOf(name.span).start) && startOf(name.span).file === whole.file;
  return isWrittenOut ? before(whole) : startOf(span);
}

function externKeywordOf(code: Code, { span }: Variable): Location | undefined {
  const { file, start } = startOf(span);
  const text = code.text(file);
  const token = text.tokens[text.indexAt(start)]!;
  return token.text === 'extern' ? token.at : undefined;
}

function makeOwnCopy(draft: Draft, holder: Holder, declaration: Variable): void {
  const { code, plan } = draft;
  const refuse = (reason: string): void => plan.refuse(holder, { at: declaration.name.span.shown(), reason });
  const redeclared = redeclares(code, holder, declaration);
  const keyword = externKeywordOf(code, declaration);
  if (redeclared === 'sometimes') return refuse('it is declared again in only some of its translation units');
  if (redeclared === 'never' && isExtern(declaration)) {
    return keyword ? draft.write(holder, keyword, 'static') : refuse('`extern` does not open its declaration');
  }
  const isInternal =
    isExtern(declaration) || declaration.specifiers.has('static') || declaration.namespaces.includes('');
  if (!isInternal) draft.write(holder, openingOf(code, declaration), 'static ', 'linkage');
}

export function rewriteLinkage(draft: Draft, holder: Holder, isRelocatable: boolean): void {
  const shared = isShared(draft.code, holder, isRelocatable);
  for (const declaration of holder.declarations) {
    if (!shared) makeOwnCopy(draft, holder, declaration);
    else if (!isExtern(declaration)) draft.keep(holder, openingOf(draft.code, declaration), 'linkage');
  }
}
