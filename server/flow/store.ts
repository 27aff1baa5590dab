// Reading and writing places, and following pointers.
import type { Span } from '../syntax/ir';
import { choose, mapOptions, narrow, optionsOf, under } from './choices';
import { noticeRead, noticeWrite } from './cuda/descriptor-watch';
import type { PointerFact } from './facts';
import { type Guard, always } from './logic';
import type { Machine } from './machine';
import { Polynomial } from './polynomial';
import { loseTrack, texturesIn, doubt } from './reach';
import { type ResolvedType, pointerTo, sizeOf, unknownType } from './types';
import {
  type Cell,
  type Definite,
  type FieldsValue,
  type Operand,
  type Option,
  type Place,
  type PointerValue,
  type Slot,
  type UnknownValue,
  type Value,
  numberOf,
} from './values';

const nothing = Polynomial.of(0);

/** The key of an array's element. One that starts with `?` stands for an index that is not known. */
export function elementKey(index: Polynomial): string {
  return index.value === undefined ? `?${index.key}` : String(index.value);
}

const isElementKey = (key: string): boolean => /^[?\d]/.test(key);

export function child(place: Place, key: string, type: ResolvedType, slot = place.slot): Place {
  return { kind: 'place', cell: place.cell, path: [...place.path, key], type, slot, within: place.within };
}

export function fieldOf(machine: Machine, value: Value, key: string, type = unknownType, slot?: Slot): Value {
  switch (value.kind) {
    case 'choice':
      return mapOptions(machine, value, (option) => fieldOf(machine, option, key, type, slot));
    case 'fields':
      return (
        value.fields.get(key) ??
        (isElementKey(key) ? anyElement(machine, value, key, type) : undefined) ??
        fieldOf(machine, value.base, key, type, slot)
      );
    case 'blank':
      return value.isZero && type.kind === 'scalar' ? numberOf(0, type) : { ...value, type };
    case 'unknown': {
      const name = isElementKey(key) ? value.name : key;
      const part = machine.remember(`${value.id}.${key}`, () =>
        machine.opaque(name, type, slot ?? value.slot, value.isLost),
      );
      return typed(machine, part, type, slot);
    }
    default:
      return machine.unknown(key, type, slot);
  }
}

/** An unknown is first met on the way to one of its parts, before its own type is at hand. */
function typed(machine: Machine, value: UnknownValue, type: ResolvedType, slot: Slot | undefined): Value {
  if (type.kind === 'scalar')
    return machine.remember(`${value.id}#`, () => machine.unknown(value.name, type, undefined, value.isLost));
  const isAsKnown = (type.kind === 'unknown' || value.type === type) && (!slot || value.slot === slot);
  return isAsKnown ? value : { ...value, type, slot: slot ?? value.slot };
}

/** Where one of two indexes is unknown, the element may be any of those that were written. */
function anyElement(machine: Machine, array: FieldsValue, key: string, type: ResolvedType): Value | undefined {
  const candidates = [...array.fields].filter(
    ([other]) => isElementKey(other) && (key.startsWith('?') || other.startsWith('?')),
  );
  if (candidates.length === 0) return undefined;
  if (type.kind === 'scalar' || type.kind === 'vector') return machine.lost('element', type);
  let remaining = always;
  const options = candidates.map(([, value]): Option<Value> => {
    const guard = machine.logic.and(remaining, machine.logic.fresh('guess'));
    remaining = machine.logic.without(remaining, guard);
    return { guard, value };
  });
  return choose(machine, options);
}

function forwarded(place: Place, target: Place): Place {
  return { ...place, cell: target.cell, path: [...target.path, ...place.path], within: target.within };
}

export function read(machine: Machine, place: Place): Value {
  const { cell, path, type, slot } = place;
  if (cell.forwards) {
    const values = cell.forwards.map(({ guard, value }) => ({ guard, value: read(machine, forwarded(place, value)) }));
    return narrow(machine, choose(machine, values));
  }
  if (machine.watches.size > 0) noticeRead(machine, place);
  let value = cell.value;
  for (let depth = 0; depth < path.length; depth++) {
    const isLast = depth === path.length - 1;
    value = fieldOf(machine, value, path[depth]!, isLast ? type : unknownType, isLast ? slot : undefined);
  }
  return narrow(machine, value);
}

/** The value of an operand; a C array decays to a pointer. */
export function load(machine: Machine, operand: Operand): Value {
  if (operand.kind !== 'place') return operand;
  return operand.type.kind === 'array' && !operand.type.container ? firstElement(operand) : read(machine, operand);
}

export function firstElement(array: Place): PointerValue {
  const element = array.type.kind === 'array' ? array.type.of : unknownType;
  return { kind: 'pointer', type: pointerTo(element), target: array, index: nothing, offset: nothing, element };
}

function replaced(machine: Machine, old: Value, place: Place, depth: number, value: Value, guard: Guard): Value {
  const key = place.path[depth];
  if (key === undefined) {
    if (guard === always) return value;
    return choose(machine, [
      { guard, value },
      { guard: machine.logic.not(guard), value: old },
    ]);
  }
  const withField = (whole: Definite): Definite => {
    const base = whole.kind === 'blank' || whole.kind === 'unknown' ? whole : machine.opaque('value', whole.type);
    const struct: FieldsValue =
      whole.kind === 'fields' ? whole : { kind: 'fields', type: whole.type, fields: new Map(), base };
    const isLast = depth === place.path.length - 1;
    const part = fieldOf(machine, struct, key, isLast ? place.type : unknownType);
    // The field that was written last stands last, which tells the live member of a union.
    const fields = new Map(struct.fields);
    if (!isElementKey(key)) fields.delete(key);
    // A number that goes to an unknown index may replace any other.
    if (key.startsWith('?') && isLast && value.type.kind === 'scalar')
      for (const other of fields.keys()) if (isElementKey(other)) fields.delete(other);
    return { ...struct, fields: fields.set(key, replaced(machine, part, place, depth + 1, value, guard)) };
  };
  if (old.kind !== 'choice') return withField(old);
  return { ...old, options: old.options.map((option) => ({ guard: option.guard, value: withField(option.value) })) };
}

export function write(machine: Machine, place: Place, value: Value, at?: Span): void {
  const { cell, slot, within } = place;
  const { logic, launch } = machine;
  if (cell.forwards) {
    for (const { guard, value: target } of cell.forwards) {
      under(machine, guard, () => write(machine, forwarded(place, target), value));
    }
    return;
  }
  if (launch && within && (cell.memory || cell.space === 'unknown')) {
    // What a kernel leaves in memory is not followed, only where it writes.
    if (at) launch.stores.push({ at, target: pointerFact(within), fetchesBefore: launch.fetches.length });
    return;
  }
  if (slot) recordStored(machine, slot, value);
  if (cell.space === 'unknown' || cell.hasEscaped) {
    loseTrack(value);
    if (value.kind === 'pointer') value.target.cell.hasEscaped = true;
  } else if (slot?.isOwner) for (const object of texturesIn(value)) object.isOwned = true;
  if (at && machine.watches.size > 0) noticeWrite(machine, place, value, at);
  const isTotal = machine.path === cell.born || logic.implies(logic.and(cell.born, machine.alive), machine.path);
  cell.value = replaced(machine, cell.value, place, 0, value, isTotal ? always : machine.path);
}

export function recordStored(machine: Machine, slot: Slot, stored: Value): void {
  for (const { value } of optionsOf(machine, stored)) {
    if (value.kind === 'array') machine.stored.push([slot, { array: value.array }]);
    if (value.kind === 'texture') {
      for (const variant of value.object.variants) machine.stored.push([slot, { texture: variant.value }]);
    }
    if (value.kind === 'fields' && value.type.kind === 'array') {
      for (const element of value.fields.values()) recordStored(machine, slot, element);
    }
    if (value.kind === 'pointer' && value.element.kind === 'handle') {
      recordStored(machine, slot, read(machine, value.target));
    }
  }
}

export function addressOf(place: Place): PointerValue {
  return place.address ?? { kind: 'pointer', type: pointerTo(place.type), target: place, element: place.type };
}

/** An unknown pointer, as a pointer into an array of unknown content. */
export function asPointer(machine: Machine, value: Definite): PointerValue | undefined {
  if (value.kind !== 'unknown') return value.kind === 'pointer' ? value : undefined;
  const element = value.type.kind === 'pointer' ? value.type.to : unknownType;
  let cell = machine.pointees.get(value.id);
  if (!cell) {
    cell = { value: machine.opaque(value.name, unknownType, value.slot, value.isLost), born: always, space: 'unknown' };
    machine.pointees.set(value.id, cell);
  }
  const target: Place = { kind: 'place', cell, path: [], type: unknownType, slot: value.slot };
  return { kind: 'pointer', type: value.type, target, index: nothing, offset: nothing, element, origin: value.origin };
}

export function advance(machine: Machine, pointer: PointerValue, count: Polynomial): PointerValue {
  if (count.value === 0) return pointer;
  const to = pointer.type.kind === 'pointer' ? pointer.type.to : unknownType;
  const size = to.name === 'void' ? 1 : sizeOf(to);
  const offset = size === undefined ? undefined : pointer.offset?.plus(count.times(size));
  if (pointer.index) return { ...pointer, index: pointer.index.plus(count), offset };
  // Walking through an object's bytes may change any of its fields.
  if (pointer.target.type.kind === 'record' && to !== pointer.target.type)
    doubt(machine, pointer.target, 'memory', true);
  return { ...pointer, target: machine.newPlace(machine.opaque('memory', unknownType), unknownType), index: count };
}

export function dereference(machine: Machine, value: Value, count: Polynomial = nothing): Place {
  const type = value.type.kind === 'pointer' ? value.type.to : unknownType;
  const targets = optionsOf(machine, value).flatMap(({ guard, value: option }): Option<Place>[] => {
    const start = asPointer(machine, option);
    if (!start) return [];
    const pointer = advance(machine, start, count);
    const { target, index } = pointer;
    if (!index) return [{ guard, value: target.type.kind === 'unknown' ? { ...target, type } : target }];
    return [{ guard, value: { ...child(target, elementKey(index), type), address: pointer, within: pointer } }];
  });
  const [first] = targets;
  if (targets.length === 1 && first && !machine.logic.isGuess(first.guard)) return first.value;
  const standIn: Partial<Cell> = first ? { forwards: targets } : { space: 'unknown' };
  return { ...machine.newPlace(machine.unknown('memory', type), type, standIn), slot: first?.value.slot };
}

export function pointerFact({ target: { cell, type }, offset, element, origin }: PointerValue): PointerFact {
  const isOnDevice = type.kind === 'array' && type.container === 'device_vector';
  return { memory: cell.memory, offset, element, origin, isHost: cell.space === 'host' && !isOnDevice };
}
