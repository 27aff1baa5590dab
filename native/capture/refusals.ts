// Why CUDA refused a call, in place of "invalid argument".
import { elementBytes, type Format, isBlockType } from '../../model/format';
import { cubeFaces } from '../../model/layout';
import { addressModes, filterModes } from '../../model/sampler';
import { resourceKinds, type Shape } from '../../model/texture';
import {
  baseRefusal,
  pitchRefusal,
  type Refusal,
  samplingRefusal,
  viewFormatRefusal,
  viewSizeRefusal,
} from '../../model/validity';
import { samplerFlags } from '../gpu/formats';
import { samplerOf, shapeOf, sizeOf, storedFormat, viewFormat } from './descriptors';
import type {
  Descriptors,
  Device,
  RawArray,
  RawFormat,
  RawResource,
  RawSampler,
  RawView,
  RefusedCall,
} from './protocol';

export interface Cause {
  readonly rule?: Refusal['rule'] | 'texture-leak' | 'uninitialized-descriptor' | 'resource-descriptor-mismatch';
  readonly reason: string;
}

/** Values of `CUdevice_attribute`. The limits are those of the width, the height and the depth. */
const alignmentAttributes = { base: 14, pitch: 51 };
const pitchLimitAttribute = 72;
const limitAttributes: Record<Shape | 'linear' | 'pitch2D', readonly (number | undefined)[]> = {
  '1D': [21],
  '2D': [22, 23],
  '3D': [24, 25, 26],
  '1DLayered': [42, undefined, 43],
  '2DLayered': [27, 28, 29],
  cubemap: [52, 52],
  cubemapLayered: [53, 53, 54],
  linear: [69],
  pitch2D: [70, 71],
};

/** The driver and the runtime number these alike. A fault stays with the context, and fails every later call. */
const outOfMemory = 2;
const kernelFaults = new Set([700, 702, 710, 714, 715, 716, 717, 718, 719]);
/** Above every `cudaChannelFormatKind`, with room for new ones. */
const channelKindLimit = 256;

function overLimit(name: string, value: number, limit: number | undefined): Cause | undefined {
  if (!limit || value <= limit) return undefined;
  return { rule: 'size-units', reason: `the ${name} of ${value} is over this device's limit of ${limit}` };
}

function sizeCause(kind: keyof typeof limitAttributes, size: readonly number[], device: Device): Cause | undefined {
  const axes = ['width', 'height', kind.endsWith('Layered') ? 'layer count' : 'depth'];
  return limitAttributes[kind]
    .map((attribute, axis) => overLimit(axes[axis]!, size[axis]!, attribute && device.attributes[attribute]))
    .find(Boolean);
}

function leftover(member: string, value: number): Cause {
  const reason = `\`${member}\` is ${value}, which is none of its values; the descriptor was probably never zeroed`;
  return { rule: 'uninitialized-descriptor', reason };
}

function leftoverCause({ address, filter, mipFilter, switches }: RawSampler): Cause | undefined {
  const knownFlags = Object.values(samplerFlags).reduce<number>((all, flag) => all | flag, 0);
  if ('flags' in switches && switches.flags & ~knownFlags) return leftover('flags', switches.flags);
  const members: (readonly [name: string, value: number, values: number])[] = [
    ...address.map((mode, axis) => [`addressMode[${axis}]`, mode, addressModes.length] as const),
    ['filterMode', filter, filterModes.length],
    ['mipmapFilterMode', mipFilter, filterModes.length],
    ...Object.entries('flags' in switches ? {} : switches).map(([name, value]) => [name, value, 2] as const),
  ];
  const [member, value] = members.find(([, given, values]) => given < 0 || given >= values) ?? [];
  return member ? leftover(member, value!) : undefined;
}

function unsetFormat(format: RawFormat): Cause | undefined {
  if ('code' in format)
    return format.code === 0 ? { rule: 'channel-format', reason: '`format` was left 0' } : undefined;
  return format.kind < 0 || format.kind >= channelKindLimit ? leftover('desc.f', format.kind) : undefined;
}

function memoryCause(resource: RawResource, format: Format, device: Device): Cause | undefined {
  const { pointer, width, height, pitch } = resource;
  const { attributes } = device;
  const alignment = { base: attributes[alignmentAttributes.base]!, pitch: attributes[alignmentAttributes.pitch]! };
  if (pointer === 0) return { rule: 'resource-descriptor-mismatch', reason: 'the pointer is null' };
  const misaligned = baseRefusal(pointer, alignment);
  if (misaligned) return misaligned;
  if (resourceKinds[resource.type] === 'linear') {
    return sizeCause('linear', [Math.floor(resource.bytes / elementBytes(format))], device);
  }
  if (width === 0 || height === 0) return { rule: 'size-units', reason: `the size is ${width} × ${height}` };
  if (pitch === 0) return { rule: 'size-units', reason: 'the pitch is 0' };
  return (
    pitchRefusal(pitch, alignment) ??
    sizeCause('pitch2D', [width, height], device) ??
    overLimit('pitch', pitch, attributes[pitchLimitAttribute])
  );
}

function viewCause(view: RawView, viewed: Format, stored: Format, levels: readonly RawArray[]): Cause | undefined {
  const { extent } = levels[0]!;
  if (view.levels[1] >= levels.length && levels.length > 1) return missingLevel(view.levels[1], levels);
  if (isBlockType(viewed.type) && !isBlockType(stored.type)) {
    return (
      viewFormatRefusal(viewed.type, stored) ??
      viewSizeRefusal(view.size[0], extent[0]) ??
      viewSizeRefusal(view.size[1], extent[1])
    );
  }
  if (elementBytes(viewed) !== elementBytes(stored)) {
    const reason = `the view's texels have ${elementBytes(viewed)} bytes, and the array's ${elementBytes(stored)}`;
    return { rule: 'channel-format', reason };
  }
  if (view.size.every((length, axis) => length === extent[axis])) return undefined;
  return { rule: 'size-units', reason: `the view is ${view.size.join(' × ')}, and its array ${extent.join(' × ')}` };
}

function missingLevel(level: number, levels: readonly RawArray[]): Cause {
  const size = sizeOf(levels[0]!).slice(0, 2).join(' × ');
  return {
    rule: 'bc-mip-extent',
    reason: `the ${size} array has levels 0 to ${levels.length - 1}, and no level ${level}`,
  };
}

function textureCause({ resource, sampler, view }: Descriptors, device: Device): Cause | undefined {
  const kind = resourceKinds[resource.type];
  if (!kind) return leftover('resType', resource.type);
  const [base] = resource.levels;
  const isArray = kind === 'array' || kind === 'mipmapped';
  if (isArray && !base) {
    const held = resource.pointer === 0 ? 'null' : 'not one, or has been freed';
    return { rule: 'resource-descriptor-mismatch', reason: `\`resType\` names an array, but what it holds is ${held}` };
  }
  if (view && !isArray) return { rule: 'resource-descriptor-mismatch', reason: 'only arrays can have a resource view' };

  const stored = storedFormat(base?.format ?? resource.format) ?? unsetFormat(resource.format);
  if (!stored || 'reason' in stored) return stored;
  const format = viewFormat(view) ?? stored;
  const blockView = isBlockType(format.type) && !isBlockType(stored.type);
  const { filter, read } = samplerOf(sampler, format, blockView);
  return (
    samplingRefusal(format.type, blockView, filter, read) ??
    (base ? undefined : memoryCause(resource, format, device)) ??
    (view ? viewCause(view, format, stored, resource.levels) : undefined) ??
    (sampler ? leftoverCause(sampler) : undefined)
  );
}

function arrayCause(array: RawArray, device: Device): Cause | undefined {
  const format = storedFormat(array.format) ?? unsetFormat(array.format);
  if (format && 'reason' in format) return format;
  const [width, height, depth] = array.extent;
  if (width === 0) return { rule: 'size-units', reason: 'the width is 0' };
  const shape = shapeOf(array);
  if (shape.startsWith('cubemap') && width !== height) {
    return { rule: 'size-units', reason: `a cubemap's faces are square, not ${width} × ${height}` };
  }
  if (shape === 'cubemap' ? depth !== cubeFaces : shape === 'cubemapLayered' && depth % cubeFaces !== 0) {
    return {
      rule: 'size-units',
      reason: `the depth counts a cubemap's faces, ${cubeFaces} to a layer, and is ${depth}`,
    };
  }
  if (shape.endsWith('Layered') && depth === 0)
    return { rule: 'size-units', reason: 'the depth counts the layers, and is 0' };
  if (shape === '3D' && height === 0)
    return { rule: 'size-units', reason: 'the array has a depth, but its height is 0' };
  return sizeCause(shape, shape === 'cubemapLayered' ? [width, height, depth / cubeFaces] : array.extent, device);
}

/** Undefined where nothing that Texelscope knows of explains it. */
export function causeOf(call: RefusedCall): Cause | undefined {
  if (kernelFaults.has(call.status))
    return { reason: `an earlier kernel faulted (error ${call.status}), and every call fails after that` };
  if (call.status === outOfMemory && call.kind === 'array') return { reason: 'the device is out of memory' };
  if (call.status === outOfMemory && call.kind === 'texture') {
    return { rule: 'texture-leak', reason: 'the context has no room for another object; it holds about a million' };
  }
  if (call.kind === 'array') return arrayCause(call.given, call.device);
  if (call.kind === 'level') {
    const { level, levels } = call.given;
    return level >= levels.length && levels.length > 0 ? missingLevel(level, levels) : undefined;
  }
  const { resource, sampler, view } = call.given;
  if (resource && sampler) return textureCause({ resource, sampler, view }, call.device);
  return { rule: 'uninitialized-descriptor', reason: `the ${resource ? 'texture' : 'resource'} descriptor is null` };
}
