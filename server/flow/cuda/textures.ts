// Texture and surface objects, read from their descriptors as those stand at the create call.
import { isBlockType } from '../../../model/format';
import { addressModes, filterModes, readModes } from '../../../model/sampler';
import { type ResourceKind, resourceKinds } from '../../../model/texture';
import { driverReadMode } from '../../../model/validity';
import type { Call } from '../../syntax/ir';
import { asPossible, variantsOf } from '../choices';
import type { ArrayFact, FormatFact, SamplerFact, Setting, TextureFact, ViewFact } from '../facts';
import type { Machine } from '../machine';
import { asPointer, pointerFact, read, write } from '../store';
import { builtInType } from '../types';
import type { Argument, Slot, TextureObject } from '../values';
import { driverFlags } from './declarations';
import { noticeUninitialized, watchDescriptor } from './descriptor-watch';
import { readChannelDesc, readNamedFormat } from './formats';
import { beginLifetime, noticeUse } from './lifetime';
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

export function readResource(
  machine: Machine,
  descriptor: Reader,
  isDriver: boolean,
): ResourceFact & { readonly slot?: Slot } {
  const resource = descriptor.get('resType').oneOf(resourceKinds);
  const union = descriptor.get('res');
  const filled = resourceKinds.flatMap((kind): Setting<ResourceKind>[] => {
    const handle = union.has(memberNames[kind]) ? union.get(memberNames[kind], handleField(kind, isDriver)) : undefined;
    return handle && handle.value.kind !== 'blank' ? [{ ...handle.setting(asIs), value: kind }] : [];
  });
  const unknown: ResourceFact = { resource, filled, format: {}, size: [] };
  const kind = resource.value;
  if (!kind || !filled.some(({ value }) => value === kind)) return unknown;
  const member = union.get(memberNames[kind]);
  const { value: handle } = member.get(handleField(kind, isDriver));
  if (kind === 'array' || kind === 'mipmapped') {
    return handle.kind === 'array'
      ? withArray(unknown, handle.array)
      : { ...unknown, slot: handle.kind === 'unknown' ? handle.slot : undefined };
  }
  const start = asPointer(machine, handle);
  const format = isDriver
    ? readNamedFormat(member.get('format'), member.get('numChannels'))
    : readChannelDesc(member.get('desc'));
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
  noticeUninitialized(machine, resource, call, () => (isDriver ? [['resType'], ['flags']] : [['resType']]));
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

export function createObject(machine: Machine, id: string, given: readonly Argument[], call: Call): void {
  const [out, resourceArgument, samplerArgument, viewArgument] = given;
  const [isDriver, isSurface] = [!id.startsWith('cuda'), id.includes('Surf')];
  const name = out?.expression?.span.text().replace(/^&\s*\((.*)\)$|^&\s*/, '$1') ?? 'texture';
  const { cell } = pointee(machine, samplerArgument);
  const written = samplerArgument?.expression;
  const isAssignable = written?.kind === 'unary' && !cell.isConstant && (cell.owner === machine.frame || cell.isGlobal);
  const descriptor = isAssignable ? written.operand : undefined;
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
      statement: machine.frame.statement,
    };
    if (slot) machine.wanted.set(texture, slot);
    noticeUse(machine, 'create', call.span, texture);
    return texture;
  });
  machine.facts.creations.push(asPossible(machine, variants));
  checkInitialized(machine, given, call, isDriver);
  for (const each of [resourceArgument, samplerArgument, viewArgument]) if (each) watchDescriptor(machine, each, call);
  const target = pointee(machine, out);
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
  write(machine, target, {
    kind: 'texture',
    type: builtInType(isSurface ? 'cudaSurfaceObject_t' : 'cudaTextureObject_t')!,
    object,
  });
}
