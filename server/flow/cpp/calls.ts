// What a call expression calls: CUDA, the program's own code, or something unknown.
import type { Call } from '../../syntax/ir';
import { choose, optionsOf, under } from '../choices';
import { callCuda } from '../cuda/api';
import { isReference } from '../cuda/declarations';
import { launchKernel } from '../cuda/launch';
import { originalName } from '../cuda/migrated';
import type { Machine } from '../machine';
import { doubt } from '../reach';
import { load, read } from '../store';
import { type ResolvedType, unknownType } from '../types';
import { type Argument, type Definite, type Operand, type Place, type Value, zero } from '../values';
import { containerMethod, smartPointerMethod } from './containers';
import { argumentsOf, evaluate, operandOf } from './expressions';
import { invoke } from './invocation';
import { invokeLambda } from './lambdas';
import { callLibrary } from './library';
import { construct, materialize } from './objects';
import { type Callee, memberCallee, resolveCall } from './overloads';
import { fieldsOfType, findMembers } from './scopes';
import { spanMethod } from './spans';
import type { TemplateArgument } from './templates';
import { namedType, templateArgumentsOf } from './type-resolution';
import { callUnknown } from './unknown-code';
import { fieldPlace, objectOf, resolveName } from './variables';

interface CallOptions {
  readonly self?: Place;
  readonly call?: Call;
  /** The type that a conversion function must give. */
  readonly wanted?: ResolvedType;
  readonly given?: readonly TemplateArgument[];
}

export function evaluateCall(machine: Machine, call: Call): Operand {
  const { callee, launch } = call;
  const given = (): Argument[] => argumentsOf(machine, call.arguments.values);
  if (launch)
    return launchKernel(machine, evaluate(machine, callee), argumentsOf(machine, launch.values), given(), call);
  if (callee.kind === 'member') {
    let object = operandOf(machine, callee.object);
    if (callee.isArrow) object = callOperator(machine, '->', [{ operand: object }]) ?? object;
    return memberCall(machine, object, callee.isArrow, callee.name.id, given(), {
      call,
      given: templateArgumentsOf(machine, callee.name),
    });
  }
  if (callee.kind !== 'name') return callValue(machine, operandOf(machine, callee), given(), call);
  const { name } = callee;
  const values = given();
  const cuda = callCuda(machine, originalName(name), values, call);
  if (cuda) return cuda;
  const named = resolveName(machine, name);
  const isConstructor = named?.kind === 'function' && named.callee.candidates[0]?.owner?.name === name.id;
  const isTypeParameter = name.qualifiers.length === 0 && machine.frame.context.bindings.has(name.id);
  const type = !named || isConstructor || isTypeParameter ? namedType(machine, name, machine.frame.context) : undefined;
  if (type) return construct(machine, type, values);
  if (named && named.kind !== 'function') return callValue(machine, named, values, call);
  const isLibraryFirst = !named || /^(make_[a-z]+\d|f?m(in|ax)f?|floorf?)$/.test(name.id);
  return (
    (isLibraryFirst ? callLibrary(machine, name, values, call) : undefined) ??
    (named && callFunction(machine, named.callee, values, call)) ??
    (isLibraryFirst ? undefined : callLibrary(machine, name, values, call)) ??
    (name.templateArguments && values.length === 0
      ? machine.hiddenConstant(name.id, unknownType)
      : callUnknown(machine, name.id, values))
  );
}

function callFunction(machine: Machine, callee: Callee, given: readonly Argument[], call: Call): Operand | undefined {
  const { self } = machine.frame;
  if (!self || !callee.candidates[0]?.owner) return callResolved(machine, callee, given, { call });
  const overriding = callee.isVirtual && callMethod(machine, self, callee.id, given, { call, given: callee.given });
  return overriding || callResolved(machine, callee, given, { self, call });
}

/** Calls a function pointer, a lambda or a functor. */
export function callValue(machine: Machine, target: Operand, given: readonly Argument[], call: Call): Operand {
  const functor = callMethod(machine, target, 'operator()', given, { call });
  if (functor) return functor;
  const callOne = (value: Definite): Operand =>
    (value.kind === 'lambda'
      ? invokeLambda(machine, value.lambda, value.frame, given)
      : value.kind === 'function'
        ? callResolved(machine, value.callee, given, { call })
        : undefined) ?? callUnknown(machine, call.callee.span.text(), given);
  const value = load(machine, target);
  if (value.kind !== 'choice') return callOne(value);
  const results = optionsOf(machine, value).flatMap(
    ({ guard, value: option }) => under(machine, guard, () => [{ guard, value: load(machine, callOne(option)) }]) ?? [],
  );
  return choose(machine, results);
}

function memberCall(
  machine: Machine,
  object: Operand,
  isArrow: boolean,
  id: string,
  given: readonly Argument[],
  options: CallOptions & { call: Call },
): Operand {
  const smart =
    !isArrow &&
    (object.type.kind === 'pointer' || object.type.kind === 'handle') &&
    smartPointerMethod(machine, object, id, given);
  if (smart) return smart;
  const self = objectOf(machine, object, isArrow);
  // What is built in its place afterwards is not followed.
  if (id.startsWith('~')) return (doubt(machine, self, id, true), zero());
  if (id === 'object' && isReference(self.type)) return self;
  if (fieldsOfType(machine, self.type).has(id))
    return callValue(machine, fieldPlace(machine, self, id), given, options.call);
  return (
    containerMethod(machine, self, id, given, options.call) ??
    spanMethod(machine, self, id, given) ??
    callMethod(machine, self, id, given, options) ??
    callUnknown(machine, id, given, { self })
  );
}

/** Undefined where the object's class has no such method. */
export function callMethod(
  machine: Machine,
  object: Operand,
  id: string,
  given: readonly Argument[],
  options: CallOptions = {},
): Operand | undefined {
  if (object.type.kind !== 'record' && object.type.kind !== 'unknown') return undefined;
  const value: Value = object.kind === 'place' ? read(machine, object) : object;
  const type = [value.type, object.type].find(
    (each) => each.kind === 'record' && findMembers(machine, each, id).length > 0,
  );
  if (type?.kind !== 'record') return undefined;
  const self = { ...materialize(machine, object), type };
  const callee = memberCallee(machine, type, id, options.given);
  const result = callResolved(machine, callee, given, { ...options, self });
  const isOfUnknownClass = (value.kind === 'fields' ? value.base : value).kind === 'unknown';
  const mayBeOverridden = isOfUnknownClass && callee.candidates[0]?.declaration.specifiers.has('virtual');
  return mayBeOverridden && result?.type.kind === 'scalar' ? machine.lost(id, result.type) : result;
}

/** An operator that the program defines for its own classes. */
export function callOperator(machine: Machine, operator: string, given: readonly Argument[]): Operand | undefined {
  if (!given.some(({ operand: { type } }) => type.kind === 'record' && type.declaration)) return undefined;
  const id = `operator${operator}`;
  const [first, ...rest] = given;
  const own = first!.operand.type.kind === 'record' ? callMethod(machine, first!.operand, id, rest) : undefined;
  if (own || operator === '=' || operator === '[]' || operator === '->') return own;
  const candidates = machine.lookups
    .visible(machine.frame.context.unit, id)
    .flatMap((declaration) =>
      declaration.kind === 'function' && declaration.name.qualifiers.length === 0 ? [{ declaration }] : [],
    );
  const callee = { id, candidates, given: [] };
  return (resolveCall(machine, callee, given)?.score ?? 0) >= 4 ? callResolved(machine, callee, given, {}) : undefined;
}

/** Undefined where no candidate fits. */
export function callResolved(
  machine: Machine,
  callee: Callee,
  given: readonly Argument[],
  { self, call, wanted }: CallOptions,
): Operand | undefined {
  const resolved = resolveCall(machine, callee, given, wanted);
  if (!resolved || resolved.declaration.specifiers.has('defaulted')) return undefined;
  return invoke(machine, resolved, given, { self, call, callee });
}
