// What a name in an expression stands for, and how variables come to be.
import { cached } from '../../syntax/cached';
import type { Declaration, Enumeration, Name, Variable } from '../../syntax/ir';
import { constants, isCudaRecord, isReference } from '../cuda/declarations';
import { always } from '../logic';
import { type Context, type Machine, type Scope, newFrame } from '../machine';
import { concernsTextures } from '../reach';
import { addressOf, dereference, read } from '../store';
import { type ResolvedType, boolType, intType, unknownType, type Bindings } from '../types';
import { type Operand, type Place, type Slot, type Value, constantOf, numberOf } from '../values';
import { initialValue } from './conversion';
import { argumentsOf, evaluate } from './expressions';
import { construct, defaultValue, hasDestructor, materialize, memberPlace } from './objects';
import { memberCallee } from './overloads';
import { contextIn, contextOf, fieldsOfType, findMembers, findVisible } from './scopes';
import { typeTrait } from './library';
import { specialise } from './templates';
import { inContext, qualifyingType, resolveType, templateArgumentsOf } from './type-resolution';
import { isUniquePointer } from './unique-pointers';

export function findLocal(scope: Scope | undefined, id: string): Place | undefined {
  for (let each = scope; each; each = each.outer) {
    const place = each.variables.get(id);
    if (place) return place;
  }
  return undefined;
}

/** A field of an object; a reference member leads on to what it refers to. */
export function fieldPlace(machine: Machine, object: Place, id: string): Place {
  const place = memberPlace(machine, object, id);
  const isReferenceMember =
    fieldsOfType(machine, object.type).get(id)?.member?.declaration.type.kind === 'referenceType';
  return isReferenceMember ? { ...dereference(machine, read(machine, place)), type: place.type } : place;
}

/** Undefined where nothing of that name is in sight. */
export function resolveName(machine: Machine, name: Name): Operand | undefined {
  const { id, qualifiers } = name;
  const { scope, self, context } = machine.frame;
  if (qualifiers.length === 0) {
    if (id === 'this' && self) return addressOf(self);
    const bound = context.bindings.get(id);
    const local =
      findLocal(scope, id) ??
      machine.launch?.builtIns.get(id) ??
      (typeof bound === 'number' ? numberOf(bound) : undefined);
    if (local) return local;
    if (bound) return machine.remember(`parameter ${id}`, () => machine.hiddenConstant(id, intType));
  }
  const constant = constants.get(id);
  if (constant !== undefined) return numberOf(constant);
  const trait = typeTrait(machine, name);
  if (trait !== undefined) return numberOf(Number(trait), boolType);
  const qualifier = qualifyingType(machine, name, context);
  const owner = qualifier ?? (qualifiers.length === 0 ? context.record : undefined);
  if (owner?.kind === 'record') {
    if (self && !qualifier && fieldsOfType(machine, owner).has(id))
      return fieldPlace(machine, { ...self, type: owner }, id);
    const [member] = findMembers(machine, owner, id);
    if (member?.declaration.kind === 'function') {
      const callee = memberCallee(machine, owner, id, templateArgumentsOf(machine, name));
      return { kind: 'function', type: unknownType, callee: { ...callee, name, isVirtual: !qualifier } };
    }
    if (member) return declaredValue(machine, member.declaration, id, contextIn(machine, member.owner));
  }
  const scoped = qualifier === intType ? qualifiers.at(-1) : undefined;
  const declarations = scoped ? enumerationsNamed(machine, name) : findVisible(machine, name, context);
  const functions = declarations.filter((declaration) => declaration.kind === 'function');
  if (functions.length > 0) {
    const candidates = functions.map((declaration) => ({ declaration }));
    return {
      kind: 'function',
      type: unknownType,
      callee: { id, candidates, name, given: templateArgumentsOf(machine, name) },
    };
  }
  if (name.templateArguments) return templateVariable(machine, declarations, name);
  const [first] = declarations
    .filter(({ kind }) => kind === 'variable' || kind === 'enum')
    .sort((a, b) => Number(a.specifiers.has('extern')) - Number(b.specifiers.has('extern')));
  return first && declaredValue(machine, first, id, contextOf(machine, first));
}

function templateVariable(machine: Machine, declarations: readonly Declaration[], name: Name): Value | undefined {
  const variables = declarations.filter((each) => each.kind === 'variable');
  const home = variables[0] && contextOf(machine, variables[0]);
  const chosen = home && specialise(machine, variables, templateArgumentsOf(machine, name), home);
  if (!chosen || !isConstant(chosen.declaration, intType)) return undefined;
  const { declaration, bindings } = chosen;
  return inContext(machine, { ...home, bindings }, () =>
    variableValue(machine, declaration, resolveType(machine, declaration.type), true),
  );
}

function enumerationsNamed(machine: Machine, { id, qualifiers }: Name): readonly Declaration[] {
  const { context } = machine.frame;
  const last = qualifiers.at(-1)!;
  const enumeration = { ...last, qualifiers: qualifiers.slice(0, -1) };
  const owner = qualifyingType(machine, enumeration, context) ?? context.record;
  const members =
    owner?.kind === 'record' ? findMembers(machine, owner, last.id).map(({ declaration }) => declaration) : [];
  return [...members, ...machine.lookups.visible(context.unit, id)].filter(
    (each) => each.kind === 'enum' && each.name.id === last.id,
  );
}

function declaredValue(machine: Machine, declaration: Declaration, id: string, context: Context): Operand | undefined {
  if (declaration.kind === 'variable') return globalPlace(machine, declaration, context);
  const value = declaration.kind === 'enum' ? enumeratorValue(machine, declaration, id, context) : undefined;
  return value === undefined ? undefined : numberOf(value);
}

/** Counts on from the nearest enumerator that has a value of its own. */
export function enumeratorValue(
  machine: Machine,
  { enumerators }: Enumeration,
  id: string,
  context: Context,
): number | undefined {
  const index = enumerators.findIndex((enumerator) => enumerator.id === id);
  const start = enumerators.findLastIndex(({ value }, at) => value && at <= index);
  const expression = enumerators[start]?.value;
  if (!expression) return index < 0 ? undefined : index;
  const known = cached(machine.enumerators, expression, () => new Map<Bindings, number | undefined>());
  if (!known.has(context.bindings)) {
    // One that refers to itself finds this entry, and ends there.
    known.set(context.bindings, undefined);
    known.set(context.bindings, constantOf(inContext(machine, context, () => evaluate(machine, expression))));
  }
  const first = known.get(context.bindings);
  return first === undefined ? undefined : first + index - start;
}

const isConstant = ({ specifiers }: Variable, type: ResolvedType): boolean =>
  specifiers.has('constexpr') || (specifiers.has('const') && type.kind !== 'pointer');

const isOnDevice = ({ specifiers }: Variable): boolean =>
  specifiers.has('__device__') || specifiers.has('__constant__') || specifiers.has('__managed__');

/** A global, a static member or a static local. */
function globalPlace(machine: Machine, variable: Variable, context: Context): Place {
  const { name, specifiers, parent, file } = variable;
  // Only a variable with external linkage is one and the same in all the files that declare it.
  const isPrivate =
    (specifiers.has('static') && !parent) || specifiers.has('const') || variable.namespaces.includes('');
  const scope = context.record
    ? [
        context.record.name,
        ...context.record.templateArguments.map((each) => (typeof each === 'number' ? each : each.name)),
      ]
    : variable.namespaces;
  const key = `${isPrivate ? file : ''} ${scope.join()} ${machine.frame.function && context === machine.frame.context ? machine.frame.function.name.id : ''} ${name.id}`;
  let place = machine.globals.get(key);
  if (!place) {
    const type = resolveType(machine, variable.type, context);
    const slot: Slot = { key, name: name.id, file };
    const space = specifiers.has('__managed__') ? 'unknown' : isOnDevice(variable) ? 'device' : 'host';
    place = {
      ...machine.newPlace(machine.unknown(name.id, type, slot), type, {
        born: always,
        space,
        name: name.id,
        isGlobal: true,
        isConstant: isConstant(variable, type),
      }),
      slot,
    };
    machine.globals.set(key, place);
    const { path, launch } = machine;
    [machine.path, machine.launch] = [always, undefined];
    const first = machine.within(newFrame(context, { caller: machine.frame }), () =>
      firstValue(machine, variable, type, slot),
    );
    [machine.path, machine.launch] = [path, launch];
    if (first) place.cell.value = first;
    if (first && type.kind === 'unknown') machine.globals.set(key, (place = { ...place, type: first.type }));
  }
  if (isOnDevice(variable) || isReference(place.type))
    machine.launch?.globalsRead.set([...variable.namespaces.filter(Boolean), name.id].join('::'), {
      value: place.cell.value,
      type: place.type,
    });
  return place;
}

/** Undefined where the variable may have changed by the time that this run reads it. */
function firstValue(machine: Machine, variable: Variable, type: ResolvedType, slot: Slot): Value | undefined {
  const { specifiers, value, constructorArguments } = variable;
  if (isReference(type)) {
    const reference = construct(machine, type, argumentsOf(machine, constructorArguments?.values ?? []));
    return reference.kind === 'fields' ? { ...reference, base: machine.opaque(slot.name, type, slot) } : reference;
  }
  if (specifiers.has('extern') && !value) return undefined;
  if (isConstant(variable, type))
    return value || constructorArguments ? variableValue(machine, variable, type, true) : undefined;
  if (!machine.isWholeProgram || isOnDevice(variable)) return undefined;
  if (isCudaRecord(type) || (type.kind === 'array' && type.container))
    return variableValue(machine, variable, type, true);
  // Zero mostly means "set later", perhaps by code that this run does not read.
  const first =
    (value || constructorArguments) && !concernsTextures(type)
      ? variableValue(machine, variable, type, true)
      : undefined;
  return first && constantOf(first) !== 0 ? first : machine.unknown(slot.name, type, slot, true);
}

function variableValue(machine: Machine, variable: Variable, type: ResolvedType, isZeroed: boolean): Value {
  const { value, constructorArguments, declarator, name } = variable;
  if (constructorArguments) return construct(machine, type, argumentsOf(machine, constructorArguments.values));
  const [argument] = argumentsOf(machine, value ? [value] : []);
  if (!argument) return defaultValue(machine, type, isZeroed, name.id);
  const initial = initialValue(machine, argument, type, declarator);
  const isHidden = variable.specifiers.has('constexpr') && type.kind === 'scalar' && constantOf(initial) === undefined;
  if (isHidden && (initial.kind !== 'number' || initial.amount.symbol)) return machine.hiddenConstant(name.id, type);
  const isUnknownClass = type.kind === 'unknown' && type.name !== 'auto' && initial.kind === 'number';
  // A number put into a type that analysis does not know may have lost its fraction there.
  return isUnknownClass && !initial.amount.isWhole ? machine.unknown(name.id, type) : initial;
}

export function declareLocal(machine: Machine, variable: Variable): void {
  const { name, specifiers, value, declarator } = variable;
  const { context } = machine.frame;
  const type = resolveType(machine, variable.type);
  let place: Place;
  if (variable.type.kind === 'referenceType' && value) {
    const [argument] = argumentsOf(machine, [value]);
    const { operand } = argument!;
    const isBoundDirectly = operand.kind === 'place' && (type.kind === 'unknown' || operand.type.kind === type.kind);
    place = isBoundDirectly
      ? { ...operand, isExpiring: false }
      : localPlace(machine, initialValue(machine, argument!, type), type, variable);
  } else if (specifiers.has('static') && !specifiers.has('const') && !specifiers.has('constexpr')) {
    place = globalPlace(machine, variable, context);
  } else if (specifiers.has('__shared__') || specifiers.has('extern')) {
    place = machine.newPlace(machine.unknown(name.id, type), type, { declarator, space: 'unknown' });
  } else {
    place = localPlace(machine, variableValue(machine, variable, type, specifiers.has('static')), type, variable);
  }
  nameLocal(machine, variable, place);
}

/** Gives a place its name, or with a structured binding the names of its parts. */
export function nameLocal(machine: Machine, { name, parts }: Variable, place: Place): void {
  const { variables } = machine.frame.scope;
  const ids = parts ? [...fieldsOfType(machine, place.type).keys()] : [];
  variables.set(name.id, place);
  parts?.forEach((part, index) => variables.set(part, memberPlace(machine, place, ids[index] ?? `${index}`)));
}

export function localPlace(
  machine: Machine,
  value: Value,
  declared: ResolvedType,
  { declarator, specifiers, name }: Variable,
): Place {
  const takesValueType =
    declared.kind === 'unknown' ||
    (declared.kind === 'array' && value.kind === 'fields') ||
    (declared.name === 'auto*' && value.type.kind === 'pointer');
  const place = machine.newPlace(value, takesValueType ? value.type : declared, {
    declarator,
    name: name.id,
    owner: machine.frame,
    scopeEnd: machine.frame.blockEnd,
    isConstant: specifiers.has('const'),
  });
  if (hasDestructor(machine, place.type) || isUniquePointer(place.type)) machine.locals.push(place);
  return place;
}

export function objectOf(machine: Machine, object: Operand, isArrow: boolean): Place {
  if (!isArrow) return materialize(machine, object);
  return dereference(machine, object.kind === 'place' ? read(machine, object) : object);
}
