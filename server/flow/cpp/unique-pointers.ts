// The end of a local `std::unique_ptr`. One that may have handed its object on is left alone.
import type { Machine } from '../machine';
import { dereference, read } from '../store';
import type { ResolvedType } from '../types';
import type { Place } from '../values';
import { callMethod } from './calls';
import { defaultValue, destroy } from './objects';

export const isUniquePointer = (type: ResolvedType): boolean => type.kind === 'pointer' && type.name === 'unique_ptr';

export function destroyUniquePointer(machine: Machine, place: Place): void {
  const { type, cell } = place;
  const held = read(machine, place);
  if (type.kind !== 'pointer' || cell.isMovedFrom || (held.kind !== 'pointer' && held.kind !== 'array')) return;
  if (type.deleter) callMethod(machine, defaultValue(machine, type.deleter, true), 'operator()', [{ operand: held }]);
  else if (held.kind === 'pointer' && !held.index) destroy(machine, dereference(machine, held), held.element);
}
