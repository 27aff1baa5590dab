// Binding template parameters: from arguments given, from defaults, and by deduction.
import type { Declaration, Expression, NamePart, Type } from '../../syntax/ir';
import type { Context, Machine } from '../machine';
import { type Bindings, type ResolvedType, unknownType } from '../types';
import { isType, spell, templateArgumentOf } from './type-resolution';

export type TemplateArgument = ResolvedType | number;

/** Parameters that `deduced` lacks take their default, or stay unknown. */
export function completeBindings(machine: Machine, template: Declaration, deduced: Bindings, home: Context): Bindings {
  if (!template.templateParameters?.length) return deduced;
  const bindings = new Map(deduced);
  for (const { id, fallback } of template.templateParameters) {
    if (bindings.has(id)) continue;
    const context = { ...home, bindings: new Map(bindings) };
    bindings.set(id, fallback ? templateArgumentOf(machine, fallback, context) : { kind: 'unknown', name: id });
  }
  return bindings;
}

export function bindParameters(
  machine: Machine,
  template: Declaration,
  given: readonly TemplateArgument[],
  home: Context,
): Bindings {
  const parameters = template.templateParameters?.slice(0, given.length) ?? [];
  if (!template.templateParameters) return home.bindings;
  const explicit = parameters.map(({ id }, index) => [id, given[index]!] as const);
  return completeBindings(machine, template, new Map([...home.bindings, ...explicit]), home);
}

function innerArguments(actual: ResolvedType): readonly TemplateArgument[] {
  if (actual.kind === 'record') return actual.templateArguments;
  if (actual.kind === 'array') return [actual.of, actual.length ?? unknownType];
  return actual.kind === 'pointer' ? [actual.to] : [];
}

/** Learns the template's parameters that `pattern` mentions from the matching parts of `actual`. */
export function deduce(
  template: Pick<Declaration, 'templateParameters'>,
  pattern: Type | Expression,
  actual: TemplateArgument,
  into: Map<string, TemplateArgument>,
): void {
  if (typeof actual !== 'number' && actual.kind === 'unknown') return;
  if (pattern.kind === 'referenceType') return deduce(template, pattern.to, actual, into);
  if (pattern.kind === 'namedType' || pattern.kind === 'name') {
    const { id, qualifiers, templateArguments } = pattern.name;
    if (
      qualifiers.length === 0 &&
      !into.has(id) &&
      template.templateParameters?.some((parameter) => parameter.id === id)
    ) {
      into.set(id, actual);
    } else if (templateArguments && typeof actual !== 'number') {
      const inner = innerArguments(actual);
      templateArguments.slice(0, inner.length).forEach((part, index) => deduce(template, part, inner[index]!, into));
    }
  } else if ((pattern.kind === 'pointerType' || pattern.kind === 'arrayType') && typeof actual !== 'number') {
    if (actual.kind !== 'pointer' && actual.kind !== 'array') return;
    const [element = unknownType, length] = innerArguments(actual);
    deduce(template, pattern.kind === 'pointerType' ? pattern.to : pattern.of, element, into);
    if (pattern.kind === 'arrayType' && pattern.length && length) deduce(template, pattern.length, length, into);
  }
}

/** The bindings under which the arguments written on `name` are `actual`, as for a specialisation. */
export function matchPattern(
  machine: Machine,
  template: Declaration,
  name: NamePart,
  actual: readonly TemplateArgument[],
  home: Context,
): Map<string, TemplateArgument> | undefined {
  const patterns = name.templateArguments?.slice(0, actual.length) ?? [];
  const bindings = new Map<string, TemplateArgument>();
  patterns.forEach((pattern, index) => deduce(template, pattern, actual[index]!, bindings));
  const context = { ...home, bindings: new Map([...home.bindings, ...bindings]) };
  const isOwnParameter = (pattern: Type | Expression): boolean =>
    (pattern.kind === 'namedType' || !isType(pattern)) &&
    (template.templateParameters?.some(({ id }) => id === pattern.span.text() && !bindings.has(id)) ?? false);
  const matches = patterns.every(
    (pattern, index) =>
      isOwnParameter(pattern) || spell(templateArgumentOf(machine, pattern, context)) === spell(actual[index]!),
  );
  return matches ? context.bindings : undefined;
}

const isUnknown = (argument: TemplateArgument): boolean =>
  typeof argument !== 'number' && argument.kind === 'unknown' && argument.name !== 'void';

/** The declaration of a class or variable template that the arguments select; undefined where that cannot be told. */
export function specialise<T extends Declaration>(
  machine: Machine,
  declarations: readonly T[],
  given: readonly TemplateArgument[],
  home: Context,
): { readonly declaration: T; readonly bindings: Bindings; readonly all: readonly TemplateArgument[] } | undefined {
  const primary = declarations.find(({ name }) => !name.templateArguments);
  const bindings = primary ? bindParameters(machine, primary, given, home) : home.bindings;
  const all = primary?.templateParameters?.map(({ id }) => bindings.get(id) ?? unknownType) ?? given;
  const specialisations = declarations
    .filter(({ name }) => name.templateArguments)
    .sort((a, b) => (a.templateParameters?.length ?? 0) - (b.templateParameters?.length ?? 0));
  for (const declaration of specialisations) {
    const matched = matchPattern(machine, declaration, declaration.name, all, home);
    if (matched) return declaration.isConstrained ? undefined : { declaration, bindings: matched, all };
  }
  const hasTest = ({ name }: T): boolean =>
    !!name.templateArguments?.some(({ span }) => /\b(void_t|decltype)\b/.test(span.text()));
  const isUndecided = specialisations.length > 0 && (all.some(isUnknown) || specialisations.some(hasTest));
  return primary && !isUndecided ? { declaration: primary, bindings, all } : undefined;
}
