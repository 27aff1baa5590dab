// How the values of a launch lie in the device's memory.
import { setFloat16 } from '@petamoriken/float16';
import { type LaunchBuffer, type Relocation, type ScalarType, type Value, volumeOf } from './launch';

const referenceBytes = 8;

export function scalarBytes(type: ScalarType): number {
  return Number(type.slice(1)) / 8;
}

export function bufferBytes({ type, channels, size }: Pick<LaunchBuffer, 'type' | 'channels' | 'size'>): number {
  return scalarBytes(type) * channels * volumeOf(size);
}

export function alignUp(offset: number, alignment: number): number {
  return Math.ceil(offset / alignment) * alignment;
}

interface Placement {
  readonly size: number;
  readonly align: number;
  readonly members?: readonly { readonly offset: number; readonly value: Value }[];
}

function placeInSequence(values: readonly Value[], leastAlign: number): Placement {
  let end = 0;
  let align = leastAlign;
  const members = values.map((value) => {
    const member = place(value);
    const offset = alignUp(end, member.align);
    end = offset + member.size;
    align = Math.max(align, member.align);
    return { offset, value };
  });
  return { size: alignUp(end, align), align, members };
}

export function place(value: Value): Placement {
  switch (value.kind) {
    case 'scalar':
      return { size: scalarBytes(value.type), align: scalarBytes(value.type) };
    case 'vector': {
      const size = scalarBytes(value.type) * value.values.length;
      return { size, align: value.values.length % 2 === 0 ? Math.min(size, 16) : scalarBytes(value.type) };
    }
    case 'struct': {
      const fields = value.fields.map((field) => field.value);
      const placement = placeInSequence(fields, value.align ?? 1);
      return { ...placement, size: placement.size || placement.align };
    }
    case 'array':
      return placeInSequence(value.items, 1);
    case 'bytes':
      return { size: value.bytes.length, align: value.align ?? 1 };
    default:
      return { size: referenceBytes, align: referenceBytes };
  }
}

function writeScalar(view: DataView, offset: number, type: ScalarType, value: number): void {
  const bytes = scalarBytes(type);
  if (type === 'f64') view.setFloat64(offset, value, true);
  else if (type === 'f32') view.setFloat32(offset, value, true);
  else if (type === 'f16') setFloat16(view, offset, value, true);
  else if (bytes === 8) view.setBigInt64(offset, BigInt(Math.trunc(value)), true);
  else if (bytes === 4) view.setInt32(offset, value, true);
  else if (bytes === 2) view.setInt16(offset, value, true);
  else view.setInt8(offset, value);
}

/** A value's bytes, with zeros where its relocations go. */
export function encodeValue(root: Value): { bytes: Uint8Array; relocations: Relocation[] } {
  const bytes = new Uint8Array(place(root).size);
  const view = new DataView(bytes.buffer);
  const relocations: Relocation[] = [];
  const write = (value: Value, offset: number): void => {
    if (value.kind === 'scalar') writeScalar(view, offset, value.type, value.value);
    else if (value.kind === 'vector') {
      value.values.forEach((lane, i) => writeScalar(view, offset + i * scalarBytes(value.type), value.type, lane));
    } else if (value.kind === 'struct' || value.kind === 'array') {
      for (const member of place(value).members!) write(member.value, offset + member.offset);
    } else if (value.kind === 'bytes') {
      bytes.set(value.bytes, offset);
      for (const inner of value.relocations) relocations.push({ ...inner, offset: offset + inner.offset });
    } else relocations.push({ offset, target: value });
  };
  write(root, 0);
  return { bytes, relocations };
}
