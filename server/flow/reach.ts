// What can be reached from a value, and what becomes of it in code that analysis cannot read.
import { carrierNames, isCudaRecord, mentionsAny } from './cuda/declarations';
import type { Machine } from './machine';
import { read, write } from './store';
import type { ResolvedType } from './types';
import { type Cell, type Definite, type Place, type TextureObject, type Value, constantOf } from './values';

/** Whether `test` holds for the value, one of its parts, or, given `seen`, anything that those point to. */
function reaches(value: Value, test: (part: Definite) => boolean, seen: Set<Cell> | undefined): boolean {
  if (value.kind === 'choice') return value.options.some((option) => reaches(option.value, test, seen));
  if (test(value)) return true;
  if (value.kind === 'fields') return [...value.fields.values()].some((part) => reaches(part, test, seen));
  if (value.kind === 'list') {
    return value.items.some(({ operand }) =>
      reaches(operand.kind === 'place' ? operand.cell.value : operand, test, seen),
    );
  }
  if (value.kind !== 'pointer' || !seen || seen.has(value.target.cell)) return false;
  const { cell } = value.target;
  seen.add(cell);
  const cells = cell.forwards?.map((forward) => forward.value.cell) ?? [cell];
  return cells.some((each) => reaches(each.value, test, seen));
}

export function concernsTextures(type: ResolvedType): boolean {
  if (type.kind === 'pointer') return concernsTextures(type.to);
  if (type.kind === 'record' && type.declaration)
    return (
      type.declaration.members?.some(
        (member) => member.kind === 'variable' && mentionsAny(member.type, carrierNames),
      ) ?? false
    );
  if (type.kind === 'array') return concernsTextures(type.of);
  return type.kind === 'handle' || isCudaRecord(type);
}

export function holdsTextures(value: Value): boolean {
  return reaches(
    value,
    (part) => part.kind === 'texture' || part.kind === 'lambda' || concernsTextures(part.type),
    new Set(),
  );
}

export function texturesIn(value: Value, followsPointers = true): TextureObject[] {
  const found: TextureObject[] = [];
  reaches(
    value,
    (part) => part.kind === 'texture' && found.push(part.object) < 0,
    followsPointers ? new Set() : undefined,
  );
  return found;
}

/** Unseen code got hold of these textures, and may destroy or keep them. */
export function loseTrack(value: Value): void {
  for (const object of texturesIn(value)) object.isUntracked = true;
}

function doubted(machine: Machine, value: Value, name: string): Value {
  if (value.kind === 'choice')
    return holdsTextures(value) && value.type.kind === 'handle' ? value : machine.unknown(name, value.type);
  if (value.kind === 'blank' || constantOf(value) !== undefined) return machine.unknown(name, value.type);
  if (value.kind !== 'fields') return value;
  const fields = new Map([...value.fields].map(([key, part]) => [key, doubted(machine, part, key)]));
  return { ...value, fields, base: value.base.kind === 'blank' ? machine.opaque(name, value.type) : value.base };
}

/** Unseen code may have written here. Constants go, since they would mislead; symbols and handles claim little. */
export function doubt(machine: Machine, place: Place, name: string, isTotal = false): void {
  const value = read(machine, place);
  loseTrack(value);
  const unsure = isTotal || value.kind === 'blank' ? machine.unknown(name, place.type) : doubted(machine, value, name);
  write(machine, place, unsure.kind === 'unknown' ? { ...unsure, slot: place.slot } : unsure);
}
