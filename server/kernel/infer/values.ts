// Builds the value of a parameter or a variable from its type, taking from the host code whatever it gives.
import type { DataSource, ScalarType, Value } from '../../../model/launch';
import { encodeValue } from '../../../model/value-layout';
import { isReference } from '../../flow/cuda/declarations';
import type { Inferred, MemoryFact, TextureFact } from '../../flow/facts';
import type * as flow from '../../flow/types';
import { builtInType, channelsOf, components, sizeOf, unknownType } from '../../flow/types';
import type { Span, Variable } from '../../syntax/ir';
import { libraryTypes } from '../cut/library-names';
import type { Assumptions } from './assumptions';
import type { BufferNeed } from './buffers';
import type { DeviceTypes } from './device-types';
import { isNamedAsMatrix } from './guesses';
import type { Origins } from './origins';
import { type FieldValue, recordValue } from './record-layout';

/** Structs that point to structs are followed this far. */
const deepestPointer = 3;
/** All of constant memory, in floats. A longer array can only be a whole variable, whose rest stays as it is. */
const longestArray = 16_384;
/** How many elements of an array of handles or pointers get a texture or a buffer, where the host does not say. */
const guessedTargets = 8;
/** In memory, those are repeated up to this many elements, as for a pointer to each row of a picture. */
const repeatedTargets = 256;

/** Room for one element of a type that is not in the project, such as a random generator's state. */
const opaqueBytes = 64;

const nullPointer: Value = { kind: 'scalar', type: 'u64', value: 0 };

/** One place in a launch that needs a value. */
export interface Slot {
  /** `arguments` or `symbols`. */
  readonly group: string;
  /** With dots, as in `scene.lights.0`. */
  readonly name: string;
  readonly type: flow.ResolvedType;
  readonly inferred?: Inferred;
  /** The host code that gives the value. */
  readonly at?: Span;
  readonly depth: number;
  /** What an unknown number is, where its name should not decide. */
  readonly filler?: (lane: number) => number;
}

export interface Handle {
  readonly name: string;
  readonly type: flow.ResolvedType;
  readonly isSurface: boolean;
  readonly fact?: TextureFact;
  readonly unknownId?: number;
}

function scalarTypeOf({ numeric, bytes }: flow.ScalarType): ScalarType {
  return `${numeric === 'float' ? 'f' : numeric === 'signed' ? 's' : 'u'}${bytes * 8}` as ScalarType;
}

export function isWhollyKnown(inferred: Inferred | undefined): boolean {
  if (inferred?.kind !== 'fields') return inferred?.kind === 'number' && inferred.amount.value !== undefined;
  const length = inferred.type.kind === 'array' ? (inferred.type.length ?? 1) : 1;
  return inferred.fields.size >= length && [...inferred.fields.values()].every(isWhollyKnown);
}

/** A surface reference is declared with `void` for its texel. */
function isVoid(argument: flow.ResolvedType | number | undefined): boolean {
  return typeof argument === 'object' && argument.name === 'void';
}

function withLibraryTypes(type: flow.ResolvedType): flow.ResolvedType {
  return (type.kind === 'unknown' && builtInType(libraryTypes.get(type.name) ?? '')) || type;
}

function part(slot: Slot, key: string, type: flow.ResolvedType): Slot {
  const inferred = slot.inferred?.kind === 'fields' ? slot.inferred.fields.get(key) : undefined;
  return { ...slot, name: `${slot.name}.${key}`, type, inferred };
}

export class ValueBuilder {
  readonly handles: Handle[] = [];
  readonly buffers: BufferNeed[] = [];

  constructor(
    private readonly types: DeviceTypes,
    private readonly standIns: ReadonlyMap<Variable, number>,
    private readonly isWritten: (name: string, memory: MemoryFact | undefined) => boolean,
    private readonly assumptions: Assumptions,
    private readonly origins: Origins,
  ) {}

  isOpaque(type: flow.ResolvedType): boolean {
    return withLibraryTypes(type).kind === 'unknown';
  }

  value(given: Slot): Value {
    const type = withLibraryTypes(given.type);
    const slot = { ...given, type };
    switch (type.kind) {
      case 'scalar':
        if (slot.inferred?.kind === 'texture') return this.handle(slot, false);
        return { kind: 'scalar', type: scalarTypeOf(type), value: this.number(slot, type, 0) };
      case 'vector': {
        const lanes = components.slice(0, type.count).map((key) => part(slot, key, type.element));
        const values = lanes.map((lane, index) => this.number(lane, type.element, index));
        this.origins.record(`${slot.group}.${slot.name}`, isWhollyKnown(slot.inferred), slot.at);
        return { kind: 'vector', type: scalarTypeOf(type.element), values };
      }
      case 'handle':
        return type.of === 'array' ? nullPointer : this.handle(slot, type.of === 'surface');
      case 'pointer':
        return this.pointer(slot, withLibraryTypes(type.to));
      case 'array':
        return { kind: 'array', items: this.items(slot, type.of, Math.min(type.length ?? 0, longestArray)) };
      case 'record':
        return isReference(type) ? this.handle(slot, isVoid(type.templateArguments[0])) : this.struct(slot, type);
      case 'unknown':
        return nullPointer;
    }
  }

  private number(slot: Slot, type: flow.ScalarType, lane: number): number {
    const amount = slot.inferred?.kind === 'number' ? slot.inferred.amount : undefined;
    this.origins.record(`${slot.group}.${slot.name}`, amount?.value !== undefined, slot.at);
    const isInteger = type.numeric !== 'float';
    const name = slot.name
      .split('.')
      .slice(/\.([xyzw]|\d+)$/.test(slot.name) ? -2 : -1)
      .join('.');
    const isOpen = !amount || !this.assumptions.isSettled(amount);
    if (isOpen && slot.filler) return slot.filler(lane);
    if (isOpen && type.numeric === 'bool') return 0;
    const value = amount ? this.assumptions.valueOf(amount, name) : this.assumptions.guess(name, isInteger);
    return !Number.isFinite(value) ? 1 : isInteger ? Math.trunc(value) : value;
  }

  /** Unknown floats are an identity where the name suggests a matrix, and otherwise weights that add up to one. */
  private items(slot: Slot, of: flow.ResolvedType, length: number): Value[] {
    const lanes = channelsOf(of);
    const filler = (index: number): Slot['filler'] => {
      if (!lanes) return slot.filler;
      if (lanes.element.numeric !== 'float') return length > components.length ? () => 0 : slot.filler;
      if (!isNamedAsMatrix(slot.name)) return slot.filler ?? (() => 1 / length);
      const row = /\.(\d+)$/.exec(slot.name)?.[1];
      const columns =
        lanes.count > 1 ? lanes.count : length % 4 === 0 && length > 4 ? 4 : Math.round(Math.sqrt(length));
      return (lane) => Number(row ? index === Number(row) : (index * lanes.count + lane) % (columns + 1) === 0);
    };
    const items: Value[] = [];
    for (let index = 0; index < length; index++) {
      const item = { ...part(slot, String(index), of), filler: filler(index) };
      const isGuess = !item.inferred || item.inferred.kind === 'unknown';
      items.push(!lanes && isGuess && index >= guessedTargets ? items[index % guessedTargets]! : this.value(item));
    }
    return items;
  }

  private struct(slot: Slot, record: flow.RecordType): Value {
    const { types } = this;
    const inherited = (name: string, type: flow.ResolvedType): FieldValue => ({
      name,
      value: this.value({ ...slot, type }),
    });
    const field = (name: string, declaration?: Variable): FieldValue => {
      const words = declaration && this.standIns.get(declaration);
      if (words) return { name, value: { kind: 'array', items: Array.from({ length: words }, () => nullPointer) } };
      const { type } = types.fields(record).get(name)!;
      return {
        name,
        declaration,
        value: this.value(part(slot, name, declaration ? types.stored(declaration, type) : type)),
      };
    };
    const bases = types.bases(record).filter((base) => types.fields(base).size > 0);
    const inheritedFields = bases.map((base) => inherited(base.name, base));
    const own = record.declaration?.members?.flatMap((member) => {
      if (member.kind === 'record' && !member.name.id) return inherited('union', types.anonymous(member, record));
      return member.kind === 'variable' && !member.specifiers.has('static') ? field(member.name.id, member) : [];
    });
    return recordValue(record, [
      ...inheritedFields,
      ...(own ?? [...types.fields(record).keys()].map((name) => field(name))),
    ]);
  }

  private handle({ name, type, inferred }: Slot, isDeclaredSurface: boolean): Value {
    const fact = inferred?.kind === 'texture' ? inferred.texture : undefined;
    const isSurface = type.kind === 'handle' ? isDeclaredSurface : (fact?.isSurface ?? isDeclaredSurface);
    let handle = this.handles.find((other) => fact && other.fact === fact);
    if (!handle) {
      handle = { name, type, isSurface, fact, unknownId: inferred?.kind === 'unknown' ? inferred.id : undefined };
      this.handles.push(handle);
    }
    return { kind: isSurface ? 'surface' : 'texture', name: handle.name };
  }

  private pointer(slot: Slot, to: flow.ResolvedType): Value {
    const { name, inferred, depth } = slot;
    const isNull = inferred?.kind === 'number' && inferred.amount.value === 0;
    const isFunction = to === unknownType;
    if (isFunction && !isNull) {
      this.origins.notes.add(`${name.replace(/\.\d+$/, '')} is null: a pointer to a function cannot be set.`);
    }
    if (isNull || isFunction || depth >= deepestPointer) return nullPointer;
    const pointer = inferred?.kind === 'pointer' ? inferred : undefined;
    const { memory, offset: distance } = pointer?.pointer ?? {};
    const offset = this.assumptions.settledCount(memory?.bytes?.amount) && this.assumptions.settledCount(distance);
    const shared = this.buffers.find((other) => memory && other.memory === memory);
    if (shared) return { kind: 'pointer', name: shared.name, offset };

    const element = to.kind === 'unknown' ? (pointer?.pointer.element ?? to) : to;
    const contents = { ...slot, group: 'buffers', type: element, inferred: pointer?.content, depth: depth + 1 };
    const isWritten = this.isWritten(name, memory);
    this.buffers.push({ name, memory, isWritten, ...this.contents(contents, memory, isWritten) });
    return { kind: 'pointer', name, offset };
  }

  private contents(
    slot: Slot,
    memory: MemoryFact | undefined,
    isWritten: boolean,
  ): Omit<BufferNeed, 'name' | 'isWritten'> {
    const { type, name, inferred } = slot;
    const known = inferred?.kind === 'fields' && inferred.type.kind === 'array' ? inferred.fields.size : 0;
    const lanes = channelsOf(type);
    if (lanes || type.kind === 'unknown') {
      const layout = {
        type: lanes ? scalarTypeOf(lanes.element) : 'u8',
        channels: lanes?.count ?? (type.name === 'void' ? 1 : opaqueBytes),
      } as const;
      const isTable =
        isWhollyKnown(inferred) &&
        known * (lanes?.element.bytes ?? 0) * layout.channels === memory?.bytes?.amount.value;
      this.origins.record(`buffers.${name}.data`, isTable, memory?.call.span);
      if (isTable) return { ...layout, leastElements: known, data: this.table(slot, known) };
      // Wide integers are often indices, which only zero keeps in range.
      const isPicture = lanes ? lanes.element.numeric === 'float' || lanes.element.bytes < 4 : type.name === 'void';
      const pattern = isPicture && !isWritten ? 'testCard' : 'zeros';
      return { ...layout, leastElements: 1, data: { kind: 'pattern', pattern } };
    }
    const allocated = Math.floor((memory?.bytes?.amount.value ?? Infinity) / (sizeOf(type) || 1));
    const length = Math.max(known, 1, type.kind === 'record' ? 0 : Math.min(allocated, repeatedTargets));
    const isLone = !known && type.kind === 'record';
    const data: DataSource = isLone ? { kind: 'value', value: this.value(slot) } : this.table(slot, length);
    const bytes = data.kind === 'value' ? encodeValue(data.value).bytes.length / length : 1;
    const isFloats = [...this.types.fields(type).values()].every(
      (field) => channelsOf(field.type)?.element.name === 'float',
    );
    const layout =
      isFloats && type.kind === 'record' && bytes % 4 === 0
        ? ({ type: 'f32', channels: bytes / 4 } as const)
        : ({ type: 'u8', channels: bytes || 1 } as const);
    return { ...layout, leastElements: length, data };
  }

  private table(slot: Slot, length: number): DataSource {
    return { kind: 'value', value: { kind: 'array', items: this.items(slot, slot.type, length) } };
  }
}
