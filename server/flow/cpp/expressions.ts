import type { Expression, NumberLiteral } from '../../syntax/ir';
import { choose, truthOf, truthValue, under } from '../choices';
import { noticeTruncation } from '../cuda/fetch';
import { noticeAssignment } from '../cuda/lifetime';
import type { Machine } from '../machine';
import { Polynomial } from '../polynomial';
import { doubt, loseTrack } from '../reach';
import { addressOf, dereference, firstElement, load, read, write } from '../store';
import {
  type ResolvedType,
  boolType,
  builtInType,
  doubleType,
  floatType,
  intType,
  pointerTo,
  sizeType,
  unknownType,
  unsignedType,
  isIntegerType,
} from '../types';
import {
  type Argument,
  type Operand,
  type Place,
  type Value,
  numberOf,
  uninitialized,
  zero,
  expiring,
} from '../values';
import { binary, negate, sizeValue } from './arithmetic';
import { callOperator, evaluateCall } from './calls';
import { amountOf } from './containers';
import { convert, initialValue } from './conversion';
import { closureOf } from './lambdas';
import { construct, defaultValue, destroy, fromList, hasDestructor, materialize } from './objects';
import { basesOf, findMembers } from './scopes';
import { spanMethod } from './spans';
import { conditionOf } from './statements';
import { isType, namedType, resolveType, spell, templateArgumentsOf } from './type-resolution';
import { fieldPlace, objectOf, resolveName } from './variables';

type Of<Kind> = Expression & { kind: Kind };

const maxItems = 256;

const literalTypes: Record<NumberLiteral['type'], ResolvedType> = {
  int: intType,
  unsigned: unsignedType,
  float: floatType,
  double: doubleType,
  bool: boolType,
  char: builtInType('char')!,
  null: intType,
};

export function evaluate(machine: Machine, expression: Expression): Value {
  return load(machine, operandOf(machine, expression));
}

export function argumentsOf(machine: Machine, expressions: readonly Expression[]): Argument[] {
  return expressions.flatMap(
    (expression) => expandPack(machine, expression) ?? { operand: operandOf(machine, expression), expression },
  );
}

/** The arguments that `pattern...` stands for. */
function expandPack(machine: Machine, node: Expression): Argument[] | undefined {
  if (!machine.frame.pack || node.kind !== 'opaque' || !node.span.text().endsWith('...')) return undefined;
  return forEachInPack(machine, node.parts.slice(0, 1));
}

function forEachInPack(machine: Machine, patterns: readonly Expression[]): Argument[] {
  const { pack, scope } = machine.frame;
  return pack!.places.flatMap((place) => {
    scope.variables.set(pack!.id, place);
    return patterns.map((pattern) => ({ operand: operandOf(machine, pattern), expression: pattern }));
  });
}

/** The place that an expression names, or else its value. */
export function operandOf(machine: Machine, node: Expression): Operand {
  machine.step();
  switch (node.kind) {
    case 'number':
      return {
        kind: 'number',
        amount: Polynomial.of(node.value),
        type: literalTypes[node.type],
        history: 0,
        literal: node,
      };
    case 'string':
      return machine.text(node.value);
    case 'name': {
      const found = resolveName(machine, node.name) ?? unresolved(machine, node);
      return found.kind === 'number' && !machine.frame.context.bindings.has(node.name.id)
        ? { ...found, literal: node }
        : found;
    }
    case 'member':
      return member(machine, node);
    case 'index':
      return element(machine, node);
    case 'parentheses':
      return operandOf(machine, node.inner);
    case 'unary':
      return unary(machine, node);
    case 'binary':
      return binaryOperation(machine, node);
    case 'assignment':
      return assignment(machine, node);
    case 'conditional':
      return conditional(machine, node);
    case 'cast': {
      const [argument] = argumentsOf(machine, [node.operand]);
      const type = resolveType(machine, node.type);
      if (node.type.kind === 'referenceType' && argument!.operand.kind === 'place')
        return node.type.isRvalue ? expiring(argument!.operand) : { ...argument!.operand, isExpiring: false };
      return type.kind === 'unknown' && argument!.operand.type.kind === 'scalar'
        ? machine.unknown(type.name, type)
        : convert(machine, argument!, type, true);
    }
    case 'sizeof':
      return sizeValue(machine, typeOfOperand(machine, node.operand), sizeType);
    case 'call':
      return evaluateCall(machine, node);
    case 'braces': {
      if (node.items.length > maxItems) return machine.opaque('table', unknownType);
      const items = node.items.flatMap(({ designator, value }) =>
        argumentsOf(machine, [value]).map((item) => ({ ...item, designator })),
      );
      return fromList(machine, node.type ? resolveType(machine, node.type) : unknownType, items);
    }
    case 'lambda':
      return closureOf(machine, node);
    case 'new': {
      const type = resolveType(machine, node.type);
      if (node.length) {
        const array: ResolvedType = {
          kind: 'array',
          name: `${type.name}[]`,
          of: type,
          length: amountOf(machine, evaluate(machine, node.length)).value,
        };
        return firstElement(
          machine.newPlace(type.kind === 'handle' ? uninitialized(array) : machine.opaque('memory', array), array),
        );
      }
      const value = node.arguments
        ? construct(machine, type, argumentsOf(machine, node.arguments.values))
        : defaultValue(machine, type, false);
      return addressOf(machine.newPlace(value, type, mayAllocateItself(machine, type) ? { space: 'unknown' } : {}));
    }
    case 'delete': {
      const object = dereference(machine, evaluate(machine, node.operand));
      destroy(machine, object, read(machine, object).type);
      return zero();
    }
    case 'opaque': {
      const isFold = machine.frame.pack && node.span.text().includes('...');
      const parts = isFold ? forEachInPack(machine, node.parts) : argumentsOf(machine, node.parts);
      for (const { operand } of parts) loseTrack(load(machine, operand));
      return machine.lost('value', unknownType);
    }
  }
}

function conditional(machine: Machine, { test, ifTrue, ifFalse }: Of<'conditional'>): Operand {
  const truth = conditionOf(machine, test);
  const arms = [
    [truth, ifTrue],
    [machine.logic.not(truth), ifFalse],
  ] as const;
  const results = arms.flatMap(
    ([guard, arm]) =>
      under(machine, guard, () => {
        const operand = operandOf(machine, arm);
        return [{ guard, operand, value: load(machine, operand) }];
      }) ?? [],
  );
  const addresses = results.flatMap(({ guard, operand }) =>
    operand.kind === 'place' && (operand.type.kind === 'handle' || operand.type.kind === 'record')
      ? { guard, value: addressOf(operand) }
      : [],
  );
  if (addresses.length > 0 && addresses.length === results.length)
    return dereference(machine, choose(machine, addresses));
  return results.length === 1 ? results[0]!.value : choose(machine, results);
}

/** A name with template arguments is a trait, a concept or a limit. */
function unresolved(machine: Machine, { name, span }: Of<'name'>): Value {
  const instances = [name, ...name.qualifiers].filter(({ templateArguments }) => templateArguments);
  const key = span.text() + instances.flatMap((part) => templateArgumentsOf(machine, part).map(spell)).join();
  return machine.remember<Value>(key, () =>
    instances.length > 0 || /^typeid\b/.test(span.text())
      ? machine.hiddenConstant(name.id, unknownType)
      : machine.opaque(name.id, unknownType),
  );
}

/** A class with its own `operator new` mostly lives in managed memory. */
function mayAllocateItself(machine: Machine, type: ResolvedType): boolean {
  if (type.kind !== 'record' || !type.declaration) return false;
  return (
    findMembers(machine, type, 'operator new').length > 0 ||
    basesOf(machine, type).length < type.declaration.bases.length
  );
}

function typeOfOperand(machine: Machine, operand: Of<'sizeof'>['operand']): ResolvedType {
  if (operand.kind === 'parentheses') return typeOfOperand(machine, operand.inner);
  if (operand.kind === 'name' || operand.kind === 'namedType') {
    const named = resolveName(machine, operand.name);
    const type = named?.kind === 'place' ? named.type : namedType(machine, operand.name, machine.frame.context);
    return type ?? { kind: 'unknown', name: operand.name.id };
  }
  return isType(operand) ? resolveType(machine, operand) : operandOf(machine, operand).type;
}

function member(machine: Machine, node: Of<'member'>): Operand {
  let object = operandOf(machine, node.object);
  if (node.isArrow) object = callOperator(machine, '->', [{ operand: object }]) ?? object;
  const place = objectOf(machine, object, node.isArrow);
  const type = place.type.kind === 'unknown' ? read(machine, place).type : place.type;
  return fieldPlace(machine, type === place.type ? place : { ...place, type }, node.name.id);
}

function element(machine: Machine, node: Of<'index'>): Operand {
  const [object, index] = argumentsOf(machine, [node.object, node.index]) as [Argument, Argument];
  const overloaded =
    spanMethod(machine, object.operand, 'operator[]', [index]) ?? callOperator(machine, '[]', [object, index]);
  if (overloaded) return overloaded;
  const { operand } = object;
  const start = operand.type.kind === 'array' ? firstElement(materialize(machine, operand)) : load(machine, operand);
  const position = load(machine, index.operand);
  if (position.kind !== 'choice') return dereference(machine, start, amountOf(machine, position));
  return dereference(
    machine,
    binary(machine, '+', start.kind === 'unknown' ? { ...start, type: pointerTo(unknownType) } : start, position),
  );
}

function unary(machine: Machine, node: Of<'unary'>): Operand {
  const { operator } = node;
  const operand = operandOf(machine, node.operand);
  if (operator === '&') return operand.kind === 'function' ? operand : addressOf(materialize(machine, operand));
  const overloaded = callOperator(machine, operator, [{ operand }]);
  if (overloaded) return overloaded;
  const value = operator === '!' ? convert(machine, { operand }, boolType) : load(machine, operand);
  switch (operator) {
    case '*':
      return value.kind === 'function' ? value : dereference(machine, value);
    case '!':
      return truthValue(machine, machine.logic.not(truthOf(machine, value)));
    case '-':
      return negate(machine, value);
    case '~':
      return binary(machine, '-', numberOf(-1), value);
    case '++':
    case '--': {
      const next = binary(machine, operator[0]!, value, numberOf(1));
      if (operand.kind === 'place') {
        machine.stepped?.push(operand);
        write(machine, operand, convert(machine, { operand: next }, operand.type), node.span);
      }
      return node.isPostfix ? value : next;
    }
    default:
      return value;
  }
}

function binaryOperation(machine: Machine, node: Of<'binary'>): Operand {
  const { operator } = node;
  const { logic } = machine;
  const left = operandOf(machine, node.left);
  if (operator === ',') return operandOf(machine, node.right);
  if (operator === '.*' || operator === '->*') {
    doubt(machine, objectOf(machine, left, operator === '->*'), 'member');
    return machine.lost('member', unknownType);
  }
  if (operator === '&&' || operator === '||') {
    const truth = (operand: Operand): number => truthOf(machine, convert(machine, { operand }, boolType));
    const first = truth(left);
    const second =
      under(machine, operator === '&&' ? first : logic.not(first), () => truth(operandOf(machine, node.right))) ??
      first;
    return truthValue(machine, operator === '&&' ? logic.and(first, second) : logic.or(first, second));
  }
  const right = operandOf(machine, node.right);
  const overloaded = callOperator(machine, operator, [
    { operand: left, expression: node.left },
    { operand: right, expression: node.right },
  ]);
  if (overloaded) return overloaded;
  if ((operator === '>>' || operator === '<<') && left.type.kind === 'unknown' && !machine.launch) {
    // A stream, which may write to its right operand.
    if (operator === '>>' && right.kind === 'place') doubt(machine, right, node.right.span.text());
    return load(machine, left);
  }
  return binary(machine, operator, load(machine, left), load(machine, right), node);
}

function assignment(machine: Machine, node: Of<'assignment'>): Operand {
  const source = { operand: operandOf(machine, node.value), expression: node.value };
  const target = operandOf(machine, node.target);
  const overloaded = callOperator(machine, node.operator, [{ operand: target }, source]);
  if (overloaded) return overloaded;
  if (target.kind !== 'place') return (loseTrack(load(machine, source.operand)), target);
  if (node.operator !== '=' || node.value.kind === 'binary') machine.stepped?.push(target);
  if (node.operator === '=') assign(machine, target, source, node);
  else {
    const isIntoInteger = machine.launch && isIntegerType(target.type) && /^[+-]=$/.test(node.operator);
    const term = isIntoInteger ? load(machine, source.operand) : undefined;
    if (term?.kind === 'number') noticeTruncation(machine, term, target.type, node.value, false);
    const result = binary(
      machine,
      node.operator.slice(0, -1),
      read(machine, target),
      load(machine, source.operand),
      node,
    );
    write(machine, target, initialValue(machine, { operand: result, expression: node }, target.type), node.span);
  }
  return target;
}

function assign(machine: Machine, target: Place, source: Argument, node: Expression): void {
  const { operand } = source;
  const isMemberwise = operand.type === target.type && hasDestructor(machine, target.type);
  // Assignment copies a temporary, which is then destroyed, where initialization would take it over.
  const value = isMemberwise
    ? read(machine, materialize(machine, operand))
    : initialValue(machine, source, target.type, node.span);
  noticeAssignment(machine, target, value, node);
  write(machine, target, value, node.span);
}
