// One run of the interpreter, from one function whose arguments are unknown.
import type { FunctionDeclaration } from '../syntax/ir';
import { invoke } from './cpp/invocation';
import type { Resolved } from './cpp/overloads';
import { contextIn, contextOf } from './cpp/scopes';
import { completeBindings } from './cpp/templates';
import { namedType, recordType, resolveType } from './cpp/type-resolution';
import { lateChanges } from './cuda/descriptor-watch';
import { runOnDevice } from './cuda/launch';
import { leaks } from './cuda/lifetime';
import { publishReferences } from './cuda/references';
import type { Facts, FetchFact, TextureFact } from './facts';
import { Exhausted } from './logic';
import { Lookups } from './lookups';
import { Machine, type Stored } from './machine';
import type { Names } from './names';
import { load } from './store';
import { type RecordType, noBindings, pointerTo } from './types';
import type { Place, Slot, Value } from './values';

export interface Run {
  readonly root: FunctionDeclaration;
  readonly facts: Facts;
  readonly lookups: Lookups;
  /** The functions that it read to their end. */
  readonly finished: ReadonlySet<FunctionDeclaration>;
  readonly stored: readonly (readonly [Slot, Stored])[];
  readonly wanted: ReadonlyMap<FetchFact | TextureFact, Slot>;
  /** Whether the root's callers would add to what is known of its textures. They cannot where it alone is too much. */
  readonly needsCallers: boolean;
  readonly steps: number;
}

function ownerType(machine: Machine, root: FunctionDeclaration): RecordType | undefined {
  const context = contextOf(machine, root);
  const { parent, name } = root;
  if (parent && !parent.name.templateArguments) {
    const bindings = completeBindings(machine, parent, noBindings, context);
    return recordType(machine, parent, bindings, [...bindings.values()]);
  }
  const last = parent?.name ?? name.qualifiers.at(-1);
  const bindings = completeBindings(machine, parent ?? root, noBindings, context);
  const type =
    last && namedType(machine, { ...last, qualifiers: name.qualifiers.slice(0, -1) }, { ...context, bindings });
  return type?.kind === 'record' && type.declaration ? type : undefined;
}

function interpret(machine: Machine, declaration: FunctionDeclaration): void {
  const owner = ownerType(machine, declaration);
  const home = owner ? contextIn(machine, owner) : contextOf(machine, declaration);
  // The callers choose the template's arguments, whatever its defaults are.
  const unknowns = declaration.templateParameters?.map(({ id }) => [id, { kind: 'unknown', name: id }] as const) ?? [];
  const context = { ...home, bindings: new Map([...home.bindings, ...unknowns]) };
  const resolved: Resolved = { declaration, owner, context, score: 0 };
  const outside = (name: string, type: Value['type']): Place =>
    machine.newPlace(machine.unknown(name, type), type, { space: 'unknown' });
  const given = declaration.parameters.map(({ name, type }) => {
    const resolvedType = resolveType(machine, type, context);
    return {
      operand: outside(
        name.id,
        resolvedType.kind === 'array' && !resolvedType.container ? pointerTo(resolvedType.of) : resolvedType,
      ),
    };
  });
  let result: Value | undefined;
  const call = (): void => {
    result = load(machine, invoke(machine, resolved, given, { self: owner && outside('this', owner) }));
  };
  const { specifiers } = declaration;
  if (specifiers.has('__global__') || (specifiers.has('__device__') && !specifiers.has('__host__'))) {
    runOnDevice(
      machine,
      resolved,
      [],
      given.map(({ operand }) => operand.cell.value),
      undefined,
      call,
    );

    return;
  }
  call();
  publishReferences(machine);
  machine.facts.incidents.push(...lateChanges(machine));
  if (machine.hasSkippedCode) return;
  machine.facts.incidents.push(...leaks(machine, result ? [result] : []));
  const isOrphan = machine.objects.some((object) => !object.isFetched && !object.isUntracked);
  if (isOrphan && machine.isWholeProgram) machine.facts.incidents.push(...machine.emptyFetches);
}

const isSettled = ({ format, sampler, isSurface }: TextureFact): boolean =>
  !!format.value && (isSurface || (!!sampler.filter.value && !!sampler.read.value));

export function runFrom(root: FunctionDeclaration, names: Names): Run {
  const lookups = new Lookups(names, root.file);
  const machine = new Machine(lookups, root, lookups.unitOf(root.file, ''));
  let isComplete = false;
  try {
    interpret(machine, root);
    isComplete = true;
  } catch (error) {
    // Code too large or too deep gives fewer facts, not a failure.
    if (!(error instanceof Exhausted || error instanceof RangeError)) throw error;
  }
  const steps = machine.steps + machine.logic.effort;
  // Some facts are worked out on demand, and need steps of their own.
  machine.steps = 0;
  machine.logic.relax();
  const finished = new Set(machine.costs.keys());
const { facts, stored, wanted, objects } = machine;
  const isOpen =
    objects.some(
      ({ releasedAt, call }) =>
        releasedAt.length === 0 &&
        !facts.incidents.some(({ at, kind }) => kind === 'neverDestroyed' && at === call.span),
    ) ||
    facts.creations.some((variants) => variants.some(({ fact }) => !isSettled(fact))) ||
    facts.fetches.some(({ samples }) => samples.every(({ fact }) => !fact.texture)) ||
    (facts.arrays.length > 0 && facts.creations.length === 0);
  return { root, facts, lookups, finished, stored, wanted, steps, needsCallers: isOpen && isComplete };
}
