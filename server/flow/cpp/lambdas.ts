// Lambdas: what they capture, and how they are called.
import type { Lambda } from '../../syntax/ir';
import { walk } from '../../syntax/walk';
import { type Frame, type Machine, newFrame } from '../machine';
import { loseTrack } from '../reach';
import { read } from '../store';
import { unknownType } from '../types';
import type { Argument, Operand, Place, Value } from '../values';
import { operandOf } from './expressions';
import { argumentAt, bind, runBody } from './invocation';
import { hasDestructor, materialize } from './objects';
import { type TemplateArgument, deduce } from './templates';
import { findLocal } from './variables';

function namesIn({ body }: Lambda): Set<string> {
  const names = new Set<string>();
  walk(body, (node) => void (node.kind === 'name' && names.add(node.name.id)));
  return names;
}

/** A capture's own constructor and destructor are not followed, so what it owns is lost from sight. */
function copyOf(machine: Machine, source: Place): Place {
  const value = read(machine, source);
  if (source.isExpiring || hasDestructor(machine, source.type)) loseTrack(value);
  return machine.newPlace(value, source.type);
}

export function closureOf(machine: Machine, lambda: Lambda): Value {
  const { frame } = machine;
  const implicit = [...(lambda.copiesByDefault ? namesIn(lambda) : [])].map((id) => ({
    id,
    isReference: false,
    value: undefined,
  }));
  const variables = new Map<string, Place>();
  for (const { id, value, isReference } of [...implicit, ...lambda.captures]) {
    const source = value ? materialize(machine, operandOf(machine, value)) : findLocal(frame.scope, id);
    if (source)
      variables.set(
        id,
        isReference || source.cell.isGlobal
          ? source
          : copyOf(machine, { ...source, isExpiring: source.isExpiring && source.type.kind !== 'handle' }),
      );
  }
  return { kind: 'lambda', type: unknownType, lambda, frame: { ...frame, scope: { variables, outer: frame.scope } } };
}

export function invokeLambda(machine: Machine, lambda: Lambda, home: Frame, given: readonly Argument[]): Operand {
  const { parameters, body, templateParameters } = lambda;
  const { scope, self, typeSpans } = home;
  const deduced = new Map<string, TemplateArgument>();
  parameters
    .slice(0, given.length)
    .forEach(({ type }, index) => deduce(lambda, type, given[index]!.operand.type, deduced));
  const context = templateParameters
    ? { ...home.context, bindings: new Map([...home.context.bindings, ...deduced]) }
    : home.context;
  const frame = newFrame(context, { caller: machine.frame, scope, self, typeSpans, returnType: unknownType });
  return runBody(machine, frame, body, () =>
    parameters.forEach((parameter, index) => bind(machine, parameter, argumentAt(machine, given, index, parameters))),
  );
}
