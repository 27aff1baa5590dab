// From a type as written to the type that it stands for.
import { cached } from '../../syntax/cached';
import type { Declaration, Expression, Name, NamePart, RecordDeclaration, Type } from '../../syntax/ir';
import { cudaType } from '../cuda/declarations';
import { isFromHeader, originalName } from '../cuda/migrated';
import { type Context, type Machine, newFrame } from '../machine';
import { type RecordType, type ResolvedType, builtInType, intType, noBindings, pointerTo, unknownType } from '../types';
import { constantOf } from '../values';
import { tupleOf } from './containers';
import { evaluate } from './expressions';
import { contextIn, contextOf, findMembers, findVisible } from './scopes';
import { spanOf } from './spans';
import { type TemplateArgument, bindParameters, specialise } from './templates';

/** What `enable_if` gives where its test fails. */
export const disabledType: ResolvedType = { kind: 'unknown', name: 'disabled' };

export function isType(node: Type | Expression): node is Type {
  return node.kind.endsWith('Type') || node.kind === 'typeOf';
}

export function inContext<T>(machine: Machine, context: Context, work: () => T): T {
  return context === machine.frame.context
    ? work()
    : machine.within(newFrame(context, { caller: machine.frame }), work);
}

export function resolveType(machine: Machine, type: Type, context = machine.frame.context): ResolvedType {
  const known = machine.resolvedTypes.get(type);
  if (known?.bindings === context.bindings) return known.type;
  machine.step();
  // A type that refers to itself finds this entry, and ends there.
  machine.resolvedTypes.set(type, { bindings: context.bindings, type: unknownType });
  const resolved = resolveAfresh(machine, type, context);
  if (type.kind === 'typeOf' || type.kind === 'arrayType') machine.resolvedTypes.delete(type);
  else machine.resolvedTypes.set(type, { bindings: context.bindings, type: resolved });
  return resolved;
}

function resolveAfresh(machine: Machine, type: Type, context: Context): ResolvedType {
  switch (type.kind) {
    case 'namedType':
      return namedType(machine, type.name, context) ?? { kind: 'unknown', name: type.name.id };
    case 'pointerType':
      return pointerTo(resolveType(machine, type.to, context));
    case 'referenceType':
      return resolveType(machine, type.to, context);
    case 'arrayType': {
      const of = resolveType(machine, type.of, context);
      const { length: written } = type;
      const length = written && constantOf(inContext(machine, context, () => evaluate(machine, written)));
      return { kind: 'array', name: `${of.name}[]`, of, length };
    }
    case 'typeOf':
      return inContext(machine, context, () => evaluate(machine, type.expression)).type;
    case 'recordType':
      return recordType(machine, type.record, context.bindings, []);
    case 'unknownType':
      return unknownType;
  }
}

export function templateArgumentOf(machine: Machine, node: Type | Expression, context: Context): TemplateArgument {
  if (node.kind === 'name') {
    const type = namedType(machine, node.name, context);
    if (type) return type;
  }
  const isValue = !isType(node) || (node.kind === 'namedType' && !namedType(machine, node.name, context));
  if (!isValue) return resolveType(machine, node, context);
  const expression = node.kind === 'namedType' ? ({ ...node, kind: 'name' } as const) : node;
  return (
    constantOf(inContext(machine, context, () => evaluate(machine, expression))) ?? {
      kind: 'unknown',
      name: node.span.text(),
    }
  );
}

export function templateArgumentsOf(
  machine: Machine,
  name: NamePart,
  context = machine.frame.context,
): TemplateArgument[] {
  return name.templateArguments?.map((node) => templateArgumentOf(machine, node, context)) ?? [];
}

/** The class that qualifies a name, as `Image<T>` does in `Image<T>::Texel`. */
export function qualifyingType(machine: Machine, name: Name, context: Context): ResolvedType | undefined {
  const last = name.qualifiers.at(-1);
  if (!last || last.id === 'std') return undefined;
  return namedType(machine, { ...last, qualifiers: name.qualifiers.slice(0, -1) }, context);
}

/** Undefined where the name is no type that analysis knows. */
export function namedType(machine: Machine, name: Name, context: Context): ResolvedType | undefined {
  const { id, qualifiers } = name;
  if (isFromHeader(name)) return libraryType(machine, originalName(name), context);
  const bound = qualifiers.length === 0 ? context.bindings.get(id) : undefined;
  if (bound !== undefined) return typeof bound === 'number' ? undefined : bound;
  const known = builtInType(id);
  if (known) return known;
  const qualifier = qualifyingType(machine, name, context);
  if (qualifier && qualifier.kind !== 'record') {
    if (id === 'value_type' && qualifier.kind === 'array') return qualifier.of;
    return id === 'type' ? qualifier : undefined;
  }
  const owner = qualifier ?? (qualifiers.length === 0 ? context.record : undefined);
  if (owner && !qualifier && owner.name === id && !name.templateArguments) return owner;
  const [member] = owner ? findMembers(machine, owner, id) : [];
  // A base's constructor stands for that base.
  if (member?.owner.name === id && !name.templateArguments) return member.owner;
  if (member && member.owner.name !== id)
    return declaredType(machine, [member.declaration], name, contextIn(machine, member.owner), context);
  const declarations = qualifier ? [] : findVisible(machine, name, context);
  const [first] = declarations;
  const declared = first && declaredType(machine, declarations, name, contextOf(machine, first, context), context);
  return declared ?? libraryType(machine, name, context);
}

function declaredType(
  machine: Machine,
  declarations: readonly Declaration[],
  name: Name,
  home: Context,
  user: Context,
): ResolvedType | undefined {
  const records = declarations.filter((each) => each.kind === 'record').filter((each) => each.members);
  if (records.length > 0) return instantiate(machine, records, templateArgumentsOf(machine, name, user), home);
  const alias = declarations.find((each) => each.kind === 'alias');
  if (alias) {
    const bindings = bindParameters(machine, alias, templateArgumentsOf(machine, name, user), home);
    return resolveType(machine, alias.type, { ...home, bindings });
  }
  return declarations.some((each) => each.kind === 'enum' && each.name.id === name.id) ? intType : undefined;
}

function instantiate(
  machine: Machine,
  records: readonly RecordDeclaration[],
  given: readonly TemplateArgument[],
  home: Context,
): RecordType {
  const chosen = specialise(machine, records, given, home);
  return chosen
    ? recordType(machine, chosen.declaration, chosen.bindings, chosen.all)
    : recordType(machine, { ...records[0]!, members: [], bases: [] }, noBindings, given);
}

export function spell(argument: TemplateArgument): string {
  if (typeof argument === 'number') return String(argument);
  const inner = argument.kind === 'record' ? argument.templateArguments : [];
  return inner.length > 0 ? `${argument.name}<${inner.map(spell).join(', ')}>` : argument.name;
}

export function recordType(
  machine: Machine,
  declaration: RecordDeclaration,
  bindings: Context['bindings'],
  templateArguments: readonly TemplateArgument[],
): RecordType {
  const instances = cached(machine.records, declaration, () => new Map<string, RecordType>());
  const key = [...bindings.values()].map(spell).join();
  return cached(instances, key, () => ({
    kind: 'record',
    name: declaration.name.id,
    declaration,
    bindings,
    templateArguments,
  }));
}

/** The types of CUDA and of the standard library, whose headers are not read. */
function libraryType(machine: Machine, name: Name, context: Context): ResolvedType | undefined {
  const { id } = name;
  const cuda = cudaType(id);
  if (!name.templateArguments) return id === 'span' ? spanOf(unknownType) : cuda;
  const argument = (index: number): TemplateArgument => {
    const node = name.templateArguments?.[index];
    return node ? templateArgumentOf(machine, node, context) : unknownType;
  };
  const typeAt = (index: number): ResolvedType => {
    const given = argument(index);
    return typeof given === 'number' ? unknownType : given;
  };
  if (cuda?.kind === 'record') {
    const [texel = unknownType, dimensions = 1, readMode = 0] = templateArgumentsOf(machine, name, context);
    return { ...cuda, templateArguments: [texel, dimensions, readMode] };
  }
  switch (id) {
    case 'vector':
    case 'host_vector':
    case 'deque':
    case 'list':
      return { kind: 'array', name: id, of: typeAt(0), container: 'vector' };
    case 'map':
    case 'unordered_map':
      return { kind: 'array', name: id, of: typeAt(1), container: 'vector' };
    case 'span':
      return spanOf(typeAt(0));
    case 'pair':
    case 'tuple':
      return tupleOf(templateArgumentsOf(machine, name, context));
    case 'device_vector':
      return { kind: 'array', name: id, of: typeAt(0), container: id };
    case 'array': {
      const length = argument(1);
      return {
        kind: 'array',
        name: id,
        of: typeAt(0),
        container: id,
        length: typeof length === 'number' ? length : undefined,
      };
    }
    case 'unique_ptr':
    case 'shared_ptr':
    case 'device_ptr': {
      const held = typeAt(0);
      return {
        kind: 'pointer',
        name: id,
        to: held.kind === 'array' && !held.container ? held.of : held,
        deleter: name.templateArguments.length > 1 ? typeAt(1) : undefined,
      };
    }
    case 'conditional':
    case 'conditional_t': {
      const test = argument(0);
      return typeof test === 'number' ? typeAt(test ? 1 : 2) : unknownType;
    }
    case 'enable_if':
    case 'enable_if_t': {
      const result = name.templateArguments.length > 1 ? typeAt(1) : ({ kind: 'unknown', name: 'void' } as const);
      return argument(0) === 0 ? disabledType : result;
    }
    case 'Handle':
      return isFromHeader(name) ? typeAt(0) : undefined;
    case 'remove_cv':
    case 'remove_cvref_t':
    case 'remove_reference':
    case 'decay':
    case 'type_identity_t':
    case 'remove_const':
    case 'remove_const_t':
    case 'remove_cv_t':
    case 'remove_reference_t':
    case 'decay_t':
      return typeAt(0);
    default:
      return undefined;
  }
}
