// Reads the fields of one of CUDA's structs, on one path.
import type { Expression } from '../../syntax/ir';
import { type Picker, asNumber } from '../choices';
import type { Quantity, Setting } from '../facts';
import type { Machine } from '../machine';
import { dereference, fieldOf, load, read } from '../store';
import { type Argument, type Definite, type Value, constantOf, numberOf } from '../values';

export class Reader {
  readonly value: Definite;

  constructor(
    private readonly machine: Machine,
    private readonly pick: Picker,
    value: Value,
    private readonly argument?: Expression,
  ) {
    this.value = pick.value(value);
  }

  /** The argument itself; a missing one reads as zero, like CUDA's default arguments. */
  static of(machine: Machine, pick: Picker, argument: Argument | undefined): Reader {
    return new Reader(machine, pick, argument ? load(machine, argument.operand) : numberOf(0), argument?.expression);
  }

  /** What a pointer leads to, or the struct itself where it was passed by reference. */
  get target(): Reader {
    const isPointer = this.value.kind === 'pointer' || this.value.type.kind === 'pointer';
    return isPointer
      ? new Reader(this.machine, this.pick, read(this.machine, dereference(this.machine, this.value)))
      : this;
  }

  get(...path: string[]): Reader {
    const [key, ...rest] = path;
    if (key === undefined) return this;
    return new Reader(this.machine, this.pick, fieldOf(this.machine, this.value, key)).get(...rest);
  }

  has(key: string): boolean {
    return this.value.kind === 'fields' && this.value.fields.has(key);
  }

  /** In the order in which they were last written. */
  get keys(): string[] {
    return this.value.kind === 'fields' ? [...this.value.fields.keys()] : [];
  }

  get constant(): number | undefined {
    return constantOf(this.value);
  }

  get isUninitialized(): boolean {
    return this.value.kind === 'blank' && !this.value.isZero;
  }

  get quantity(): Quantity | undefined {
    const { argument } = this;
    if (this.value.kind === 'number') return { ...this.value, argument };
    return this.constant === 0
      ? numberOf(0)
      : this.value.kind === 'unknown'
        ? { ...asNumber(this.machine, this.value), origin: this.value.origin, argument }
        : undefined;
  }

  setting<T>(meaning: (constant: number) => T | undefined): Setting<T> {
    const { value, constant } = this;
    return {
      value: constant === undefined ? undefined : meaning(constant),
      origin: 'origin' in value ? value.origin : undefined,
      ...(value.kind === 'number' && { literal: value.literal, omittedAfter: value.omittedAfter }),
    };
  }

  oneOf<T>(enumerators: readonly T[]): Setting<T> {
    return this.setting((constant) => enumerators[constant]);
  }
}
