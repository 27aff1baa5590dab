// What a device compiler cannot be given: host functions, and types from host libraries.
import { builtInType } from '../../flow/types';
import type { Declaration, FunctionDeclaration, RecordDeclaration, Type, Variable } from '../../syntax/ir';
import { walk } from '../../syntax/walk';
import { isToolkitName } from './toolkit-headers';
import type { Unit } from './unit';

/** Sizes in 8-byte words, as libstdc++ lays them out. Any other host type is taken for a pointer or a handle. */
const hostTypeWords: Readonly<Record<string, number>> = {
  vector: 3,
  device_vector: 3,
  host_vector: 3,
  string: 4,
  shared_ptr: 2,
  function: 4,
  map: 6,
};

function isReferenceType({ name }: { readonly name: { readonly id: string } }): boolean {
  return name.id === 'texture' || name.id === 'surface';
}

export function runsOnDevice(declaration: FunctionDeclaration): boolean {
  const { specifiers } = declaration;
  return specifiers.has('__device__') || specifiers.has('constexpr');
}

export function livesOnDevice({ specifiers }: Variable): boolean {
  return specifiers.has('__device__') || specifiers.has('__constant__') || specifiers.has('__managed__');
}

/** Whether a variable is a texture or surface reference, perhaps by way of typedefs. */
export function isReference(variable: Variable, unit: Unit): boolean {
  const seen = new Set<Type>([variable.type]);
  for (const type of seen) {
    if (type.kind !== 'namedType') continue;
    const declared = unit.declaring(type.name.id).filter(({ kind }) => kind === 'alias' || kind === 'record');
    if (declared.length === 0 && isReferenceType(type)) return true;
    for (const alias of declared) if (alias.kind === 'alias') seen.add(alias.type);
  }
  return false;
}

/** The variable that holds the handle of a reference that is a static member. */
export function handleNameOf({ parent, name }: Declaration): string {
  const specialisation = parent?.name.templateArguments?.map((argument) => argument.span.text()) ?? [];
  return [parent?.name.id, ...specialisation, name.id].join('_').replaceAll(/\W+/g, '_');
}

function declaresLocally(scope: Declaration | undefined, id: string): boolean {
  if (!scope) return false;
  const members = scope.kind === 'record' ? (scope.members ?? []) : [];
  const isParameter = scope.templateParameters?.some((parameter) => parameter.id === id) ?? false;
  return isParameter || members.some((member) => member.name.id === id) || declaresLocally(scope.parent, id);
}

/** The name of the host library's type that `type` is or points to, if it does. */
function hostTypeIn(type: Type, scope: Declaration, unit: Unit, seen = new Set<Type>()): string | undefined {
  if (seen.has(type)) return undefined;
  seen.add(type);
  if (type.kind === 'pointerType' || type.kind === 'referenceType') return hostTypeIn(type.to, scope, unit, seen);
  if (type.kind === 'arrayType') return hostTypeIn(type.of, scope, unit, seen);
  if (type.kind !== 'namedType') return undefined;
  const { id, qualifiers } = type.name;
  const parts = [...qualifiers.map((part) => part.id), id];
  const [element] = type.name.templateArguments ?? [];
  if (id === 'array' && element && unit.declaring(id).length === 0) return undefined;
  if (id === 'void' || id === 'auto' || (builtInType(id)?.kind ?? 'unknown') !== 'unknown') return undefined;
  if (isReferenceType(type) || parts.some((part) => isToolkitName(part) || declaresLocally(scope, part))) {
    return undefined;
  }
  const declared = parts.flatMap((part) => unit.declaring(part));
  const types = declared.filter(({ kind }) => kind !== 'function' && kind !== 'variable');
  if (types.length === 0) return id;
  const alias = types.find((declaration) => declaration.kind === 'alias');
  return alias && hostTypeIn(alias.type, alias, unit, seen);
}

/** For a field of a host type, how many 8-byte words take its place. */
export function standInWords(field: Variable, unit: Unit): number | undefined {
  const hostType = hostTypeIn(field.type, field, unit);
  if (hostType === undefined) return undefined;
  return field.type.kind === 'namedType' && Object.hasOwn(hostTypeWords, hostType) ? hostTypeWords[hostType] : 1;
}

/** Device code may read a host constant whose value the compiler knows. */
export function isCompileTimeConstant(variable: Variable, unit: Unit): boolean {
  if (!variable.specifiers.has('const') && !variable.specifiers.has('constexpr')) return false;
  if (!variable.value && !variable.constructorArguments && variable.name.qualifiers.length === 0) return false;
  let callsHost = false;
  walk(variable, (node) => {
    if (node.kind !== 'call' || node.callee.kind !== 'name') return;
    const callees = unit.declaring(node.callee.name.id).filter((callee) => callee.kind === 'function');
    callsHost ||= callees.length > 0 && !callees.some(runsOnDevice);
  });
  return !callsHost && hostTypeIn(variable.type, variable, unit) === undefined;
}

/** A host constructor that does nothing, without which a `__constant__` variable could not be declared. */
export function isEmptyConstructor(member: FunctionDeclaration, record: RecordDeclaration): boolean {
  const isDefault = member.name.id === record.name.id && member.parameters.length === 0;
  return isDefault && member.memberInitializers.length === 0 && member.body?.statements.length === 0;
}
