// How a launch names the object that its kernel needs.
import type { Call, Expression, FunctionDeclaration, Variable } from '../syntax/ir';
import type { Family, Obstacle } from './call-graph';
import type { Code } from './code';
import { covers } from './file-text';
import { hiddenUsesOf } from './hidden-uses';
import type { Holder } from './holders';
import { objectTypeOf } from './legacy-types';
import { lookUp, scopeOf } from './lookup';
import { calleeOf, callsIn, functionAround, type Place, placeOf, upFrom } from './places';
import type { Draft } from './plan';
import { lastTokenOf, macroAround } from './spelling';

function isDeclaredBefore(code: Code, holder: Holder, place: Place): boolean {
  const at = place.node.span.shown();
  return holder.declarations.some(
    ({ name }) => code.precedes(name.span.shown(), at) || sharesMacroCall(name.span.shown(), place),
  );
}

function sharesMacroCall(declared: { file: string; start: number }, { node }: Place): boolean {
  const { file, start, end } = node.span.shown();
  return declared.file === file && start <= declared.start && declared.start < end;
}

/** The shortest name that means the reference at a place, if it is declared by then. */
export function nameAt(code: Code, holder: Holder, place: Place): string | undefined {
  if (!isDeclaredBefore(code, holder, place)) return undefined;
  const scope = scopeOf(holder.declarations[0]!);
  // An enumerator, a caught exception or a capture can hide it, and lookup knows none of these.
  const owner = place.owner.span.shown();
  const mayBeHidden = hiddenUsesOf(code, holder).some(
    ({ at, role }) => role === 'host' && at.file === owner.file && covers(owner, at.start),
  );
  const qualifiers = [...(mayBeHidden ? [] : [[], scope]), ['', ...scope]].find((each) =>
    lookUp(code, { qualifiers: each, id: holder.id }, place).some((found) =>
      holder.declarations.includes(found as Variable),
    ),
  );
  return qualifiers && [...qualifiers, holder.id].join('::');
}

/** Whether evaluating the launch's own arguments could bind the reference, before or after its object is taken. */
function argumentsMayBind(code: Code, holder: Holder, launch: Place<Call>): boolean {
  const isInArguments = (place: Place): boolean =>
    upFrom(place).some(
      ({ node, parent }) => parent === launch && launch.node.arguments.values.includes(node as Expression),
    );
  const binds = holder.uses.filter(({ onDevice, role }) => !onDevice && role !== 'launch').map(({ place }) => place);
  if (binds.some(isInArguments)) return true;
  // Calls are followed by name alone, which also covers constructors and methods.
  const binders = new Set(binds.map((place) => functionAround(place)?.name.id));
  const idsOf = (calls: readonly Place<Call>[]): string[] => calls.flatMap(({ node }) => calleeOf(node)?.id ?? []);
  const called = new Set(idsOf(callsIn(launch.owner).filter(isInArguments)));
  for (const id of called) {
    if (binders.has(id)) return true;
    for (const callee of code.declaredIn(launch.owner.file, id, 'related'))
      if (callee.kind === 'function') for (const inner of idsOf(callsIn(callee))) called.add(inner);
  }
  return false;
}

/**
 * For a launch outside the kernel's translation unit: a function beside the kernel that gives the object.
 * Returns the call of it.
 */
function accessorFor(draft: Draft, holder: Holder, family: Family, launch: Place<Call>): string | undefined {
  const { code } = draft;
  const callee = calleeOf(launch.node)!;
  const at = launch.node.span.shown();
  const id = `${family.id}_${holder.id}`;
  const signature = `${objectTypeOf(holder.types)} ${id}()`;
  const declarations = family.declarations.filter(({ specifiers }) => !specifiers.has('instantiation'));
  const definitions = declarations.filter(({ hasBody }) => hasBody);
  const prototype = declarations.find(({ hasBody, span }) => !hasBody && code.precedes(span.shown(), at));
  const name = definitions.length === 1 ? nameAt(code, holder, placeOf(definitions[0]!)) : undefined;
  const isOrdinary = (declaration: FunctionDeclaration): boolean =>
    !declaration.parent &&
    declaration.name.qualifiers.length === 0 &&
    !macroAround(code, lastTokenOf(code, declaration.span).at);
  if (
    !name ||
    !prototype ||
    ![prototype, ...definitions].every(isOrdinary) ||
    code.units(definitions[0]!.file).length > 1
  )
    return undefined;
  const mayHaveCLinkage = [prototype, ...definitions].some(({ file }) => code.text(file).indexesOf('"C"').length > 0);
  const linkage = mayHaveCLinkage ? 'extern "C++" ' : '';
  draft.writeAfter(holder, prototype.span.shown(), `${linkage}${signature};`);
  const definition = definitions[0]!.span.shown();
  const { lineEnd } = code.text(definition.file);
  draft.writeAfter(
    holder,
    definition,
    `${linkage}${signature} { return ${name}.object(); }`,
    definition.start,
    lineEnd,
  );
  return `${[...callee.qualifiers.map((qualifier) => qualifier.id), id].join('::')}()`;
}

export function objectAt(
  draft: Draft,
  holder: Holder,
  family: Family,
  launch: Place<Call>,
  isShared: boolean,
): string | Obstacle {
  const { code, plan } = draft;
  const at = launch.node.span.shown();
  if (argumentsMayBind(code, holder, launch)) return { at, reason: 'an argument of this launch may bind it' };
  const isKernelHere = family.declarations.some(({ hasBody, file }) => hasBody && code.related(at.file).has(file));
  const name = (isKernelHere || isShared) && nameAt(code, holder, launch);
  if (name) return `${name}.object()`;
  const accessor = !plan.typed.has(holder) && accessorFor(draft, holder, family, launch);
  return accessor || { at, reason: 'this launch cannot name it' };
}
