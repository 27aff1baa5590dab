// A kernel launch: the kernel's body runs once, for a thread whose indexes are symbols.
import { cached } from '../../syntax/cached';
import type { Call } from '../../syntax/ir';
import { optionsOf, under } from '../choices';
import { amountOf } from '../cpp/containers';
import { convert } from '../cpp/conversion';
import { invoke, isTooCostly } from '../cpp/invocation';
import { type Resolved, resolveCall } from '../cpp/overloads';
import { resolveType } from '../cpp/type-resolution';
import { callUnknown } from '../cpp/unknown-code';
import type { ActiveLaunch, Machine } from '../machine';
import type { Polynomial } from '../polynomial';
import { holdsTextures, texturesIn } from '../reach';
import { fieldOf, load, read } from '../store';
import { components, dim3Type, unsignedType } from '../types';
import { type Argument, type Value, fieldsOf, numberOf, zero } from '../values';
import { infer } from './inferred';

const axes = components.slice(0, 3);

export function launchKernel(
  machine: Machine,
  kernel: Value,
  shape: readonly Argument[],
  given: readonly Argument[],
  call: Call,
): Value {
  for (const { guard, value } of optionsOf(machine, kernel)) {
    under(machine, guard, () => {
      const resolved = value.kind === 'function' ? resolveCall(machine, value.callee, given) : undefined;
      if (!resolved?.declaration.hasBody || value.kind !== 'function')
        return void callUnknown(machine, 'kernel', given);
      const values = given.map(({ operand }) => load(machine, operand));
      const isRelevant =
        [
          value.callee.id,
          ...[...resolved.context.bindings.values(), ...values.map(({ type }) => type)].flatMap((type) =>
            typeof type === 'object' && type.kind === 'record' ? type.name : [],
          ),
        ].some((id) => machine.lookups.leadsToTextures(resolved.context.unit, id)) || values.some(holdsTextures);
      if (!isRelevant) return;

      const isSkipped = isTooCostly(machine, resolved.declaration) || isRepeat(machine, resolved, values);
      if (isSkipped) for (const object of values.flatMap((each) => texturesIn(each))) object.isFetched = true;
      if (isSkipped && machine.loopDepth > 0) return;

      const launch = runOnDevice(
        machine,
        resolved,
        shape,
        values,
        call,
        () => isSkipped || invoke(machine, resolved, given, { call, callee: value.callee }),
      );

      if (launch.fetches.length > 0)
        given.forEach((argument, index) => noticeHostMemory(machine, values[index]!, argument, call));
    });
  }
  return zero();
}

const maxReadings = 3;

/** Launching a kernel with the same textures and types over and over shows nothing new. */
function isRepeat(machine: Machine, { declaration, context }: Resolved, values: readonly Value[]): boolean {
  const objects = values
    .flatMap((value) => texturesIn(value))
    .map((object) => `${machine.objects.indexOf(object)}:${object.released}`);
  const types = [...context.bindings.values()].map((each) => (typeof each === 'number' ? '' : each.name));
  const counts = cached(machine.launchCounts, declaration, () => new Map<string, number>());
  const key = `${types.join()} ${objects.join()} ${machine.releases} ${objects.length === 0 ? machine.frame.statement?.text() : ''}`;
  counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts.get(key)! > maxReadings;
}

function noticeHostMemory(machine: Machine, value: Value, argument: Argument, call: Call): void {
  if (value.kind === 'fields')
    for (const field of value.fields.values()) noticeHostMemory(machine, field, argument, call);
  if (value.kind !== 'pointer' || value.target.cell.space !== 'host') return;
  if (!texturesIn(read(machine, value.target), false).some((object) => object.isFetched && !object.isUntracked)) return;
  machine.facts.incidents.push({
    kind: 'badHandle',
    problem: 'inHostMemory',
    at: call.span,
    name: argument.expression?.span.text() ?? 'argument',
  });
}

function extentOf(machine: Machine, name: string, argument: Argument | undefined): Polynomial[] {
  const size = argument && convert(machine, argument, dim3Type);
  return axes.map((axis) =>
    size
      ? amountOf(machine, fieldOf(machine, size, axis, unsignedType))
      : machine.symbol({ name: `${name}.${axis}`, isInteger: true, min: 1 }),
  );
}

/** Runs device code. Nothing that it does changes which paths the host is on. */
export function runOnDevice(
  machine: Machine,
  { declaration, context }: Resolved,
  shape: readonly Argument[],
  values: readonly Value[],
  call: Call | undefined,
  run: () => void,
): ActiveLaunch {
  const { path, alive, launch: outer, loopDepth } = machine;
  const [grid, block] = [extentOf(machine, 'gridDim', shape[0]), extentOf(machine, 'blockDim', shape[1])];
  const vector = (parts: readonly Polynomial[]): Value =>
    fieldsOf(
      dim3Type,
      parts.map((part, index) => [axes[index]!, numberOf(part, unsignedType)]),
    );
  const indexes = (name: string, extent: readonly Polynomial[]): Value =>
    vector(
      extent.map((size, index) =>
        machine.symbol({
          name: `${name}.${axes[index]}`,
          isInteger: true,
          role: 'thread',
          min: 0,
          max: size.bounds[1] - 1,
        }),
      ),
    );
  const onThisPath = <T>(work: () => T): T => {
    machine.path = path;
    return work();
  };
  const launch: ActiveLaunch = {
    kernel: declaration,
    call,
    templateArguments: declaration.templateParameters?.map(({ id }) => context.bindings.get(id)) ?? [],
    grid: call ? grid : [],
    block: call ? block : [],
    sharedBytes: shape[2] && amountOf(machine, load(machine, shape[2].operand)),
    arguments: () =>
      onThisPath(() =>
        declaration.parameters.map(({ type }, index) =>
          infer(machine, values[index], resolveType(machine, type, context)),
        ),
      ),
    globals: () =>
      onThisPath(
        () => new Map([...launch.globalsRead].map(([name, { value, type }]) => [name, infer(machine, value, type)])),
      ),
    fetches: [],
    stores: [],
    limits: [],
    usesParity: false,
    builtIns: new Map(
      Object.entries({
        gridDim: vector(grid),
        blockDim: vector(block),
        blockIdx: indexes('blockIdx', grid),
        threadIdx: indexes('threadIdx', block),
      }),
    ),
    globalsRead: new Map(),
  };
  if (call || declaration.specifiers.has('__global__')) machine.facts.launches.push(launch);
  [machine.launch, machine.loopDepth] = [launch, 0];
  run();
  [machine.path, machine.alive, machine.launch, machine.loopDepth] = [path, alive, outer, loopDepth];
  return launch;
}
