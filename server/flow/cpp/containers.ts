// `std::vector`, `std::array`, Thrust's vectors and smart pointers, as far as handles and sizes travel in them.
import type { Call } from '../../syntax/ir';
import { asNumber, variantsOf, mapOptions } from '../choices';
import { allocate } from '../cuda/memory';
import type { Machine } from '../machine';
import { Polynomial } from '../polynomial';
import { loseTrack } from '../reach';
import { child, dereference, firstElement, load, read, write, elementKey } from '../store';
import { type RecordType, type ResolvedType, noBindings, pointerTo, sizeType, unknownType } from '../types';
import { type Argument, type Operand, type Place, type Value, constantOf, fieldsOf, numberOf, zero } from '../values';
import { binary, sizeValue } from './arithmetic';
import { convert } from './conversion';
import { construct, defaultValue, destroy, materialize, maxElements } from './objects';

type ArrayType = ResolvedType & { kind: 'array' };

export function tupleOf(templateArguments: RecordType['templateArguments']): RecordType {
  return { kind: 'record', name: 'tuple', bindings: noBindings, templateArguments };
}

export function isTuple(type: ResolvedType): boolean {
  return type.kind === 'record' && !type.declaration && type.name === 'tuple';
}

/** A pair's names serve for a tuple too. */
export const tupleField = (index: number): string => ['first', 'second'][index] ?? `part${index}`;

export function newContainer(machine: Machine, type: ArrayType, [first]: readonly Argument[]): Value {
  if (first?.operand.type.kind === 'array' && first.operand.type.container) {
    const source = load(machine, first.operand);
    if (source.kind !== 'fields') return machine.opaque(type.name, type);
    // A copy has memory of its own.
    const isCopy = first.operand.kind === 'place' && !first.operand.isExpiring;
    return { ...source, type, fields: new Map(source.fields.entries().filter(([key]) => !isCopy || key !== 'data')) };
  }
  const size = !first
    ? numberOf(0)
    : first.operand.type.kind === 'scalar'
      ? load(machine, first.operand)
      : machine.unknown('size', sizeType);
  const count = type.of.kind === 'record' ? (constantOf(size) ?? Infinity) : Infinity;
  const elements = Array.from(
    { length: count <= maxElements ? count : 0 },
    (_, index) => [`${index}`, defaultValue(machine, type.of, true)] as const,
  );
  return { ...fieldsOf(type, [...elements, ['size', size]]), base: machine.opaque(type.name, type) };
}

/** `{{key, value}, ...}`. */
export function newMap(machine: Machine, type: ArrayType, items: readonly Argument[]): Value {
  const entries = items.flatMap(({ operand }) => {
    const [key, value] = operand.kind === 'list' ? operand.items : [];
    if (!key || !value) return (loseTrack(load(machine, operand)), []);
    return [[elementKey(amountOf(machine, load(machine, key.operand))), convert(machine, value, type.of)] as const];
  });
  return { ...fieldsOf(type, entries), base: machine.opaque(type.name, type, undefined, true) };
}

/** The number of elements of an array or a container. */
export function lengthOf(machine: Machine, array: Place): Value {
  const length = array.type.kind === 'array' ? array.type.length : undefined;
  return length === undefined ? read(machine, child(array, 'size', sizeType)) : numberOf(length, sizeType);
}

/** One number for an index that may be one of several. */
export function amountOf(machine: Machine, value: Value): Polynomial {
  return value.kind === 'choice' ? machine.symbol({ name: 'index', isInteger: true }) : asNumber(machine, value).amount;
}

function deviceData(machine: Machine, vector: Place, type: ArrayType, call: Call): Value {
  const pointer = child(vector, 'data', pointerTo(type.of));
  if (read(machine, pointer).kind === 'unknown') {
    const bytes = binary(machine, '*', lengthOf(machine, vector), sizeValue(machine, type.of, sizeType));
    const [size] = variantsOf(machine, (pick) => asNumber(machine, pick.value(bytes)));
    write(machine, pointer, allocate(machine, { call, bytes: size?.value }, type.of, read(machine, vector)));
  }
  return read(machine, pointer);
}

export function containerMethod(
  machine: Machine,
  array: Place,
  id: string,
  given: readonly Argument[],
  call: Call,
): Operand | undefined {
  const { type } = array;
  if (type.kind !== 'array') return undefined;
  const [first] = given;
  const length = (): Value => lengthOf(machine, array);
  const at = (index: Value): Place => dereference(machine, firstElement(array), amountOf(machine, index));
  const resize = (size: Value): Value => (write(machine, child(array, 'size', sizeType), size), zero());
  switch (id) {
    case 'size':
      return length();
    case 'empty':
      return binary(machine, '==', length(), numberOf(0));
    case 'data':
    case 'begin':
      return type.container === 'device_vector' ? deviceData(machine, array, type, call) : firstElement(array);
    case 'at':
      return first && at(load(machine, first.operand));
    case 'front':
      return at(numberOf(0));
    case 'back':
      return at(binary(machine, '-', length(), numberOf(1)));
    case 'reserve':
      return zero();
    case 'resize':
    case 'assign':
      return resize(
        first?.operand.type.kind === 'scalar' ? load(machine, first.operand) : machine.unknown('size', sizeType),
      );
    case 'clear':
      destroy(machine, array);
      write(machine, array, newContainer(machine, type, []));
      return zero();
    case 'push_back':
    case 'emplace_back': {
      const isElement = first && given.length === 1 && (id === 'push_back' || first.operand.type === type.of);
      const source =
        isElement && first.operand.type === type.of
          ? { ...first, operand: materialize(machine, first.operand) }
          : first;
      const element = at(machine.uncountedTurn ? machine.unknown('index', sizeType) : length());
      write(
        machine,
        element,
        isElement && source ? convert(machine, source, type.of) : construct(machine, type.of, given),
      );
      resize(machine.uncountedTurn ? machine.unknown('size', sizeType) : binary(machine, '+', length(), numberOf(1)));
      return element;
    }
    default:
      loseTrack(read(machine, array));
      for (const { operand } of given) loseTrack(load(machine, operand));
      if (id !== 'end') write(machine, array, machine.lost(type.name, type));
      return machine.lost(id, unknownType);
  }
}

export function smartPointerMethod(
  machine: Machine,
  pointer: Operand,
  id: string,
  given: readonly Argument[],
): Operand | undefined {
  const held = load(machine, pointer);
  if (id !== 'get' && pointer.kind === 'place') pointer.cell.isMovedFrom = true;
  if (id === 'get' || id === 'release')
    return mapOptions(machine, held, (value) =>
      value.type.kind === 'pointer' ? { ...value, type: pointerTo(value.type.to) } : value,
    );
  if (id !== 'reset' || pointer.kind !== 'place') return undefined;
  loseTrack(held);
  write(machine, pointer, given.length > 0 ? construct(machine, pointer.type, given) : zero(pointer.type));
  return zero();
}
