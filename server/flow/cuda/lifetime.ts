// When objects and their resources end, and what the program does with them afterwards or never does.
import type { Call, Expression, Span } from '../../syntax/ir';
import { optionsOf } from '../choices';
import type { Incident, TextureFact } from '../facts';
import { type Guard, never } from '../logic';
import type { Frame, Machine } from '../machine';
import { texturesIn } from '../reach';
import type { Lifetime, Place, TextureObject, Value } from '../values';

export function beginLifetime({ path }: Machine): Lifetime {
  return { created: path, released: never, surelyReleased: never, releasedAt: [] };
}

function isReleased({ logic, path, isWholeProgram }: Machine, lifetime: Lifetime | undefined): lifetime is Lifetime {
  const overlap = logic.and(path, lifetime?.surelyReleased ?? never);
  // Callers that are not seen may keep a release on one path and a use on another apart.
  return overlap !== never && !logic.isGuess(overlap) && (isWholeProgram || overlap === path);
}

/** Reports a use, on the current path, of an object or a resource that is gone. */
export function noticeUse(
  machine: Machine,
  use: 'fetch' | 'create',
  at: Span,
  texture: TextureFact,
  object?: TextureObject,
): void {
  const resource = texture.array ?? texture.pointer?.memory;
  const lifetime = [object, resource && machine.lifetimes.get(resource)].find((each) => isReleased(machine, each));
  if (!lifetime) return;
  const released = lifetime === object ? 'object' : 'resource';
  machine.facts.incidents.push({
    kind: 'usedAfterRelease',
    at,
    use,
    released,
    releasedAt: [...lifetime.releasedAt],
    texture,
    launch: machine.launch?.call,
  });
}

function release(machine: Machine, lifetime: Lifetime, guard: Guard, at: Span | undefined): void {
  const { logic, uncountedTurn = never, alive } = machine;
  const isEveryTurn = logic.without(logic.and(logic.and(uncountedTurn, alive), lifetime.created), guard) === never;
  machine.releases++;
  lifetime.released = logic.or(lifetime.released, guard);
  if (isEveryTurn) lifetime.surelyReleased = logic.or(lifetime.surelyReleased, guard);
  if (at) lifetime.releasedAt.push(at);
}

export function destroyObject(machine: Machine, handle: Value, call: Call, isSurface: boolean): void {
  const { logic, path } = machine;
  for (const { guard, value } of optionsOf(machine, handle)) {
    if (value.kind !== 'texture') continue;
    const { object } = value;
    const here = logic.and(path, guard);
    const texture = object.variants[0]?.value;
    if (!texture || logic.isGuess(here)) {
      object.isUntracked = true;
      continue;
    }
    if (texture.isSurface !== isSurface) {
      machine.facts.incidents.push({ kind: 'badHandle', problem: 'wrongKind', at: call.span, name: texture.name });
    } else if (logic.implies(here, object.surelyReleased)) {
      machine.facts.incidents.push({
        kind: 'usedAfterRelease',
        at: call.span,
        use: 'destroy',
        released: 'object',
        releasedAt: [...object.releasedAt],
        texture,
      });
    }
    for (let frame: Frame | undefined = machine.frame; frame; frame = frame.caller) {
      if (frame.function?.name.id !== 'main') object.bypasses.push(...frame.returns);
      object.bypasses.push({ guard: frame.jumps.get('continue') ?? never });
    }
    release(machine, object, here, call.span);
  }
}

export function freeResource(machine: Machine, handle: Value, at: Span | undefined): void {
  for (const { guard, value } of optionsOf(machine, handle)) {
    const resource =
      value.kind === 'array' ? value.array : value.kind === 'pointer' ? value.target.cell.memory : undefined;
    const lifetime = resource && machine.lifetimes.get(resource);
    if (lifetime && !machine.logic.isGuess(guard))
      release(machine, lifetime, machine.logic.and(machine.path, guard), at);
  }
}

/** Host code that assigns to a `__device__` variable only changes its own shadow of it. */
export function noticeAssignment(machine: Machine, { cell, slot }: Place, value: Value, assignment: Expression): void {
  if (machine.launch || !cell.isGlobal || cell.space !== 'device' || value.kind !== 'texture') return;
  machine.facts.incidents.push({
    kind: 'badHandle',
    problem: 'setOnHost',
    at: assignment.span,
    name: slot?.name ?? 'handle',
  });
}

/** At the end of a run: the objects that it never destroyed. `results` are the values that outlive it. */
export function leaks(machine: Machine, results: readonly Value[]): Incident[] {
  const { logic, alive } = machine;
  const holders = [...machine.globals.values(), ...(machine.isWholeProgram ? machine.rootLocals : [])].map(
    ({ cell }) => cell.value,
  );
  const reachable = new Set([...holders, ...results].flatMap((value) => texturesIn(value)));
  return machine.objects.flatMap((object): Incident[] => {
    const texture = object.variants[0]?.value;
    const remaining = logic.without(logic.and(object.created, alive), object.released);
    if (!texture || object.isUntracked || remaining === never || (object.isOwned && !object.isOverwritten)) return [];
    const leak = { kind: 'neverDestroyed', at: object.call.span, texture } as const;
    const isKept = reachable.has(object);
    if (object.released === never)
      return isKept && !machine.isWholeProgram
        ? []
        : [{ ...leak, fate: isKept ? 'kept' : 'lost', scopeEnd: object.isOverwritten ? undefined : object.scopeEnd }];
    const bypass = object.bypasses.find(({ guard }) => logic.overlaps(guard, remaining) && !logic.isGuess(guard));
    return bypass && !isKept ? [{ ...leak, fate: 'skipped', exit: bypass.at, scopeEnd: object.scopeEnd }] : [];
  });
}
