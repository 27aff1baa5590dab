// Channel descriptors: making them, and reading the format out of them.
import { type ChannelKind, bitsOf, isBlockType, kindOf } from '../../../model/format';
import { formatOfChannels } from '../../../model/validity';
import type { Call } from '../../syntax/ir';
import type { FormatFact } from '../facts';
import type { Machine } from '../machine';
import { type ResolvedType, channelsOf, components } from '../types';
import { choose, variantsOf } from '../choices';
import { type Argument, type Value, fieldsOf, numberOf } from '../values';
import { channelDescType, channelKinds, namedFormats } from './declarations';
import { Reader } from './reader';

export function channelDesc(parts: readonly Value[], madeBy?: Call): Value {
  return {
    ...fieldsOf(
      channelDescType,
      parts.map((part, index) => [components[index] ?? 'f', part]),
    ),
    madeBy,
  };
}

export function plainDesc(kind: ChannelKind, bits: number, channels: number, madeBy?: Call): Value {
  const widths = components.map((_, index) => (index < channels ? bits : 0));
  return channelDesc(
    [...widths, channelKinds.indexOf(kind)].map((part) => numberOf(part)),
    madeBy,
  );
}

/** `cudaCreateChannelDesc<T>()`. */
export function channelDescOf(machine: Machine, type: ResolvedType, madeBy?: Call): Value {
  const channels = channelsOf(type);
  // CUDA's header describes a type that it does not know as having no channels.
  if (type.kind === 'record' && type.declaration) return plainDesc('signed', 0, 0, madeBy);
  // It describes `long` differently on each platform.
  if (!channels || channels.element.numeric === 'bool' || /^(unsigned )?long$/.test(channels.element.name))
    return machine.opaque('format', channelDescType);
  return plainDesc(channels.element.numeric, channels.element.bytes * 8, channels.count, madeBy);
}

/** `cudaGetChannelDesc`. */
export function channelDescOfArray(machine: Machine, array: Argument | undefined): Value {
  const descs = variantsOf(machine, (pick) => {
    const { value } = Reader.of(machine, pick, array);
    const format = value.kind === 'array' ? value.array.format.value : undefined;
    if (!format || isBlockType(format.type)) return machine.opaque('format', channelDescType);
    return plainDesc(kindOf(format.type), bitsOf(format.type), format.channels);
  });
  return choose(machine, descs);
}

function asFact(format: ReturnType<typeof formatOfChannels>): FormatFact {
  return 'reason' in format ? { refusal: format } : { value: format };
}

export function readChannelDesc(desc: Reader): FormatFact {
  const { value } = desc;
  const source = value.kind === 'fields' ? { origin: value.origin, madeBy: value.madeBy } : {};
  const kindCode = desc.get('f').constant;
  const named = namedFormats.get(kindCode ?? -1);
  if (named) return { ...source, value: { type: named.type, channels: 4 } };
  const kind = channelKinds[kindCode ?? -1];
  const bits = components.map((id) => desc.get(id).constant);
  return kind && bits.every((width) => width !== undefined)
    ? { ...source, ...asFact(formatOfChannels(kind, bits)) }
    : source;
}

/** A format of the driver API, or of a resource view, whose enumerator may fix the channels too. */
export function readNamedFormat(format: Reader, channels?: Reader): FormatFact {
  const { value: named, origin, literal } = format.setting((code) => namedFormats.get(code));
  const source = { origin, literal, channels: channels?.quantity?.origin };
  const count = named?.channels ?? channels?.constant;
  if (!named || count === undefined) return source;
  const { type } = named;
  if (isBlockType(type)) return { ...source, value: { type, channels: 4 } };
  return {
    ...source,
    ...asFact(formatOfChannels(kindOf(type), Array<number>(Math.min(count, 16)).fill(bitsOf(type)))),
  };
}
