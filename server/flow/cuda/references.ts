// Texture and surface references: structs that hold their sampler state and, once bound, their resource.
import { readModes } from '../../../model/sampler';
import { type ResourceKind, resourceKinds } from '../../../model/texture';
import type { Call } from '../../syntax/ir';
import { asPossible, variantsOf } from '../choices';
import { initialValue } from '../cpp/conversion';
import type { TextureFact } from '../facts';
import type { Machine } from '../machine';
import { child, fieldOf, load, read, write } from '../store';
import { type RecordType, intType, noBindings, unknownType } from '../types';
import { type Argument, type Value, fieldsOf, numberOf } from '../values';
import { constants, isReference } from './declarations';
import { channelDescOf, readChannelDesc } from './formats';
import { pointee } from './memory';
import { Reader } from './reader';
import { readResource, readSampler } from './textures';

/** The field that holds the binding; no identifier is spelled so. */
const bindingField = '(binding)';

export function newReference(machine: Machine, type: RecordType, given: readonly Argument[]): Value {
  const { unit } = machine.frame.context;
  const [texel] = type.templateArguments;
  const [normalized, filterMode, address] = [0, 0, constants.get('cudaAddressModeClamp')!].map((fallback, index) => {
    const argument = given[index];
    return argument ? initialValue(machine, argument, intType) : numberOf(fallback);
  }) as [Value, Value, Value];
  const addressMode = fieldsOf(
    unknownType,
    ['0', '1', '2'].map((axis) => [axis, address]),
  );
  const channelDesc = channelDescOf(machine, typeof texel === 'object' ? texel : unknownType);
  // Another entry point may have set any field that the translation unit mentions.
  const stillHolds = ([id]: readonly [string, Value]): boolean =>
    machine.isWholeProgram || !machine.lookups.mentions(unit, id);
  return fieldsOf(type, [
    ...Object.entries({ normalized, filterMode, addressMode }).filter(stillHolds),
    ['channelDesc', channelDesc],
    ['sRGB', numberOf(0)],
  ]);
}

const struct = (fields: Record<string, Value | undefined>): Value =>
  fieldsOf(
    unknownType,
    Object.entries(fields).filter((entry): entry is [string, Value] => !!entry[1]),
  );

export const bindKinds: ReadonlyMap<string, ResourceKind> = new Map([
  ['cudaBindTexture', 'linear'],
  ['cudaBindTexture2D', 'pitch2D'],
  ['cudaBindTextureToArray', 'array'],
  ['cudaBindSurfaceToArray', 'array'],
  ['cudaBindTextureToMipmappedArray', 'mipmapped'],
]);

export function bindReference(machine: Machine, kind: ResourceKind, given: readonly Argument[], call: Call): void {
  const isMemory = kind === 'linear' || kind === 'pitch2D';
  const [reference, resource, ...rest] = isMemory ? given.slice(1) : given;
  if (!reference || !resource) return;
  const { operand } = reference;
  const place = operand.kind === 'place' && isReference(operand.type) ? operand : pointee(machine, reference);
  const hasDesc =
    kind === 'pitch2D'
      ? rest.length > 3
      : rest.length > 1 || ['record', 'pointer'].includes(rest[0]?.operand.type.kind ?? '');
  const described = hasDesc ? rest.shift() : undefined;
  const desc = !described
    ? fieldOf(machine, read(machine, place), 'channelDesc')
    : described.operand.type.kind === 'pointer'
      ? read(machine, pointee(machine, described))
      : load(machine, described.operand);
  const [handle, first, height, pitchInBytes] = [resource, ...rest].map((argument) =>
    initialValue(machine, argument, unknownType),
  );
  const res = struct({
    array: kind === 'array' ? struct({ array: handle }) : undefined,
    mipmap: kind === 'mipmapped' ? struct({ mipmap: handle }) : undefined,
    linear:
      kind === 'linear'
        ? struct({ devPtr: handle, desc, sizeInBytes: first ?? machine.opaque('size', unknownType) })
        : undefined,
    pitch2D: kind === 'pitch2D' ? struct({ devPtr: handle, desc, width: first, height, pitchInBytes }) : undefined,
  });
  const binding = fieldsOf(unknownType, Object.entries({ resType: numberOf(resourceKinds.indexOf(kind)), res }));
  write(machine, { ...child(place, bindingField, unknownType), slot: undefined }, { ...binding, madeBy: call });
}

/** Undefined where this run has not bound the reference. */
export function describeReference(machine: Machine, reference: Reader): TextureFact | undefined {
  const { value } = reference;
  const binding = reference.get(bindingField);
  const call = binding.value.kind === 'fields' ? binding.value.madeBy : undefined;
  if (!call || value.kind !== 'fields' || value.type.kind !== 'record') return undefined;
  const { slot: _slot, ...resource } = readResource(machine, binding, false);
  const mode = value.type.templateArguments[2];
  const declared = readChannelDesc(reference.get('channelDesc'));
  const sampler = readSampler(reference, {
    read: { value: typeof mode === 'number' ? readModes[mode] : undefined },
    normalizedCoords: reference.get('normalized').setting(Boolean),
    sRGB: reference.get('sRGB').setting(Boolean),
  });
  const name = value.base.kind === 'unknown' ? value.base.name : 'texture';
  const format = resource.format.value ? resource.format : { value: declared.value };
  return {
    ...resource,
    format,
    call,
    site: call.span,
    bindings: noBindings,
    name,
    api: 'reference',
    isSurface: call.callee.span.text().includes('Surface'),
    sampler,
  };
}

/** Leaves the references that this run bound for the kernels that another entry point launches. */
export function publishReferences(machine: Machine): void {
  for (const place of machine.globals.values()) {
    if (!isReference(place.type)) continue;
    const variants = variantsOf(machine, (pick) =>
      describeReference(machine, new Reader(machine, pick, read(machine, place))),
    );
    const bound = variants.flatMap(({ guard, value }) => (value ? [{ guard, value }] : []));
    if (bound.length > 0) machine.facts.creations.push(asPossible(machine, bound));
    for (const { value: texture } of bound) machine.stored.push([place.slot!, { texture }]);
  }
}
