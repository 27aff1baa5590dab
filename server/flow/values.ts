// The values that the interpreter computes with, and the places that hold them.
import type { Call, Expression, Lambda, Span } from '../syntax/ir';
import type { Callee } from './cpp/overloads';
import type { ArrayFact, FormatFact, MemoryFact, Origin, Quantity, TextureFact } from './facts';
import type { Guard } from './logic';
import type { Frame } from './machine';
import { Polynomial } from './polynomial';
import { type ResolvedType, intType, unknownType } from './types';

export interface Option<T> {
  readonly guard: Guard;
  readonly value: T;
}

/** A global, or a field of a class: where one entry point leaves a handle for another to find. */
export interface Slot {
  readonly key: string;
  readonly name: string;
  readonly file: string;
  /** A destructor will run on it. */
  readonly isOwner?: boolean;
}

export interface NumberValue extends Quantity {
  readonly kind: 'number';
}

export interface UnknownValue {
  readonly kind: 'unknown';
  readonly id: number;
  readonly name: string;
  readonly type: ResolvedType;
  readonly slot?: Slot;
  readonly origin?: Origin;
  /** As on a symbol; its parts are lost too. */
  readonly isLost?: boolean;
}

/** Storage of any type that is all zero, or that nothing has written. */
export interface BlankValue {
  readonly kind: 'blank';
  readonly type: ResolvedType;
  readonly isZero: boolean;
}

/** A struct, a vector or an array. What `fields` lacks comes from `base`. */
export interface FieldsValue {
  readonly kind: 'fields';
  readonly type: ResolvedType;
  readonly fields: ReadonlyMap<string, Value>;
  readonly base: UnknownValue | BlankValue;
  readonly origin?: Origin;
  /** The `cudaCreateChannelDesc` call behind a channel descriptor. */
  readonly madeBy?: FormatFact['madeBy'];
}

export interface PointerValue {
  readonly kind: 'pointer';
  readonly type: ResolvedType;
  /** The object, or with `index` the array that it points into. */
  readonly target: Place;
  readonly index?: Polynomial;
  /** The same distance in bytes, where the elements' sizes are known. */
  readonly offset?: Polynomial;
  /** The last type other than `void` that it pointed to. */
  readonly element: ResolvedType;
  readonly origin?: Origin;
}

/** When something was created and released, as conditions. */
export interface Lifetime {
  readonly created: Guard;
  released: Guard;
  /** Without the releases that one turn of a loop makes, which may be its last. */
  surelyReleased: Guard;
  readonly releasedAt: Span[];
}

export interface TextureObject extends Lifetime {
  readonly call: Call;
  readonly variants: readonly Option<TextureFact>[];
  readonly device?: Polynomial;
  /** The last statement of the block that holds its handle, where that is a local variable. */
  readonly scopeEnd?: Span;
  /** Paths that left a function or a loop before they came to its destruction. */
  readonly bypasses: { readonly guard: Guard; readonly at?: Span }[];
  /** Analysis lost sight of it, so it cannot be called a leak. */
  isUntracked?: boolean;
  /** An object whose destructor has yet to run holds it. */
  isOwned?: boolean;
  isOverwritten?: boolean;
  isFetched?: boolean;
}

export type Definite =
  | NumberValue
  | UnknownValue
  | BlankValue
  | FieldsValue
  | PointerValue
  | { readonly kind: 'texture'; readonly type: ResolvedType; readonly object: TextureObject }
  | { readonly kind: 'array'; readonly type: ResolvedType; readonly array: ArrayFact; readonly origin?: Origin }
  | { readonly kind: 'function'; readonly type: ResolvedType; readonly callee: Callee }
  | { readonly kind: 'lambda'; readonly type: ResolvedType; readonly lambda: Lambda; readonly frame: Frame }
  /** Braces, until the type that they initialize is known. */
  | { readonly kind: 'list'; readonly type: ResolvedType; readonly items: readonly Argument[] };

export interface ChoiceValue {
  readonly kind: 'choice';
  readonly type: ResolvedType;
  readonly options: readonly Option<Definite>[];
}

export type Value = Definite | ChoiceValue;

export interface Cell {
  value: Value;
  /** The path on which it came to be; a write on that whole path replaces the value. */
  readonly born: Guard;
  space: 'host' | 'device' | 'unknown';
  readonly memory?: MemoryFact;
  readonly declarator?: Span;
  readonly name?: string;
  /** Code that is not followed can reach it: a caller, or the deleter of a smart pointer. */
  hasEscaped?: boolean;
  isMovedFrom?: boolean;
  readonly isGlobal?: boolean;
  readonly isConstant?: boolean;
  /** The call whose local variable it is. */
  readonly owner?: Frame;
  /** The last statement of the block that declares it. */
  readonly scopeEnd?: Span;
  /** Set on the stand-in for a pointer that may lead to several places. */
  readonly forwards?: readonly Option<Place>[];
}

export interface Place {
  readonly kind: 'place';
  readonly cell: Cell;
  readonly path: readonly string[];
  readonly type: ResolvedType;
  readonly slot?: Slot;
  /** The pointer that leads to exactly this place. */
  readonly address?: PointerValue;
  /** The pointer that leads to this place or to an object around it. */
  readonly within?: PointerValue;
  /** After `std::move`, or for a temporary. */
  readonly isExpiring?: boolean;
}

export type Operand = Value | Place;

export interface Argument {
  readonly operand: Operand;
  readonly expression?: Expression;
  readonly designator?: string;
}

export function numberOf(amount: Polynomial | number, type: ResolvedType = intType): NumberValue {
  return { kind: 'number', amount: typeof amount === 'number' ? Polynomial.of(amount) : amount, type, history: 0 };
}

export function zero(type: ResolvedType = unknownType): BlankValue {
  return { kind: 'blank', type, isZero: true };
}

export function uninitialized(type: ResolvedType): BlankValue {
  return { kind: 'blank', type, isZero: false };
}

/** A struct whose other fields are zero. */
export function fieldsOf(type: ResolvedType, entries: Iterable<readonly [string, Value]>): FieldsValue {
  return { kind: 'fields', type, fields: new Map(entries), base: zero(type) };
}

export function expiring(place: Place): Place {
  place.cell.isMovedFrom = true;
  return { ...place, isExpiring: true };
}

export function constantOf(value: Value | undefined): number | undefined {
  if (value?.kind === 'number') return value.amount.value;
  return value?.kind === 'blank' && value.isZero ? 0 : undefined;
}
