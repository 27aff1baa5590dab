// Running a function's body in place of its call.
import { cached } from '../../syntax/cached';
import type { Block, Call, FunctionDeclaration, Span, Type, Variable } from '../../syntax/ir';
import { choose, narrow } from '../choices';
import { never } from '../logic';
import { type Frame, type Machine, newFrame } from '../machine';
import { callName } from '../names';
import { concernsTextures, holdsTextures } from '../reach';
import { dereference, read } from '../store';
import { type ResolvedType, pointerTo } from '../types';
import { type Argument, type Operand, type Place, type Value, zero } from '../values';
import { convert, initialValue } from './conversion';
import { operandOf } from './expressions';
import { initializeMembers, materialize } from './objects';
import type { Callee, Resolved } from './overloads';
import { executeAll, inScope } from './statements';
import { resolveType } from './type-resolution';
import { callUnknown } from './unknown-code';
import { localPlace } from './variables';

export const maxCallDepth = 40;
/** Identifiers in a function that is read although it has nothing to do with textures. */
const smallFunction = 48;

const maxStepsInFunction = 12_000;
const cheapCall = 500;

export interface Invocation {
  readonly self?: Place;
  readonly call?: Call;
  readonly callee?: Callee;
}

function isActive(frame: Frame | undefined, declaration: FunctionDeclaration, bindings: unknown, depth = 0): boolean {
  if (!frame) return false;
  const isSame = frame.function === declaration && (frame.context.bindings === bindings || depth > 3);
  return isSame || depth > maxCallDepth || isActive(frame.caller, declaration, bindings, depth + 1);
}

/** Whether a run has spent enough on a function, so that one deep tree of calls cannot starve the rest. */
export function isTooCostly(machine: Machine, declaration: FunctionDeclaration): boolean {
  const cost = machine.costs.get(declaration);
  return !!cost && cost.steps > maxStepsInFunction && cost.steps > cheapCall * cost.calls;
}

function isWorthReading(
  machine: Machine,
  { declaration, context }: Resolved,
  given: readonly Argument[],
  self: Place | undefined,
): boolean {
  if (declaration.mentions.size <= smallFunction) return true;
  // What another file does with its own textures is found from there; only `main` can tell it more.
  const isNear = context.unit === machine.frame.context.unit || machine.isWholeProgram || !!self || !!machine.launch;
  const returnsTextures = (): boolean =>
    !!declaration.returns && concernsTextures(resolveType(machine, declaration.returns, context));
  if ((isNear || returnsTextures()) && machine.lookups.leadsToTextures(context.unit, callName(declaration)))
    return true;
  const operands = [...given.map(({ operand }) => operand), ...(self ? [self] : [])];
  return operands.some(
    (operand) =>
      concernsTextures(operand.type) || holdsTextures(operand.kind === 'place' ? read(machine, operand) : operand),
  );
}

/** Where the call spells each template argument, looking through arguments that only pass a parameter on. */
function typeSpansOf(
  machine: Machine,
  declaration: FunctionDeclaration,
  callee: Callee | undefined,
): Map<string, Span> | undefined {
  const written = callee?.name?.templateArguments;
  if (!written) return undefined;
  const spans = new Map<string, Span>();
  declaration.templateParameters?.slice(0, written.length).forEach(({ id }, index) => {
    const span = spellingOf(machine, written[index]!.span);
    if (span) spans.set(id, span);
  });
  return spans;
}

export function spellingOf({ frame }: Machine, span: Span): Span | undefined {
  const text = span.text();
  return frame.context.bindings.has(text) ? frame.typeSpans?.get(text) : span;
}

export function invoke(
  machine: Machine,
  resolved: Resolved & { readonly defaults?: FunctionDeclaration },
  given: readonly Argument[],
  { self, call, callee }: Invocation,
): Operand {
  const { declaration, context, owner, defaults = declaration } = resolved;
  const { parameters, returns, name } = declaration;
  const returnType = returns ? resolveType(machine, returns, context) : undefined;
  const isReadable =
    declaration.hasBody &&
    !isTooCostly(machine, declaration) &&
    !isActive(machine.frame, declaration, context.bindings);
  const body = isReadable && isWorthReading(machine, resolved, given, self) ? declaration.body : undefined;
  if (!body) return callUnknown(machine, name.id, given, { self, declaration, returnType });
  const frame = newFrame(context, {
    function: declaration,
    caller: machine.frame,
    call,
    self:
      self && owner && !declaration.specifiers.has('static') ? { ...self, type: owner, isExpiring: false } : undefined,
    typeSpans: typeSpansOf(machine, declaration, callee),
    returnType: returns?.kind === 'referenceType' ? 'reference' : returnType,
  });
  const { steps } = machine;
  const result = runBody(machine, frame, body, () => {
    parameters.forEach((parameter, index) => {
      bind(machine, parameter, argumentAt(machine, given, index, defaults.parameters));
    });
    const last = parameters.at(-1);
    if (last && declaration.templateParameters?.at(-1)?.isPack && last.span.text().includes('...')) {
      frame.pack = {
        id: last.name.id,
        places: given.slice(parameters.length - 1).map(({ operand }) => materialize(machine, operand)),
      };
    }
    if (self && owner?.name === name.id)
      initializeMembers(machine, { ...self, type: owner }, owner, declaration.memberInitializers);
  });
  const cost = cached(machine.costs, declaration, () => ({ calls: 0, steps: 0 }));
  cost.calls++;
  cost.steps += machine.steps - steps;
  return frame.returnType === 'reference'
    ? { ...dereference(machine, result), ...(returnType?.kind !== 'unknown' && { type: returnType }) }
    : result;
}

/** The argument that was given, or else the default. */
export function argumentAt(
  machine: Machine,
  given: readonly Argument[],
  index: number,
  parameters: readonly Variable[],
): Argument | undefined {
  const expression = parameters[index]?.value;
  if (given[index] || !expression) return given[index];
  const operand = operandOf(machine, expression);
  const omittedAfter = index === given.length ? given.at(-1)?.expression : undefined;
  return { operand: operand.kind === 'number' ? { ...operand, omittedAfter } : operand, expression };
}

export function runBody(machine: Machine, frame: Frame, body: Block, prepare: () => void): Value {
  const { logic, path, alive } = machine;
  machine.within(frame, () =>
    inScope(machine, () => {
      prepare();
      executeAll(machine, body.statements);
      if (frame.function === machine.root) machine.rootLocals = [...frame.scope.variables.values()];
    }),
  );
  machine.path = machine.alive === alive ? path : logic.and(path, machine.alive);
  const results = frame.returns.flatMap(({ guard, value }) => (value ? [{ guard, value }] : []));
  if (results.length === 0 || machine.path === never)
    return typeof frame.returnType === 'object' && frame.returnType.name !== 'void'
      ? machine.unknown('result', frame.returnType)
      : zero();
  return results.length === 1 ? results[0]!.value : narrow(machine, choose(machine, results));
}

function parameterType(machine: Machine, written: Type): ResolvedType {
  const type = resolveType(machine, written);
  return type.kind === 'array' && !type.container && written.kind !== 'referenceType' ? pointerTo(type.of) : type;
}

export function bind(machine: Machine, parameter: Variable, argument: Argument | undefined): void {
  const { id } = parameter.name;
  const type = parameterType(machine, parameter.type);
  const from = argument?.operand.type;
  const isSameKind =
    from &&
    (type.kind === 'unknown' ||
      from.kind === 'unknown' ||
      (from.kind === type.kind && (type.kind !== 'scalar' || from === type)));
  let place: Place;
  if (!argument) place = machine.newPlace(machine.unknown(id, type), type, { space: 'unknown' });
  else if (parameter.type.kind === 'referenceType' && isSameKind && argument.operand.kind !== 'list') {
    place = { ...materialize(machine, argument.operand), isExpiring: false };
    if (place.type.kind === 'unknown') place = { ...place, type };
  } else {
    // A value that is only passed on keeps the place where it was computed.
    const isPassedOn = argument.operand.kind === 'place';
    place = localPlace(
      machine,
      isPassedOn ? convert(machine, argument, type) : initialValue(machine, argument, type),
      type,
      parameter,
    );
  }
  machine.frame.scope.variables.set(id, place);
}
