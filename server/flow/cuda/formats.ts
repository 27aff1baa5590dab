// Channel descriptors: making them, and reading the format out of them.
import { bitsOf, isBlockType, kindOf } from '../../../model/format';
import { formatOfChannels } from '../../../model/validity';
import type { Call } from '../../syntax/ir';
import type { FormatFact } from '../facts';
import type { Machine } from '../machine';
import { type ResolvedType, channelsOf, components } from '../types';
import { type Value, fieldsOf, numberOf } from '../values';
import { channelDescType, channelKinds, namedFormats } from './declarations';
import type { Reader } from './reader';

export function channelDesc(parts: readonly Value[], madeBy?: Call): Value {
  return {
    ...fieldsOf(
      channelDescType,
      parts.map((part, index) => [components[index] ?? 'f', part]),
    ),
    madeBy,
  };
}

/** `cudaCreateChannelDesc<T>()`. */
export function channelDescOf(machine: Machine, type: ResolvedType, madeBy?: Call): Value {
  const channels = channelsOf(type);
  // CUDA's header describes `long` differently on each platform.
  if (!channels || channels.element.numeric === 'bool' || /^(unsigned )?long$/.test(channels.element.name))
    return machine.opaque('format', channelDescType);
  const bits = components.map((_, index) => (index < channels.count ? channels.element.bytes * 8 : 0));
  return channelDesc(
    [...bits, channelKinds.indexOf(channels.element.numeric)].map((part) => numberOf(part)),
    madeBy,
  );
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
