// A kernel's argument as a plain tree, for those who set up a launch like the program's own.
import { asNumber, optionsOf, variantsOf } from '../choices';
import { fieldsOfType } from '../cpp/scopes';
import type { Inferred } from '../facts';
import type { Machine } from '../machine';
import { asPointer, fieldOf, pointerFact } from '../store';
import { type ResolvedType, pointerTo } from '../types';
import type { Value } from '../values';
import { isReference } from './declarations';
import { Reader } from './reader';
import { describeReference } from './references';

const maxDepth = 8;

export function infer(machine: Machine, given: Value | undefined, declared: ResolvedType, depth = 0): Inferred {
  // Of several options, one that holds something says most.
  const options = given ? optionsOf(machine, given).map((option) => option.value) : [];
  const value = options.find(({ kind }) => kind !== 'blank' && kind !== 'unknown') ?? options[0];
  const written =
    depth === 0 && declared.kind === 'array' && !declared.container && value?.kind === 'pointer'
      ? pointerTo(declared.of)
      : declared;
  const type = written.kind === 'unknown' && value ? value.type : written;
  if (!value || depth > maxDepth) return { kind: 'unknown', type };
  const [texture] = isReference(value.type)
    ? variantsOf(machine, (pick) => describeReference(machine, new Reader(machine, pick, value))).flatMap(
        (variant) => variant.value ?? [],
      )
    : value.kind === 'texture'
      ? variantsOf(machine, (pick) => pick.among(value.object.variants)).flatMap((variant) => variant.value ?? [])
      : [];
  if (texture) return { kind: 'texture', type, texture };
  if (type.kind === 'scalar' && (value.kind !== 'blank' || value.isZero))
    return { kind: 'number', type, amount: asNumber(machine, value).amount };
  const pointer = type.kind === 'pointer' ? asPointer(machine, value) : undefined;
  if (pointer && type.kind === 'pointer') {
    const held = pointer.target.cell.value;
    const content =
      held.kind === 'fields' && pointer.index
        ? infer(machine, held, { kind: 'array', name: `${type.to.name}[]`, of: type.to }, depth + 1)
        : undefined;
    return { kind: 'pointer', type, pointer: pointerFact(pointer), content };
  }
  const parts: [string, ResolvedType][] =
    type.kind === 'array'
      ? [...(value.kind === 'fields' ? value.fields.keys() : [])]
          .filter((key) => /^[?\d]/.test(key))
          .map((key) => [key, type.of])
      : [...(isReference(type) ? [] : fieldsOfType(machine, type))].map(([id, field]) => [id, field.type]);
  if (parts.length === 0) return { kind: 'unknown', type, id: value.kind === 'unknown' ? value.id : undefined };
  const fields = parts.map(
    ([key, part], index) =>
      [
        key.startsWith('?') ? `${index}` : key,
        infer(machine, fieldOf(machine, value, key, part), part, depth + 1),
      ] as const,
  );
  return { kind: 'fields', type, fields: new Map(fields) };
}
