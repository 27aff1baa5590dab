// The functions of the C, C++ and CUDA math libraries that bear on coordinates, sizes and descriptors.
import type { Call, Name } from '../../syntax/ir';
import { asNumber, mapOptions } from '../choices';
import { History } from '../facts';
import type { Machine } from '../machine';
import { doubt } from '../reach';
import { addressOf, dereference, fieldOf, firstElement, load, read, write } from '../store';
import { type ResolvedType, builtInType, components, floatType, intType, unknownType } from '../types';
import {
  type Argument,
  type NumberValue,
  type Operand,
  type Value,
  constantOf,
  fieldsOf,
  numberOf,
  uninitialized,
  zero,
  expiring,
} from '../values';
import { binary, combineOptions, componentwise, extreme, operate } from './arithmetic';
import { convert } from './conversion';
import { isTuple, tupleField, tupleOf, lengthOf } from './containers';
import { construct, materialize, memberPlace } from './objects';
import { abandon } from './statements';
import { spell, templateArgumentsOf } from './type-resolution';

/** `std::is_same<A, B>::value` and its kin. */
export function typeTrait(machine: Machine, name: Name): boolean | undefined {
  const trait = name.id === 'value' ? name.qualifiers.at(-1) : name;
  if (!trait?.id.startsWith('is_') || !trait.templateArguments) return undefined;
  const [first, second] = templateArgumentsOf(machine, trait);
  if (typeof first !== 'object' || first.kind === 'unknown') return undefined;
  const numeric = first.kind === 'scalar' ? first.numeric : undefined;
  switch (trait.id.replace(/_v$/, '')) {
    case 'is_same':
      return typeof second === 'object' && second.kind !== 'unknown' ? spell(first) === spell(second) : undefined;
    case 'is_floating_point':
      return numeric === 'float';
    case 'is_signed':
      return numeric === 'signed' || numeric === 'float';
    case 'is_unsigned':
      return numeric === 'unsigned' || numeric === 'bool';
    case 'is_arithmetic':
      return numeric !== undefined;
    case 'is_integral':
      return numeric !== undefined && numeric !== 'float';
    default:
      return undefined;
  }
}

const roundings = new Map(
  Object.entries({
    floor: 'floor',
    ceil: 'ceil',
    round: 'round',
    rint: 'round',
    nearbyint: 'round',
    lround: 'round',
    lrint: 'round',
    trunc: 'trunc',
  }),
);
const roundingSuffixes = new Map(Object.entries({ rd: 'floor', ru: 'ceil', rn: 'round', rz: 'trunc' }));

function rounded(machine: Machine, how: string, value: Value, type?: ResolvedType): Value {
  return mapOptions(machine, value, (option) => {
    const number = asNumber(machine, option);
    if (number.amount.isWhole) return { ...number, type: type ?? number.type };
    return {
      ...numberOf(operate(machine, how, [number.amount], true), type ?? floatType),
      history: History.index | History.truncated,
    };
  });
}

function confine(machine: Machine, number: NumberValue): Value {
  const [low, high] = number.amount.bounds;
  return low >= 0 && high <= 1
    ? number
    : numberOf(machine.symbol({ name: 'value', isInteger: false, min: 0, max: 1, isLocal: true }), floatType);
}

function mathematics(machine: Machine, id: string, values: readonly Value[]): Value | undefined {
  const [a, b, c] = values;
  const name = id.replace(/^__(?=(sin|cos|exp|log2?|pow)f$)|^f(?=min|max|abs)|f$/g, '');
  const isKnown = roundings.has(name) || /^(min|max|clamp|abs|sqrt|pow|exp|log2?|sin|cos|fma)$|^__/.test(name);
  const whole = constantOf(a);
  const width = whole === undefined ? undefined : 32 - Math.clz32(whole);
  if (width !== undefined && id === 'bit_width') return numberOf(width);
  if (width !== undefined && /^(countl_zero|__builtin_clz|__clz)$/.test(id)) return numberOf(32 - width);
  if (!a || !isKnown) return undefined;
  const spread = componentwise(
    machine,
    values,
    (parts) => mathematics(machine, id, parts) ?? machine.unknown(id, floatType),
  );
  if (spread) return spread;
  const limit = (which: 'min' | 'max', x: Value, y: Value): Value =>
    combineOptions(machine, x, y, (left, right) =>
      extreme(machine, which, asNumber(machine, left), asNumber(machine, right)),
    );
  if (b && (name === 'min' || name === 'max')) return limit(name, a, b);
  if (b && c && name === 'clamp') return limit('min', limit('max', a, b), c);
  if (b && c && name === 'fma') return binary(machine, '+', binary(machine, '*', a, b), c);
  if (b && /^__u?mul24$/.test(id)) return binary(machine, '*', a, b);
  if (b && id === '__fdividef') return binary(machine, '/', convert(machine, { operand: a }, floatType), b);
  if (id === '__saturatef') return mapOptions(machine, a, (option) => confine(machine, asNumber(machine, option)));
  if (id === '__ldg') return read(machine, dereference(machine, a));
  if (/^__u?int2float_r.$/.test(id)) return convert(machine, { operand: a }, floatType);
  const toInteger = /^__float2u?int_(r.)$/.exec(id)?.[1];
  if (toInteger) return rounded(machine, roundingSuffixes.get(toInteger) ?? 'round', a, intType);
  const rounding = roundings.get(name);
  if (rounding) return rounded(machine, rounding, a, name.startsWith('l') ? intType : undefined);
  if (name.startsWith('__') || values.some(({ kind }) => kind === 'choice')) return undefined;
  const numbers = values.flatMap((value) => (value.kind === 'choice' ? [] : [asNumber(machine, value).amount]));
  const keepsType = name === 'abs';
  return numberOf(operate(machine, name, numbers, keepsType && numbers[0]!.isWhole), keepsType ? a.type : floatType);
}

function makeVector(machine: Machine, type: ResolvedType & { kind: 'vector' }, given: readonly Argument[]): Value {
  const parts = given.flatMap((argument): Argument[] => {
    const from = argument.operand.type;
    if (from.kind !== 'vector') return [argument];
    return components
      .slice(0, from.count)
      .map((id) => ({ operand: fieldOf(machine, load(machine, argument.operand), id, from.element) }));
  });
  const isSplat = given.length === 1 && parts.length === 1;
  if (isSplat && parts[0]!.operand.type.kind === 'unknown') return machine.unknown(type.name, type);
  const entries = components.slice(0, type.count).map((id, index) => {
    const part = parts[isSplat ? 0 : index];
    const value = part ? convert(machine, part, type.element) : numberOf(0, type.element);
    const expression = part?.expression;
    const isComputedHere = expression && value.kind === 'number' && part.operand.kind !== 'place';
    return [id, isComputedHere ? { ...value, origin: { setAt: expression.span, expression } } : value] as const;
  });
  return fieldsOf(type, entries);
}

function modifyAtomically(machine: Machine, pointer: Value, call: Call): Value {
  const target = dereference(machine, pointer);
  write(machine, target, machine.unknown('value', target.type), call.span);
  return machine.unknown('value', target.type);
}

function fill(machine: Machine, [pointer, byte, size]: readonly Value[]): void {
  if (!pointer) return;
  const whole = pointer.kind === 'pointer' && pointer.index?.value === 0 && pointer.target.type.kind === 'array';
  const target = whole ? pointer.target : dereference(machine, pointer);
  // `sizeof` of the pointer clears the first eight bytes only.
  if (target.type.kind === 'record' && constantOf(size) === 8) return;
  if (
    constantOf(byte) === 0 &&
    target.type.kind !== 'scalar' &&
    !(target.type.kind === 'array' && target.type.of.kind === 'scalar')
  )
    write(machine, target, zero(target.type));
  else doubt(machine, whole || pointer.kind !== 'pointer' ? target : pointer.target, 'memory', true);
}

export function callLibrary(machine: Machine, name: Name, given: readonly Argument[], call: Call): Operand | undefined {
  const { id } = name;
  const [first, second] = given.map(({ operand }) => operand);
  const values = (): Value[] => given.map(({ operand }) => load(machine, operand));
  const vector = id.startsWith('make_') ? builtInType(id.slice('make_'.length)) : undefined;
  if (vector?.kind === 'vector') return makeVector(machine, vector, given);
  switch (id) {
    case 'exit':
    case '_exit':
    case 'abort':
    case 'terminate':
    case '__trap':
      abandon(machine);
      return zero();
    case 'printf':
    case 'fprintf':
    case 'puts':
    case 'assert':
    case 'free':
      return machine.unknown(id, intType);
    case 'atoi':
    case 'stoi':
    case 'atol':
    case 'strtol':
    case 'rand':
      return machine.unknown(call.span.text(), intType);
    case 'move':
    case 'forward':
      return given.length > 1 ? undefined : first?.kind === 'place' && id === 'move' ? expiring(first) : first;
    case 'size':
      return first?.kind === 'place' && first.type.kind === 'array' ? lengthOf(machine, first) : undefined;
    case 'addressof':
      return first && addressOf(materialize(machine, first));
    case 'ref':
    case 'cref':
      return first;
    case 'raw_pointer_cast':
    case 'device_pointer_cast':
      return values()[0];
    case 'swap':
    case 'exchange': {
      if (first?.kind !== 'place' || !second) return undefined;
      const old = read(machine, first);
      write(
        machine,
        first,
        second.kind === 'place' ? read(machine, second) : convert(machine, { operand: second }, first.type),
      );
      if (id === 'swap') write(machine, materialize(machine, second), old);
      return old;
    }
    case 'make_pair':
    case 'make_tuple':
      return construct(machine, tupleOf(values().map(({ type }) => type)), given);
    case 'get': {
      const [index] = templateArgumentsOf(machine, name);
      return typeof index === 'number' && first && isTuple(first.type)
        ? memberPlace(machine, materialize(machine, first), tupleField(index))
        : undefined;
    }
    case 'make_unique':
    case 'make_shared': {
      const [type] = templateArgumentsOf(machine, name);
      if (typeof type !== 'object') return undefined;
      return type.kind === 'array' && !type.container
        ? firstElement(machine.newPlace(machine.opaque('memory', type), type))
        : {
            ...addressOf(machine.newPlace(construct(machine, type, given), type)),
            type: { kind: 'pointer', name: `${id.slice('make_'.length)}_ptr`, to: type },
          };
    }
    case 'strcmp':
    case 'strcasecmp': {
      const [a, b] = values().map((text) =>
        mapOptions(machine, text, (option) => ({ ...asNumber(machine, option), type: intType })),
      );
      return a && b && binary(machine, '-', a, b);
    }

    case 'malloc':
      return firstElement(machine.newPlace(uninitialized(unknownType), unknownType));
    case 'calloc':
      return firstElement(
        machine.newPlace(
          values().some((size) => constantOf(size) === 1) ? zero() : machine.lost('memory', unknownType),
          unknownType,
        ),
      );
    case 'memset':
      fill(machine, values());
      return zero();
    case 'bzero':
    case 'ZeroMemory':
      fill(machine, values().toSpliced(1, 0, numberOf(0)));
      return zero();
    case 'memcpy': {
      const [to, from] = values();
      const isOneObject =
        to?.kind === 'pointer' &&
        from?.kind === 'pointer' &&
        !to.index &&
        !from.index &&
        to.target.type === from.target.type;
      if (!isOneObject) return undefined;
      write(machine, to.target, read(machine, from.target));
      return to;
    }
    default:
      if (!machine.launch || !/^atomic[A-Z]/.test(id) || !first) return mathematics(machine, id, values());
      return modifyAtomically(machine, load(machine, first), call);
  }
}
