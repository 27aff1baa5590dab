// What a call to code that is not read may do: keep its arguments, write through them, and call them.
import type { FunctionDeclaration, Type } from '../../syntax/ir';
import { optionsOf, under } from '../choices';
import { runOnDevice } from '../cuda/launch';
import type { Machine } from '../machine';
import { doubt, loseTrack, holdsTextures } from '../reach';
import { load, read } from '../store';
import { type ResolvedType, unknownType } from '../types';
import { type Argument, type Operand, type Place, type Value, constantOf, numberOf } from '../values';
import { invoke } from './invocation';
import { invokeLambda } from './lambdas';
import { memberCallee, resolveCall } from './overloads';
import { fieldsOfType, findMembers } from './scopes';
import { memberPlace } from './objects';

interface Known {
  readonly self?: Place;
  readonly declaration?: FunctionDeclaration;
  readonly returnType?: ResolvedType;
}

const isReadOnly = (type: Type): boolean =>
  type.kind === 'referenceType' || type.kind === 'pointerType'
    ? type.to.kind === 'namedType' && type.to.isConst
    : type.kind === 'namedType' && type.isConst;

function identity(value: Value): string | undefined {
  if (value.kind === 'number') return value.amount.key;
  return value.kind === 'unknown' ? `#${value.id}` : undefined;
}

/** Thrust and CUB run the functors that they are given. */
function callFunctor(machine: Machine, functor: Value): void {
  const [member] = functor.type.kind === 'record' ? findMembers(machine, functor.type, 'operator()') : [];
  if (!member?.declaration.specifiers.has('__device__') || machine.launch) return;
  const resolved = resolveCall(machine, memberCallee(machine, member.owner, 'operator()'), []);
  const self = machine.newPlace(functor, functor.type);
  if (resolved) runOnDevice(machine, resolved, [], [], undefined, () => invoke(machine, resolved, [], { self }));
}

function expose(machine: Machine, { operand, expression }: Argument, parameter: Type | undefined): void {
  const name = expression?.span.text().replace(/^&/, '') ?? 'value';
  const value = load(machine, operand);
  loseTrack(value);
  if (value.type.kind === 'record' && holdsTextures(value)) callFunctor(machine, value);
  for (const { value: option } of optionsOf(machine, value)) {
    if (option.kind === 'lambda' && !machine.calledLambdas.has(option.lambda)) {
      machine.calledLambdas.add(option.lambda);
      under(machine, machine.logic.fresh('guess'), () =>
        loseTrack(load(machine, invokeLambda(machine, option.lambda, option.frame, []))),
      );
    }
    if (option.kind === 'pointer' && !option.target.cell.memory && !(parameter && isReadOnly(parameter)))
      doubt(machine, option.target, name);
  }
  if (operand.kind === 'place' && operand.type.kind === 'pointer') operand.cell.isMovedFrom = true;
  if (operand.kind !== 'place' || (operand.type.kind === 'array' && !operand.type.container)) return;
  // Without a declaration, only a variable that has no real value yet is taken to be an out-parameter.
  const looksEmpty =
    value.kind === 'blank' ||
    (value.kind === 'fields' && value.base.kind === 'blank' && value.type.kind === 'record') ||
    (constantOf(value) === 0 && !machine.launch);
  if (parameter ? parameter.kind === 'referenceType' && !isReadOnly(parameter) : looksEmpty)
    doubt(machine, operand, name, machine.launch !== undefined);
}

export function callUnknown(
  machine: Machine,
  id: string,
  given: readonly Argument[],
  { self, declaration, returnType }: Known = {},
): Operand {
  const values = [...(self ? [read(machine, self)] : []), ...given.map(({ operand }) => load(machine, operand))];
  given.forEach((argument, index) => expose(machine, argument, declaration?.parameters[index]?.type));
  if (self && declaration?.hasBody) {
    loseTrack(read(machine, self));
    for (const field of fieldsOfType(machine, self.type).keys())
      if (declaration.mentions.has(field)) doubt(machine, memberPlace(machine, self, field), field);
  } else if (self) doubt(machine, self, id);
  if (declaration?.hasBody) {
    for (const global of machine.globals.values())
      if (declaration.mentions.has(global.slot!.name) && !global.cell.isConstant)
        doubt(machine, global, global.slot!.name);
  }
  // CUDA's calls are taken to succeed, so that error handling costs nothing and raises no alarm.
  if (!self && /^cu(da)?[A-Z]/.test(id) && (!returnType || returnType.name === 'int') && !/Create.*Desc/.test(id))
    return numberOf(0);
  const identities = values.map(identity);
  const make = (): Value => machine.unknown(id, returnType ?? unknownType);
  // The same question gets the same answer, which keeps what hangs on it correlated.
  return values.length > 0 && identities.includes(undefined)
    ? make()
    : machine.remember(`${id}(${identities.join()})`, make);
}
