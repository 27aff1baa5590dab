// The built-in operators, on numbers, pointers and CUDA's vector types.
import type { Expression } from '../../syntax/ir';
import { asNumber, choose, optionsOf, truthOf, truthValue } from '../choices';
import { History } from '../facts';
import { type Guard, always, never } from '../logic';
import type { Machine } from '../machine';
import { type NumberSymbol, Polynomial, commonForm, isLocal, isWholeNumber, operations } from '../polynomial';
import { advance, asPointer, fieldOf } from '../store';
import { type ResolvedType, components, intType, isIntegerType, sizeOf } from '../types';
import { type Definite, type NumberValue, type Value, constantOf, fieldsOf, numberOf } from '../values';

const comparisons = new Set(['==', '!=', '<', '>', '<=', '>=']);

/** Applies `combine` to each pair of options that can hold together. */
export function combineOptions(
  machine: Machine,
  a: Value,
  b: Value,
  combine: (a: Definite, b: Definite) => Value,
): Value {
  if (a.kind !== 'choice' && b.kind !== 'choice') return combine(a, b);
  const { logic, path } = machine;
  const pairs = optionsOf(machine, a).flatMap((left) =>
    optionsOf(machine, b).flatMap((right) => {
      const guard = logic.and(left.guard, right.guard);
      return !logic.overlaps(guard, path) ? [] : [{ guard, value: combine(left.value, right.value) }];
    }),
  );
  return choose(machine, pairs);
}

/** Applies `compute` to each component, where one of the values is a vector. */
export function componentwise(
  machine: Machine,
  values: readonly Value[],
  compute: (parts: Value[]) => Value,
): Value | undefined {
  const type = values.map((value) => value.type).find((each) => each.kind === 'vector');
  if (!type) return undefined;
  const entries = components.slice(0, type.count).map((id) => {
    const parts = values.map((value) =>
      value.type.kind === 'vector' ? fieldOf(machine, value, id, value.type.element) : value,
    );
    return [id, compute(parts)] as const;
  });
  return fieldsOf(type, entries);
}

export function binary(machine: Machine, operator: string, left: Value, right: Value, at?: Expression): Value {
  if (comparisons.has(operator)) {
    return combineOptions(machine, left, right, (a, b) => truthValue(machine, compare(machine, operator, a, b)));
  }
  return (
    componentwise(machine, [left, right], ([a, b]) => binary(machine, operator, a!, b!, at)) ??
    combineOptions(machine, left, right, (a, b) => {
      const [start, count] = operator === '+' && b.type.kind === 'pointer' ? [b, a] : [a, b];
      const isStep = (operator === '+' || operator === '-') && count.type.kind !== 'pointer';
      const pointer =
        isStep && (start.kind === 'pointer' || start.type.kind === 'pointer') && asPointer(machine, start);
      if (pointer) return advance(machine, pointer, asNumber(machine, count).amount.times(operator === '-' ? -1 : 1));
      return arithmetic(machine, operator, asNumber(machine, a), asNumber(machine, b), at);
    })
  );
}

function compare(machine: Machine, operator: string, a: Definite, b: Definite): Guard {
  const { logic } = machine;
  if (operator === '!=') return logic.not(compare(machine, '==', a, b));
  if (operator === '>') return compare(machine, '<', b, a);
  if (operator === '<=') return logic.not(compare(machine, '<', b, a));
  if (operator === '>=') return logic.not(compare(machine, '<', a, b));
  if (operator === '==') {
    if (constantOf(b) === 0) return logic.not(truthOf(machine, a));
    if (constantOf(a) === 0) return logic.not(truthOf(machine, b));
    if (a.kind === 'texture' && b.kind === 'texture') return a.object === b.object ? always : never;
    if (a.kind === 'pointer' && b.kind === 'pointer') {
      const isSameObject = a.target.cell === b.target.cell && a.target.path.join() === b.target.path.join();
      return isSameObject ? logic.isZero((a.index ?? Polynomial.of(0)).minus(b.index ?? Polynomial.of(0))) : never;
    }
  }
  const [left, right] = [asNumber(machine, a).amount, asNumber(machine, b).amount];
  if (operator === '==') return logic.isZero(left.minus(right));
  const [isLeftIndex, isRightIndex] = [left.varyingTerms.length > 0, right.varyingTerms.length > 0];
  if (isLeftIndex !== isRightIndex && left.isWhole && right.isWhole && !isLocal(isLeftIndex ? right : left))
    machine.launch?.limits.push(isLeftIndex ? [left, right] : [right, left]);
  return logic.isNegative(left.minus(right));
}

function promoted(a: ResolvedType, b: ResolvedType): ResolvedType {
  if (a.kind !== 'scalar' || b.kind !== 'scalar')
    return a.kind === 'scalar' && a.numeric === 'float' ? a : b.kind === 'scalar' && b.numeric !== 'float' ? a : b;
  if ((a.numeric === 'float') !== (b.numeric === 'float')) return a.numeric === 'float' ? a : b;
  const wider = a.bytes >= b.bytes ? a : b;
  return wider.numeric !== 'float' && wider.bytes < 4 ? intType : wider;
}

function roleOf(amounts: readonly Polynomial[]): NumberSymbol['role'] {
  const roles = amounts.flatMap((amount) =>
    amount.varyingTerms.flatMap((term) => term.symbols.map(({ role }) => role)),
  );
  return roles.includes('thread') ? 'thread' : roles.find((role) => role);
}

/** The named operation, computed where its operands are constants and kept as a symbol where they are not. */
export function operate(
  machine: Machine,
  name: string,
  operands: readonly Polynomial[],
  isInteger: boolean,
): Polynomial {
  const compute = operations.get(name);
  if (compute && operands.every(({ value }) => value !== undefined)) {
    const result = compute(...operands.map(({ constant }) => constant));
    if (Number.isFinite(result)) return Polynomial.of(result);
  }
  const [min, max] = rangeOf(name, operands);
  return machine.operation(name, operands, { isInteger, role: isInteger ? roleOf(operands) : undefined, min, max });
}

function rangeOf(name: string, operands: readonly Polynomial[]): readonly [number, number] {
  const [[low, high] = [-Infinity, Infinity], [otherLow, otherHigh] = [-Infinity, Infinity]] = operands.map(
    ({ bounds }) => bounds,
  );
  const compute = operations.get(name);
  if (name === 'min' || name === 'max') return [compute!(low, otherLow), compute!(high, otherHigh)];
  if (name === 'floor' || name === 'ceil' || name === 'round' || name === 'trunc')
    return [compute!(low), compute!(high)];
  if (name === '%' && otherLow >= 0) return [low >= 0 ? 0 : 1 - otherHigh, otherHigh - 1];
  if (name === '&' && otherLow >= 0) return [0, otherHigh];
  if ((name === 'quotient' || name === '>>') && low >= 0 && otherLow >= 0)
    return [0, otherLow > 0 ? compute!(high, otherLow) : high];
  if (name === 'inverse' && low >= 0) return [0, 1 / low];
  return name === 'abs' ? [0, Infinity] : [-Infinity, Infinity];
}

/** The smaller or larger of two numbers, on the grid of values that they share. */
export function extreme(machine: Machine, name: 'min' | 'max', a: NumberValue, b: NumberValue): NumberValue {
  const form = commonForm([a.amount, b.amount]);
  const { step, offset } = form ?? { step: 1, offset: 0 };
  const steps = [a, b].map(({ amount }) => amount.plus(-offset).times(1 / step));
  const amount = operate(machine, name, steps, !!form).times(step).plus(offset);
  return { kind: 'number', amount, type: promoted(a.type, b.type), history: a.history | b.history | History.confined };
}

/** A float of a kernel that is neither an index nor a size. Products with it say nothing about texels. */
function isNoise(machine: Machine, { terms }: Polynomial): boolean {
  return (
    !!machine.launch &&
    terms.some(({ symbols }) =>
      symbols.some(({ isInteger, operation, isLocal: own }) => !isInteger && (own || operation?.name !== 'inverse')),
    )
  );
}

const noise = (machine: Machine): Polynomial => machine.symbol({ name: 'value', isInteger: false, isLocal: true });

function multiply(machine: Machine, a: Polynomial, b: Polynomial): Polynomial {
  if (a.value !== undefined || b.value !== undefined) return a.times(b);
  return isNoise(machine, a) || isNoise(machine, b) ? noise(machine) : a.times(b);
}

function quotient(machine: Machine, a: Polynomial, b: Polynomial): Polynomial {
  const exact = b.value ? a.times(1 / b.value) : b.symbol && a.times(operate(machine, 'inverse', [b], false));
  return exact?.isWhole ? exact : operate(machine, 'quotient', [a, b], true);
}

function inverse(machine: Machine, amount: Polynomial): Polynomial {
  const [term] = amount.terms;
  if (amount.constant !== 0 || amount.terms.length !== 1 || !term) return operate(machine, 'inverse', [amount], false);
  return term.symbols.reduce(
    (all, symbol) => {
      const undone = symbol.operation?.name === 'inverse' ? symbol.operation.operands[0] : undefined;
      return all.times(undone ?? operate(machine, 'inverse', [Polynomial.of(symbol)], false));
    },
    Polynomial.of(1 / term.coefficient),
  );
}

/** What a number adds to the history of a float that it goes into. */
export function floatHistory(number: NumberValue): number {
  return number.history | (isIntegerType(number.type) && (number.origin || !number.literal) ? History.index : 0);
}

function offsetHistory({ amount, type }: NumberValue): number {
  if (amount.value === undefined || amount.value === 0 || isIntegerType(type)) return 0;
  return History.floatOffset | (isWholeNumber(amount.value) ? 0 : History.fraction);
}

function arithmetic(machine: Machine, operator: string, a: NumberValue, b: NumberValue, at?: Expression): NumberValue {
  const type = promoted(a.type, b.type);
  const isInteger = isIntegerType(type);
  let history = isInteger ? a.history | b.history : floatHistory(a) | floatHistory(b);
  let sizeFactor = a.sizeFactor ?? b.sizeFactor;
  let division = a.division ?? b.division;
  let amount: Polynomial;
  if (operator === '+' || operator === '-') {
    amount = operator === '+' ? a.amount.plus(b.amount) : a.amount.minus(b.amount);
    history |= offsetHistory(a) | offsetHistory(b);
  } else if (operator === '*') {
    amount = multiply(machine, a.amount, b.amount);
    if ([a, b].some((factor) => factor.literal && !factor.origin && factor.amount.value === 2))
      history |= History.doubled;
  } else if (operator === '/') {
    amount = isInteger
      ? quotient(machine, a.amount, b.amount)
      : isNoise(machine, b.amount)
        ? noise(machine)
        : multiply(machine, a.amount, inverse(machine, b.amount));
    sizeFactor = undefined;
    if (isInteger && !amount.times(b.amount).equals(a.amount)) [history, division] = [history | History.truncated, at];
  } else if (operator === '<<' && b.amount.value !== undefined) {
    amount = a.amount.times(2 ** b.amount.value);
  } else {
    amount = operate(machine, operator, [a.amount, b.amount], true);
    if (operator === '%' || operator === '&') history |= History.confined;
    if (machine.launch && b.amount.value === (operator === '%' ? 2 : 1) && operator !== '>>')
      machine.launch.usesParity = true;
    if (operator === '>>') sizeFactor = undefined;
  }
  if (amount.isUnwieldy)
    amount = machine.symbol({ name: 'value', isInteger: amount.isWhole, isLocal: isLocal(amount) });
  return { kind: 'number', amount, type, history, sizeFactor, division };
}

export function negate(machine: Machine, value: Value): Value {
  return binary(machine, '*', value, numberOf(-1));
}

export function sizeValue(machine: Machine, type: ResolvedType, as: ResolvedType): NumberValue {
  const size = sizeOf(type);
  if (size !== undefined) {
    const element = type.kind === 'array' ? sizeValue(machine, type.of, as).sizeFactor : size;
    return { ...numberOf(size, as), sizeFactor: element, history: type.kind === 'pointer' ? History.pointerSize : 0 };
  }
  const name = `sizeof(${type.name})`;
  return machine.remember(name, () => ({
    ...numberOf(machine.symbol({ name, isInteger: true, isConstant: true, min: 1 }), as),
    sizeFactor: 0,
  }));
}
