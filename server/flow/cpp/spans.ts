// `std::span`: a pointer and a count.
import type { Machine } from '../machine';
import { dereference, fieldOf, firstElement, load } from '../store';
import { type RecordType, type ResolvedType, noBindings, pointerTo, sizeType, unknownType } from '../types';
import { type Argument, type Operand, type Value, fieldsOf } from '../values';
import { binary, sizeValue } from './arithmetic';
import { amountOf, lengthOf } from './containers';
import { materialize } from './objects';

export function spanOf(element: ResolvedType): RecordType {
  return { kind: 'record', name: 'span', bindings: noBindings, templateArguments: [element] };
}

export const isSpan = (type: ResolvedType): boolean =>
  type.kind === 'record' && !type.declaration && type.name === 'span';

export function elementOf(span: ResolvedType): ResolvedType {
  const [element] = span.kind === 'record' ? span.templateArguments : [];
  return typeof element === 'object' ? element : unknownType;
}

export function newSpan(machine: Machine, type: ResolvedType, [first, count]: readonly Argument[]): Value {
  if (!first) return machine.lost('span', type);
  const { operand } = first;
  if (isSpan(operand.type)) return load(machine, operand);
  const array = operand.type.kind === 'array' ? materialize(machine, operand) : undefined;
  const data = array ? firstElement(array) : load(machine, operand);
  const size =
    count?.operand.type.kind === 'scalar'
      ? load(machine, count.operand)
      : array && !count
        ? lengthOf(machine, array)
        : machine.unknown('size', sizeType);
  return fieldsOf(data.type.kind === 'pointer' ? spanOf(data.type.to) : type, Object.entries({ data, size }));
}

export function spanMethod(
  machine: Machine,
  span: Operand,
  id: string,
  [index]: readonly Argument[],
): Operand | undefined {
  if (!isSpan(span.type)) return undefined;
  const of = elementOf(span.type);
  const part = (key: string, type: ResolvedType): Value => fieldOf(machine, load(machine, span), key, type);
  if (id === 'size') return part('size', sizeType);
  if (id === 'size_bytes') return binary(machine, '*', part('size', sizeType), sizeValue(machine, of, sizeType));
  if (id === 'data' || id === 'begin') return part('data', pointerTo(of));
  return id === 'operator[]' && index
    ? dereference(machine, part('data', pointerTo(of)), amountOf(machine, load(machine, index.operand)))
    : undefined;
}
