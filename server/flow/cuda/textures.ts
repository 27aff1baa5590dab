// Texture and surface objects, read from their descriptors as those stand at the create call.
import { isBlockType } from '../../../model/format';
import { addressModes, filterModes, readModes } from '../../../model/sampler';
import { type ResourceKind, resourceKinds } from '../../../model/texture';
import { driverReadMode } from '../../../model/validity';
import type { Call, Span } from '../../syntax/ir';
import { asPossible, variantsOf } from '../choices';
import type { ArrayFact, FormatFact, SamplerFact, Setting, TextureFact, ViewFact } from '../facts';
import type { Frame, Machine } from '../machine';
import { asPointer, pointerFact, read, write } from '../store';
import { builtInType } from '../types';
import type { Argument, Slot, TextureObject } from '../values';
import { descriptorNames, driverFlags, takesAny } from './declarations';
import { noticeUninitialized, watchDescriptor } from './descriptor-watch';
import { readChannelDesc, readNamedFormat } from './formats';
import { beginLifetime, noticeAssignment, noticeUse } from './lifetime';
import { pointee } from './memory';
import { Reader } from './reader';

type ResourceFact = Pick<
  TextureFact,
  'resource' | 'filled' | 'array' | 'pointer' | 'format' | 'shape' | 'size' | 'sizeInBytes' | 'pitch'
>;

const memberNames: Record<ResourceKind, string> = {
  array: 'array',
  mipmapped: 'mipmap',
  linear: 'linear',
  pitch2D: 'pitch2D',
};
const asIs = (constant: number): number => constant;

/** The field of a member of the resource's union that holds the array or the pointer. */
function handleField(kind: ResourceKind, isDriver: boolean): string {
  if (kind === 'linear' || kind === 'pitch2D') return 'devPtr';
  return isDriver ? (kind === 'array' ? 'hArray' : 'hMipmappedArray') : memberNames[kind];
}

/** The texture once its array is known. A view has the last word on format and size. */
export function withArray<T extends ResourceFact & { view?: ViewFact }>(texture: T, array: ArrayFact): T {
  return { ...texture, array, shape: array.shape, ...(!texture.view && { format: array.format, size: array.size }) };
}

const holdsArray = (kind: ResourceKind): boolean => kind === 'array' || kind === 'mipmapped';

/** The union's member that was filled in last. Linear and pitched memory share their first fields, and so do both kinds of array. */
function liveMember(
  union: Reader,
  said: ResourceKind | undefined,
  isDriver: boolean,
): (Setting<ResourceKind> & { readonly member: ResourceKind }) | undefined {
  const kinds = union.keys.flatMap((key) => resourceKinds.filter((kind) => memberNames[kind] === key));
  const handleOf = (kind: ResourceKind): Reader => union.get(memberNames[kind], handleField(kind, isDriver));
  const live = kinds.findLast((kind) => handleOf(kind).value.kind !== 'blank');
  if (!live) return undefined;
  const isSizedAsSaid =
    !!said &&
    !holdsArray(said) &&
    kinds.indexOf(said) > kinds.indexOf(live) &&
    union.get(memberNames[said], said === 'linear' ? 'sizeInBytes' : 'pitchInBytes').value.kind !== 'blank';
  const { value: handle } = handleOf(live);
  const held =
    handle.kind === 'array'
      ? handle.array.levels
        ? 'mipmapped'
        : 'array'
      : handle.kind === 'pointer' && holdsArray(live)
        ? 'linear'
        : undefined;
  const isShared = said && holdsArray(said) === holdsArray(live) && (holdsArray(live) || isSizedAsSaid);
  return { ...handleOf(live).setting(asIs), value: held ?? (isShared ? said : live), member: live };
}

export function readResource(
  machine: Machine,
  descriptor: Reader,
  isDriver: boolean,
): ResourceFact & { readonly slot?: Slot } {
  const resource = descriptor.get('resType').oneOf(resourceKinds);
  const union = descriptor.get('res');
  const kind = resource.value;
  const filled = liveMember(union, kind, isDriver);
  const unknown: ResourceFact = { resource, filled: filled ?? {}, format: {}, size: [] };
  if (!kind || filled?.value !== kind) return unknown;
  const [member, shared] = [union.get(memberNames[kind]), union.get(memberNames[filled.member])];
  const { value: handle } = shared.get(handleField(filled.member, isDriver));
  if (holdsArray(kind)) {
    return handle.kind === 'array'
      ? withArray(unknown, handle.array)
      : { ...unknown, slot: handle.kind === 'unknown' ? handle.slot : undefined };
  }
  const described = member.has(isDriver ? 'format' : 'desc') ? member : shared;
  const start = asPointer(machine, handle);
  const format = isDriver
    ? readNamedFormat(described.get('format'), described.get('numChannels'))
    : readChannelDesc(described.get('desc'));
  const memory = { ...unknown, format, pointer: start && pointerFact(start) };
  if (kind === 'linear') return { ...memory, shape: '1D', sizeInBytes: member.get('sizeInBytes').quantity };
  if (member.get('width').constant === 0) return { ...memory, shape: '2D' };
  return {
    ...memory,
    shape: '2D',
    size: [member.get('width').quantity, member.get('height').quantity],
    pitch: member.get('pitchInBytes').quantity,
  };
}

/** The fields that descriptors of both APIs and texture references spell alike. */
export function readSampler(
  descriptor: Reader,
  rest: Pick<SamplerFact, 'read' | 'normalizedCoords' | 'sRGB'>,
): SamplerFact {
  return {
    ...rest,
    address: ['0', '1', '2'].map((axis) => descriptor.get('addressMode', axis).oneOf(addressModes)),
    filter: descriptor.get('filterMode').oneOf(filterModes),
    border: ['0', '1', '2', '3'].map((channel) => descriptor.get('borderColor', channel).setting(asIs)),
    mipFilter: descriptor.get('mipmapFilterMode').oneOf(filterModes),
    mipBias: descriptor.get('mipmapLevelBias').setting(asIs),
    maxAnisotropy: descriptor.get('maxAnisotropy').setting(asIs),
    disableTrilinearOptimization: descriptor.get('disableTrilinearOptimization').setting(Boolean),
    seamlessCubemap: descriptor.get('seamlessCubemap').setting(Boolean),
    minLevel: descriptor.get('minMipmapLevelClamp').setting(asIs),
    maxLevel: descriptor.get('maxMipmapLevelClamp').setting(asIs),
  };
}

function samplerOf(descriptor: Reader, isDriver: boolean, format: FormatFact, hasView: boolean): SamplerFact {
  if (!isDriver) {
    const [normalizedCoords, sRGB] = [
      descriptor.get('normalizedCoords').setting(Boolean),
      descriptor.get('sRGB').setting(Boolean),
    ];
    return readSampler(descriptor, { read: descriptor.get('readMode').oneOf(readModes), normalizedCoords, sRGB });
  }
  const flags = descriptor.get('flags');
  const flag = (bit: number): Setting<boolean> => flags.setting((all) => (all & bit) !== 0);
  const type = format.value?.type;
  const read = flags.setting((all) => type && driverReadMode(type, (all & driverFlags.readAsInteger) !== 0, hasView));
  return readSampler(descriptor, {
    read,
    normalizedCoords: flag(driverFlags.normalizedCoords),
    sRGB: flag(driverFlags.sRGB),
  });
}

function readView(pointer: Reader, under: ResourceFact): Partial<TextureFact> {
  if (pointer.constant === 0) return {};
  const view = pointer.target;
  const format = view.get('format').constant === 0 ? under.format : readNamedFormat(view.get('format'));
  const type = view.get('format').constant === 0 ? undefined : format.value?.type;
  const size = ['width', 'height', 'depth'].map((id) => view.get(id).quantity);
  const block = { ...view.get('format').setting(asIs), value: type && isBlockType(type) ? type : undefined };
  return { format, size, view: { block, size, lastLevel: view.get('lastMipmapLevel').quantity } };
}

const samplerFields = [
  'filterMode',
  'maxAnisotropy',
  'mipmapFilterMode',
  'mipmapLevelBias',
  'minMipmapLevelClamp',
  'maxMipmapLevelClamp',
];

function checkInitialized(
  machine: Machine,
  [, resource, sampler, view]: readonly Argument[],
  call: Call,
  isDriver: boolean,
): void {
  noticeUninitialized(machine, resource, call, (descriptor) => {
    const kind = resourceKinds[descriptor.get('resType').constant ?? -1];
    const format = isDriver ? [['format'], ['numChannels']] : ['x', 'y', 'z', 'w', 'f'].map((id) => ['desc', id]);
    const sizes = kind === 'linear' ? [['sizeInBytes']] : [['width'], ['height'], ['pitchInBytes']];
    const isMemory = kind && !holdsArray(kind) && descriptor.get('res', kind).has('devPtr');
    return [
      ['resType'],
      ...(isDriver ? [['flags']] : []),
      ...(isMemory ? [...format, ...sizes].map((path) => ['res', kind, ...path]) : []),
    ];
  });
  const own = isDriver ? ['flags'] : ['readMode', 'normalizedCoords', 'sRGB'];
  if (sampler)
    noticeUninitialized(machine, sampler, call, () => [
      ['addressMode', '0'],
      ...[...own, ...samplerFields].map((id) => [id]),
    ]);
  const viewFields = [
    'format',
    'width',
    'height',
    'depth',
    'firstMipmapLevel',
    'lastMipmapLevel',
    'firstLayer',
    'lastLayer',
  ];
  if (view) noticeUninitialized(machine, view, call, () => viewFields.map((id) => [id]));
}

/** A function that is handed descriptors is not to blame for them, so their faults show where it is called. */
function reportingSite(frame: Frame, site: Span): { readonly frame: Frame; readonly site: Span } {
  const { caller, call, context } = frame;
  const callSite = call?.span ?? caller?.statement;
  const isWrapper =
    frame.function && takesAny(frame.function, descriptorNames) && caller?.context.unit === context.unit;
  return isWrapper && callSite && caller.function ? { frame: caller, site: callSite } : { frame, site };
}

export function createObject(machine: Machine, id: string, given: readonly Argument[], call: Call): void {
  const [out, resourceArgument, samplerArgument, viewArgument] = given;
  const [isDriver, isSurface] = [!id.startsWith('cuda'), id.includes('Surf')];
  const name = out?.expression?.span.text().replace(/^&\s*\((.*)\)$|^&\s*/, '$1') ?? 'texture';
  const { cell, path } = pointee(machine, samplerArgument);
  const { frame, site } = reportingSite(machine.frame, call.span);
  const isAssignable =
    path.length === 0 &&
    !cell.isConstant &&
    (cell.owner === frame ||
      (cell.isGlobal && frame === machine.frame && samplerArgument?.expression?.kind === 'unary'));
  const descriptor = isAssignable ? cell.name : undefined;
  const target = pointee(machine, out);
  const variants = variantsOf(machine, (pick): TextureFact => {
    const argument = (each: Argument | undefined): Reader => Reader.of(machine, pick, each);
    const { slot, ...resource } = readResource(machine, argument(resourceArgument).target, isDriver);
    const seen = { ...resource, ...readView(argument(viewArgument), resource) };
    const sampler = samplerOf(argument(samplerArgument).target, isDriver, seen.format, !!seen.view);
    const texture: TextureFact = {
      ...seen,
      call,
      name,
      isSurface,
      api: isDriver ? 'driver' : 'runtime',
      sampler,
      descriptor,
      statement: frame.statement,
      home: target.type.kind === 'handle' && !target.within ? target.slot?.key : undefined,
      site,
      bindings: machine.frame.context.bindings,
    };
    if (slot) machine.wanted.set(texture, slot);
    noticeUse(machine, 'create', call.span, texture);
    return texture;
  });
  machine.facts.creations.push(asPossible(machine, variants));
  checkInitialized(machine, given, call, isDriver);
  for (const each of [resourceArgument, samplerArgument, viewArgument]) if (each) watchDescriptor(machine, each, call);

  const isOwnLocal = target.cell.owner === machine.frame && target.path.length === 0;
  const object: TextureObject = {
    ...beginLifetime(machine),
    call,
    variants,
    device: machine.device,
    bypasses: [],
    scopeEnd: isOwnLocal ? target.cell.scopeEnd : undefined,
  };
  machine.objects.push(object);
  const old = read(machine, target);
  if (old.kind === 'texture') old.object.isOverwritten = true;
  const handle = {
    kind: 'texture',
    type: builtInType(isSurface ? 'cudaSurfaceObject_t' : 'cudaTextureObject_t')!,
    object,
  } as const;
  noticeAssignment(machine, target, handle, call);
  write(machine, target, handle);
}
