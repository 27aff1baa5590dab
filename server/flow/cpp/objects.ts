// How objects begin and end: initializer lists, constructors, copies and destructors.
import type { FunctionDeclaration, RecordDeclaration } from '../../syntax/ir';
import { optionsOf } from '../choices';
import { isReference } from '../cuda/declarations';
import { freeResource } from '../cuda/lifetime';
import { newReference } from '../cuda/references';
import { loseTrack, texturesIn } from '../reach';
import type { Machine } from '../machine';
import { addressOf, child, load, read, write, fieldOf } from '../store';
import { type RecordType, type ResolvedType, components, dim3Type, pointerTo } from '../types';
import {
  type Argument,
  type Operand,
  type Place,
  type Value,
  constantOf,
  fieldsOf,
  numberOf,
  uninitialized,
  zero,
} from '../values';
import { callResolved } from './calls';
import { isTuple, newContainer, newMap } from './containers';
import { convert, initialValue } from './conversion';
import { argumentsOf } from './expressions';
import { memberCallee } from './overloads';
import { type Field, basesOf, contextIn, derivesFrom, fieldsOfType, findMembers } from './scopes';
import { isSpan, newSpan } from './spans';
import { inContext, namedType } from './type-resolution';

/** Elements of an array that are followed one by one. */
export const maxElements = 32;

function ownFunctions(machine: Machine, type: RecordType, id: string): FunctionDeclaration[] {
  return findMembers(machine, type, id).flatMap(({ declaration, owner }) =>
    owner === type && declaration.kind === 'function' && !declaration.specifiers.has('defaulted') ? [declaration] : [],
  );
}

const isClass = (type: ResolvedType): type is RecordType & { declaration: RecordDeclaration } =>
  type.kind === 'record' && !!type.declaration;

/** A temporary or a value as a place, so that it can be bound to a reference or have a method called on it. */
export function materialize(machine: Machine, operand: Operand): Place {
  if (operand.kind === 'place') return operand;
  const place = { ...machine.newPlace(operand, operand.type), isExpiring: true };
  if (isClass(operand.type)) machine.temporaries.push(place);
  return place;
}

/** What `T x;` or, with `isZeroed`, `T x{}` holds. */
export function defaultValue(machine: Machine, type: ResolvedType, isZeroed: boolean, name = type.name): Value {
  if (isClass(type)) return construct(machine, type, [], isZeroed);
  if (type === dim3Type || (type.kind === 'array' && type.container && type.container !== 'array'))
    return construct(machine, type, []);
  if (type.kind === 'array' && isClass(type.of)) {
    const count = type.length !== undefined && type.length <= maxElements ? type.length : 0;
    const elements = Array.from(
      { length: count },
      (_, index) => [`${index}`, defaultValue(machine, type.of, isZeroed)] as const,
    );
    return { ...fieldsOf(type, elements), base: machine.opaque(name, type) };
  }
  if (type.kind === 'scalar') return isZeroed ? numberOf(0, type) : machine.unknown(name, type);
  if (type.kind === 'unknown') return machine.unknown(name, type);
  return isZeroed || (type.kind === 'pointer' && type.name.endsWith('_ptr')) ? zero(type) : uninitialized(type);
}

/** `T(arguments)`. */
export function construct(machine: Machine, type: ResolvedType, given: readonly Argument[], isZeroed = true): Value {
  const [first] = given;
  if (isSpan(type)) return newSpan(machine, type, given);
  if (isReference(type)) return newReference(machine, type, given);
  if (type.kind === 'array' && type.container) return newContainer(machine, type, given);
  if (type === dim3Type && first?.operand.type.kind !== 'vector') {
    const sizes = components.slice(0, 3).map((id, axis) => {
      const size = given[axis];
      return [id, size ? convert(machine, size, dim3Type.element) : numberOf(1, dim3Type.element)] as const;
    });
    return fieldsOf(type, sizes);
  }
  if (isTuple(type) && first?.operand.type.name !== type.name)
    return first ? fillAggregate(machine, type, [...given], given.length) : zero(type);
  if (!isClass(type)) return first ? convertFirst(machine, type, given) : defaultValue(machine, type, true);
  const from = first?.operand.type;
  if (first && given.length === 1 && from?.kind === 'record' && derivesFrom(machine, from, type))
    return copyOrMove(machine, first, type);
  const hasConstructor = ownFunctions(machine, type, type.name).length > 0;
  const place = machine.newPlace(isZeroed && !hasConstructor ? zero(type) : uninitialized(type), type);
  constructInto(machine, place, type, given);
  const built = read(machine, place);
  machine.unplaced.set(built, place.cell);
  return built;
}

function convertFirst(machine: Machine, type: ResolvedType, given: readonly Argument[]): Value {
  const value = convert(machine, given[0]!, type, true);
  if (value.kind === 'pointer' && type.name.endsWith('_ptr') && (given.length > 1 || !isClass(value.element)))
    value.target.cell.hasEscaped = true;
  // A second argument is a smart pointer's deleter, or belongs to a class that analysis does not know.
  if (given.length === 1 && type.kind !== 'unknown') return value;
  for (const { operand } of given) loseTrack(load(machine, operand));
  return type.kind === 'unknown' && value.kind !== 'number' ? machine.unknown(type.name, type) : value;
}

function constructInto(machine: Machine, place: Place, type: RecordType, given: readonly Argument[]): void {
  machine.step();
  const isImplicit =
    given.length === 0 &&
    ownFunctions(machine, type, type.name).every(({ parameters }) => parameters.some(({ value }) => !value));
  if (isImplicit) initializeMembers(machine, place, type, []);
  else if (!callResolved(machine, memberCallee(machine, type, type.name), given, { self: place })) {
    for (const { operand } of given) loseTrack(load(machine, operand));
    write(machine, place, machine.opaque(type.name, type));
  }
}

/** What a constructor does before its body, in the constructor's frame. */
export function initializeMembers(
  machine: Machine,
  self: Place,
  type: RecordType,
  initializers: FunctionDeclaration['memberInitializers'],
): void {
  const given = (id: string): Argument[] | undefined => {
    const initializer = initializers.find(({ name }) => name.id === id);
    return initializer && argumentsOf(machine, initializer.arguments.values);
  };
  const delegated = given(type.name);
  if (delegated) return constructInto(machine, self, type, delegated);
  for (const base of basesOf(machine, type)) {
    const spelling = initializers.find(
      ({ name }) => namedType(machine, name, machine.frame.context)?.name === base.name,
    );
    const values = spelling && argumentsOf(machine, spelling.arguments.values);
    if (base.declaration) constructInto(machine, self, base, values ?? []);
    else if (values) {
      const whole = fromList(machine, base, values);
      for (const [id, field] of fieldsOfType(machine, base))
        write(machine, memberPlace(machine, self, id), fieldOf(machine, whole, id, field.type));
    }
  }
  for (const [id, { type: fieldType, member }] of fieldsOfType(machine, type)) {
    if (member?.owner !== type) continue;
    const { value: fallback, type: written } = member.declaration;
    const values =
      given(id) ?? (fallback && inContext(machine, contextIn(machine, type), () => argumentsOf(machine, [fallback])));
    const [first] = values ?? [];
    const place = memberPlace(machine, self, id);
    if (first && written.kind === 'referenceType')
      write(machine, place, addressOf(materialize(machine, first.operand)));
    else if (first && values?.length === 1 && fieldType.kind !== 'array')
      write(machine, place, initialValue(machine, first, fieldType));
    else if (first?.operand.kind === 'list') write(machine, place, convert(machine, first, fieldType));
    else if (values)
      write(
        machine,
        place,
        fieldType.kind === 'array' && !fieldType.container
          ? fromList(machine, fieldType, values)
          : construct(machine, fieldType, values),
      );
    else if (
      fieldType.kind !== 'scalar' &&
      fieldType.kind !== 'handle' &&
      (fieldType.kind !== 'record' || isClass(fieldType))
    ) {
      const current = read(machine, place);
      write(machine, place, defaultValue(machine, fieldType, current.kind === 'blank' && current.isZero, id));
    }
  }
}

export function memberPlace(machine: Machine, object: Place, id: string): Place {
  const field = fieldsOfType(machine, object.type).get(id);
  const owner = field?.member?.owner.declaration;
  const slot = owner && {
    key: `${owner.file} ${owner.name.id}.${id}`,
    name: id,
    file: owner.file,
    isOwner: object.slot?.isOwner || hasDestructor(machine, object.type),
  };
  return child(object, id, field?.type ?? { kind: 'unknown', name: 'auto' }, slot ?? object.slot);
}

/** `T{items}`. */
export function fromList(machine: Machine, type: ResolvedType, items: readonly Argument[]): Value {
  const [first] = items;
  if (type.kind === 'unknown') return { kind: 'list', type, items };
  if (type.kind === 'array' && type.name.endsWith('map') && first) return newMap(machine, type, items);
  const isCopy = items.length === 1 && first?.operand.type.name === type.name && type.kind !== 'array';
  const hasConstructor =
    type === dim3Type || isSpan(type) || (isClass(type) && ownFunctions(machine, type, type.name).length > 0);
  const isAggregate = (type.kind === 'record' || type.kind === 'vector' || type.kind === 'array') && !hasConstructor;
  if (!isAggregate || isCopy) return construct(machine, type, items);
  const isAllZero = items.length === 1 && first?.expression?.kind === 'number' && first.expression.value === 0;
  if (!first || (isAllZero && type.kind === 'record')) return defaultValue(machine, type, true);
  if (type.kind === 'array' && type.container === 'array' && items.length === 1 && first.operand.kind === 'list') {
    return fromList(machine, type, first.operand.items);
  }
  return fillAggregate(machine, type, items.slice(0, 8 * maxElements), items.length);
}

/** Takes from `queue` as many items as the aggregate needs, since inner braces may be left out. */
function fillAggregate(machine: Machine, type: ResolvedType, queue: Argument[], total: number): Value {
  const take = (partType: ResolvedType): Value => {
    const from = queue[0]!.operand;
    const isAggregate =
      partType.kind === 'array'
        ? !partType.container
        : partType.kind === 'record' &&
          ownFunctions(machine, partType, partType.name).length === 0 &&
          fieldsOfType(machine, partType).size > 0;
    const isText =
      queue[0]!.expression?.kind === 'string' && partType.kind === 'array' && partType.of.kind === 'scalar';
    const isElided =
      isAggregate &&
      !isText &&
      (from.type.kind === 'scalar' ||
        from.type.kind === 'handle' ||
        from.type.kind === 'pointer' ||
        queue[0]!.expression?.kind === 'string');
    return isElided ? fillAggregate(machine, partType, queue, total) : initialValue(machine, queue.shift()!, partType);
  };
  if (type.kind === 'array') {
    const entries: [string, Value][] = [];
    while (queue.length > 0 && entries.length < (type.length ?? maxElements))
      entries.push([`${entries.length}`, take(type.of)]);
    const isWhole = total <= maxElements;
    const length = type.length ?? (isWhole ? entries.length : total);
    const sized = type.container ? type : { ...type, length };
    if (type.container) entries.push(['size', numberOf(length)]);
    return { ...fieldsOf(sized, entries), base: isWhole ? zero(sized) : machine.opaque(type.name, sized) };
  }
  const place = machine.newPlace(defaultValue(machine, type, true), type);
  const ids = [...fieldsOfType(machine, type).keys()];
  for (let index = 0; queue.length > 0; index++) {
    const { designator } = queue[0]!;
    if (designator) index = ids.indexOf(designator);
    const id = ids[index];
    if (id === undefined) break;
    if (designator) queue[0] = { ...queue[0]!, designator: undefined };
    const field = memberPlace(machine, place, id);
    write(machine, field, take(field.type));
  }
  return read(machine, place);
}

/** A new object from one of its own class. One that has no place yet is the new object. */
export function copyOrMove(machine: Machine, source: Argument, type: RecordType): Value {
  if (source.operand.kind !== 'place') return source.operand;
  const takesOwnClass = ({ parameters: [first] }: FunctionDeclaration): boolean =>
    first?.type.kind === 'referenceType' && first.type.to.kind === 'namedType' && first.type.to.name.id === type.name;
  if (!ownFunctions(machine, type, type.name).some(takesOwnClass)) return copyMembers(machine, source.operand, type);
  const place = machine.newPlace(uninitialized(type), type);
  constructInto(machine, place, type, [source]);
  return read(machine, place);
}

function copyMembers(machine: Machine, source: Place, type: RecordType): Value {
  const copy = machine.newPlace(read(machine, source), type);
  for (const [id, field] of fieldsOfType(machine, type)) {
    if (
      !isClass(field.type) ||
      field.member?.declaration.type.kind === 'referenceType' ||
      !hasDestructor(machine, field.type)
    )
      continue;
    const operand = { ...memberPlace(machine, source, id), isExpiring: source.isExpiring };
    write(machine, memberPlace(machine, copy, id), copyOrMove(machine, { operand }, field.type));
  }
  return read(machine, copy);
}

const destructible = new WeakMap<RecordType, boolean>();

export function hasDestructor(machine: Machine, type: ResolvedType): boolean {
  if (type.kind === 'array') return type.container === 'device_vector' || hasDestructor(machine, type.of);
  if (!isClass(type)) return false;
  if (!destructible.has(type)) {
    destructible.set(type, false);
    const isHeld = ({ member, type: held }: Field): boolean =>
      member?.declaration.type.kind !== 'referenceType' && hasDestructor(machine, held);
    const isOwn = ownFunctions(machine, type, `~${type.name}`).length > 0;
    destructible.set(
      type,
      isOwn ||
        basesOf(machine, type).some((base) => hasDestructor(machine, base)) ||
        [...fieldsOfType(machine, type).values()].some(isHeld),
    );
  }
  return destructible.get(type)!;
}

export function destroy(machine: Machine, place: Place, type = place.type): void {
  if (!hasDestructor(machine, type)) return;
  if (type.kind === 'array' && type.container === 'device_vector') {
    freeResource(machine, read(machine, child(place, 'data', pointerTo(type.of))), place.cell.declarator);
  } else if (type.kind === 'array') {
    const keys = optionsOf(machine, read(machine, place)).flatMap(({ value }) =>
      value.kind === 'fields' ? [...value.fields.keys()] : [],
    );
    const count =
      type.container === 'vector' ? constantOf(read(machine, child(place, 'size', numberOf(0).type))) : undefined;
    for (const key of new Set(keys))
      if (key !== 'size' && !(Number(key) >= (count ?? Infinity))) destroy(machine, child(place, key, type.of));
  } else if (isClass(type)) {
    // The destructor has its chance now, so what it leaves is a leak.
    for (const object of texturesIn(read(machine, place), false)) object.isOwned = false;
    callResolved(machine, memberCallee(machine, type, `~${type.name}`), [], { self: place });
    for (const [id, { member }] of fieldsOfType(machine, type)) {
      if (member?.owner === type && member.declaration.type.kind !== 'referenceType')
        destroy(machine, memberPlace(machine, place, id));
    }
    for (const base of basesOf(machine, type)) destroy(machine, place, base);
  }
}
