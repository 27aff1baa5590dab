// Descriptors that CUDA reads before they are complete, or that change after it has read them.
import { cached } from '../../syntax/cached';
import type { Call, Span } from '../../syntax/ir';
import { variantsOf } from '../choices';
import type { Incident } from '../facts';
import type { Frame, Machine } from '../machine';
import { fieldOf } from '../store';
import { type Argument, type Place, type Value, constantOf } from '../values';
import { pointee } from './memory';
import { Reader } from './reader';

export interface DescriptorWatch {
  readonly path: readonly string[];
  readonly create: Call;
  readonly frame: Frame;
  readonly createStatement?: Span;
  /** Changes that nothing has read since, with the number of launches before each. */
  readonly unread: Map<Span, { readonly statement?: Span; readonly launches: number; readonly frame: Frame }>;
  readonly wereRead: Set<Span>;
}

function watchesOver(machine: Machine, { cell, path }: Place): DescriptorWatch[] {
  return machine.watches.get(cell)?.filter((watch) => watch.path.every((key, depth) => path[depth] === key)) ?? [];
}

export function watchDescriptor(machine: Machine, argument: Argument | undefined, create: Call): void {
  const place = pointee(machine, argument);
  const [earlier] = watchesOver(machine, place);
  const { frame } = machine;
  const watch = {
    path: place.path,
    create,
    frame,
    createStatement: frame.statement,
    unread: new Map(),
    wereRead: earlier?.wereRead ?? new Set<Span>(),
  };
  machine.watches.set(place.cell, [
    ...cached(machine.watches, place.cell, () => []).filter((other) => other !== earlier),
    watch,
  ]);
}

export function noticeRead(machine: Machine, place: Place): void {
  for (const { unread, wereRead } of watchesOver(machine, place)) {
    for (const at of unread.keys()) wereRead.add(at);
    unread.clear();
  }
}

export function noticeWrite(machine: Machine, place: Place, value: Value, at: Span): void {
  for (const watch of watchesOver(machine, place)) {
    const old = place.path.reduce((whole, key) => fieldOf(machine, whole, key), place.cell.value);
    const isSame = constantOf(value) !== undefined && constantOf(value) === constantOf(old);
    const { frame, facts } = machine;
    const isField = place.path.length > watch.path.length && !(place.type.kind !== 'scalar' && constantOf(value) === 0);
    // The maker of an object may clear a lasting descriptor for its next use.
    const isCleared =
      constantOf(value) === 0 && frame === watch.frame && place.cell.owner !== frame && frame.function !== machine.root;
    const isRestored = !!frame.function?.name.id.startsWith('~');
    if (isField && !isSame && !isCleared && !isRestored && !watch.unread.has(at))
      watch.unread.set(at, { statement: frame.statement, launches: facts.launches.length, frame });
  }
}

/** A change counts where a kernel ran after it, or where the function that created the texture made it and returned. */
export function lateChanges(machine: Machine): Incident[] {
  return [...machine.watches].flatMap(([cell, watches]) =>
    watches.flatMap(({ unread, wereRead, create, createStatement, frame }) =>
      [...unread].flatMap(([at, change]): Incident[] => {
        const isInSameCall = change.frame === frame;
        const mayBeReadLater = !machine.isWholeProgram && !cell.owner && !isInSameCall;
        const matters = machine.facts.launches.length > change.launches || (isInSameCall && !machine.isWholeProgram);
        if (wereRead.has(at) || mayBeReadLater || !matters) return [];
        return [
          {
            kind: 'changedAfterCreate',
            at,
            create,
            ...(isInSameCall && { statement: change.statement, createStatement }),
          },
        ];
      }),
    ),
  );
}

/** Reports the `needed` fields of the descriptor that `argument` points to which nothing has written. */
export function noticeUninitialized(
  machine: Machine,
  argument: Argument | undefined,
  call: Call,
  needed: (descriptor: Reader) => readonly (readonly string[])[],
): void {
  const variants = variantsOf(machine, (pick) => {
    const descriptor = Reader.of(machine, pick, argument).target;
    return needed(descriptor).filter((path) => descriptor.get(...path).isUninitialized);
  });
  const [first] = variants;
  if (!first || !argument?.expression || variants.some(({ value }) => value.length === 0)) return;
  const { cell, path } = pointee(machine, argument);
  machine.facts.incidents.push({
    kind: 'uninitialized',
    at: call.span,
    descriptor: argument.expression.span.text().replace(/^&\s*/, ''),
    fields: first.value.map((field) => field.join('.').replace(/\.(\d)/, '[$1]')),
    declarator: path.length === 0 ? cell.declarator : undefined,
  });
}
