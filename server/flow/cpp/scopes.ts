// Finding declarations from inside a function: in classes and their bases, and in namespaces.
import { cached } from '../../syntax/cached';
import type { Declaration, Name, RecordDeclaration, Variable } from '../../syntax/ir';
import { cudaFields } from '../cuda/declarations';
import type { Context, Machine } from '../machine';
import { ownerOf } from '../names';
import { type RecordType, type ResolvedType, components, noBindings, unknownType } from '../types';
import { isTuple, tupleField } from './containers';
import { resolveType } from './type-resolution';

export interface Member {
  readonly declaration: Declaration;
  readonly owner: RecordType;
}

export interface Field {
  readonly type: ResolvedType;
  readonly member?: Member & { readonly declaration: Variable };
}

/** The context of a declaration at namespace scope. */
export function contextOf(machine: Machine, declaration: Declaration, from = machine.frame.context): Context {
  const unit = machine.lookups.unitOf(declaration.file, from.unit);
  return { unit, namespaces: declaration.namespaces, bindings: noBindings };
}

/** The context of a class's members. */
export function contextIn(machine: Machine, record: RecordType): Context {
  const outer = record.declaration ? contextOf(machine, record.declaration) : machine.frame.context;
  return { ...outer, bindings: record.bindings, record };
}

const baseLists = new WeakMap<RecordType, readonly RecordType[]>();

export function basesOf(machine: Machine, record: RecordType): readonly RecordType[] {
  if (!record.declaration?.bases.length) return [];
  let bases = baseLists.get(record);
  if (!bases) {
    baseLists.set(record, []);
    const context = { ...contextIn(machine, record), record: undefined };
    const resolved = record.declaration.bases.map((base) => resolveType(machine, base, context));
    bases = resolved.filter(
      (base): base is RecordType => base.kind === 'record' && !derivesFrom(machine, base, record),
    );
    baseLists.set(record, bases);
  }
  return bases;
}

export function derivesFrom(machine: Machine, record: RecordType, base: RecordType): boolean {
  const isSame = record.declaration ? record.declaration === base.declaration : record.name === base.name;
  return isSame || basesOf(machine, record).some((parent) => derivesFrom(machine, parent, base));
}

const memberIndexes = new WeakMap<RecordDeclaration, Map<string, Declaration[]>>();

function membersByName(record: RecordDeclaration): ReadonlyMap<string, readonly Declaration[]> {
  let index = memberIndexes.get(record);
  if (!index) {
    memberIndexes.set(record, (index = new Map<string, Declaration[]>()));
    for (const member of record.members?.filter(({ specifiers }) => !specifiers.has('friend')) ?? []) {
      for (const { id } of [member.name, ...(member.kind === 'enum' ? member.enumerators : [])])
        cached(index, id, () => []).push(member);
    }
  }
  return index;
}

/** The members of that name in the nearest class that has any. */
export function findMembers(machine: Machine, owner: RecordType, id: string): readonly Member[] {
  const own = (owner.declaration && membersByName(owner.declaration).get(id)) ?? [];
  if (own.length > 0) return own.map((declaration) => ({ declaration, owner }));
  return basesOf(machine, owner).flatMap((base) => findMembers(machine, base, id));
}

const fieldLists = new WeakMap<ResolvedType, ReadonlyMap<string, Field>>();

/** The fields of an object in their order, those of its bases first. */
export function fieldsOfType(machine: Machine, type: ResolvedType): ReadonlyMap<string, Field> {
  let fields = fieldLists.get(type);
  if (!fields) fieldLists.set(type, (fields = new Map(listFields(machine, type))));
  return fields;
}

function listFields(machine: Machine, type: ResolvedType): (readonly [string, Field])[] {
  if (type.kind === 'vector') return components.slice(0, type.count).map((id) => [id, { type: type.element }]);
  if (type.kind !== 'record') return [];
  if (isTuple(type))
    return type.templateArguments.map((part, index) => [
      tupleField(index),
      { type: typeof part === 'number' ? unknownType : part },
    ]);
  if (!type.declaration) return Object.entries(cudaFields(type)).map(([id, field]) => [id, { type: field }]);
  const context = contextIn(machine, type);
  const own = (type.declaration.members ?? []).flatMap((declaration): (readonly [string, Field])[] => {
    if (declaration.kind !== 'variable' || declaration.specifiers.has('static')) return [];
    let resolved: ResolvedType | undefined;
    const field = {
      member: { declaration, owner: type },
      get type(): ResolvedType {
        return (resolved ??= resolveType(machine, declaration.type, context));
      },
    };
    return [[declaration.name.id, field]];
  });
  return [...basesOf(machine, type).flatMap((base) => [...fieldsOfType(machine, base)]), ...own];
}

function isOutOfLineMember(machine: Machine, declaration: Declaration, unit: string): boolean {
  const owner = ownerOf(declaration);
  return owner !== undefined && machine.lookups.visible(unit, owner).some(({ kind }) => kind === 'record');
}

function namespacesOf({ namespaces, name }: Declaration): string[] {
  return [...namespaces, ...name.qualifiers.map(({ id }) => id)].filter((id) => id !== '');
}

const libraryNamespaces = new Set(['std', 'thrust', 'cub', 'cuda', 'cv', 'boost']);

/** The declarations at namespace scope that a name stands for: those of the innermost namespace that has any. */
export function findVisible(machine: Machine, name: Name, context: Context): readonly Declaration[] {
  const all = machine.lookups.visible(context.unit, name.id);
  if (all.length === 0) return all;
  const qualifier = name.qualifiers.at(-1)?.id;
  const candidates = all.filter((declaration) => {
    if (isOutOfLineMember(machine, declaration, context.unit)) return false;
    return !qualifier || namespacesOf(declaration).at(-1) === qualifier || declaration.name.id === qualifier;
  });
  // A namespace may have taken the name over with `using`.
  if (candidates.length === 0 && qualifier && !libraryNamespaces.has(qualifier))
    return all.filter((each) => each.kind !== 'function' && !isOutOfLineMember(machine, each, context.unit));
  if (candidates.length < 2) return candidates;
  const here = context.namespaces.filter((id) => id !== '');
  const byNearness = new Map<number, Declaration[]>();
  for (const declaration of candidates) {
    const home = namespacesOf(declaration).slice(0, qualifier ? -name.qualifiers.length : undefined);
    const encloses = home.every((id, depth) => here[depth] === id);
    cached(byNearness, encloses ? home.length : -1, () => []).push(declaration);
  }
  return byNearness.get(Math.max(...byNearness.keys()))!;
}
