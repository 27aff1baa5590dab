// Giving a value the type of what it initializes or is cast to.
import { asNumber, mapOptions, truthOf, truthValue } from '../choices';
import { noticeTruncation } from '../cuda/fetch';
import { History, type Origin } from '../facts';
import type { Machine } from '../machine';
import { Polynomial } from '../polynomial';
import { load } from '../store';
import { type ResolvedType, type ScalarType, dim3Type } from '../types';
import { type Argument, type Definite, type NumberValue, type Value, constantOf, zero } from '../values';
import { floatHistory, operate } from './arithmetic';
import { callMethod } from './calls';
import { construct, copyOrMove, fromList } from './objects';
import { derivesFrom, findMembers } from './scopes';
import { isSpan } from './spans';

export function convert(machine: Machine, argument: Argument, type: ResolvedType, isExplicit = false): Value {
  const { operand } = argument;
  const from = operand.type;
  if (operand.kind === 'list') return fromList(machine, type, operand.items);
  if (from.kind === 'record' && from.declaration) {
    const keepsType = type.kind === 'unknown' || (type.kind === 'record' && derivesFrom(machine, from, type));
    if (keepsType) return copyOrMove(machine, argument, from);
    if (findMembers(machine, from, 'operator cast').length > 0) {
      const converted = callMethod(machine, operand, 'operator cast', [], { wanted: type });
      if (converted) return load(machine, converted);
    }
  }
  if (isSpan(type)) return construct(machine, type, [argument]);
  if (from.kind === 'array' && from.container) {
    const to = type.kind === 'array' && type.container ? type : from;
    if (from.container === 'device_vector' || to.container === 'device_vector')
      return construct(machine, to, [argument]);
  }
  const isConstructed =
    type === dim3Type
      ? from.kind !== 'vector'
      : type.kind === 'record' && !!type.declaration && from.kind !== 'unknown';
  if (isConstructed) return construct(machine, type, [argument]);
  const value = load(machine, operand);
  if (type.kind === 'scalar' && type.numeric === 'bool') {
    const constant = constantOf(value);
    return constant === 0 || constant === 1
      ? { ...asNumber(machine, value as Definite), type }
      : truthValue(machine, truthOf(machine, value));
  }
  return mapOptions(machine, value, (option) => convertOne(machine, option, type, argument, isExplicit));
}

function convertOne(
  machine: Machine,
  value: Definite,
  type: ResolvedType,
  { expression }: Argument,
  isExplicit: boolean,
): Value {
  if (type.kind === 'unknown' || value.type === type || type.name === 'auto*') return value;
  if (type.kind === 'scalar') {
    if (value.kind === 'unknown' && value.type.kind === 'unknown') {
      return machine.remember(`${value.id}#${type.numeric === 'float' ? '' : 'integer'}`, () =>
        machine.unknown(value.name, type, undefined, value.isLost),
      );
    }
    if (value.kind !== 'number') return value;
    if (machine.launch && type.numeric !== 'float' && expression)
      noticeTruncation(machine, value, type, expression, isExplicit);
    return toScalar(machine, value, type);
  }
  if (value.kind === 'number' && type.kind !== 'vector')
    return constantOf(value) === 0 ? zero(type) : machine.unknown('value', type);
  if (value.kind === 'pointer' && type.kind === 'pointer') {
    const keepsElement = type.to.kind === 'unknown' && type.to.name === 'void';
    return { ...value, type, element: keepsElement ? value.element : type.to };
  }
  if (value.kind === 'unknown' && value.type.kind === 'pointer' && type.kind === 'pointer' && type.to.name === 'void')
    return value;
  return value.kind === 'unknown' || value.kind === 'blank' ? { ...value, type } : value;
}

export function toScalar(machine: Machine, value: NumberValue, type: ScalarType): NumberValue {
  if (type.numeric === 'float') return { ...value, type, history: floatHistory(value) };
  if (!value.amount.isWhole) {
    return {
      kind: 'number',
      type,
      amount: operate(machine, 'trunc', [value.amount], true),
      history: History.truncated,
    };
  }
  const constant = value.amount.value;
  const range = 2 ** (8 * type.bytes);
  const wraps =
    constant !== undefined && type.numeric === 'unsigned' && type.bytes < 8 && (constant < 0 || constant >= range);
  return { ...value, type, amount: wraps ? Polynomial.of(((constant % range) + range) % range) : value.amount };
}

/** Notes on a value where it was stored. */
export function stamped(value: Value, origin: Origin): Value {
  if (value.kind === 'choice') {
    return {
      ...value,
      options: value.options.map((option) => ({ ...option, value: stamped(option.value, origin) as Definite })),
    };
  }
  const takesOrigin =
    value.kind === 'number' || value.kind === 'unknown' || value.kind === 'pointer' || value.kind === 'array';
  return takesOrigin || (value.kind === 'fields' && value.madeBy) ? { ...value, origin } : value;
}

/** `argument` as a value of `type` that remembers the expression that it came from. */
export function initialValue(
  machine: Machine,
  argument: Argument,
  type: ResolvedType,
  setAt = argument.expression?.span,
): Value {
  const value = convert(machine, argument, type);
  const { expression } = argument;
  return expression && setAt ? stamped(value, { setAt, expression }) : value;
}
