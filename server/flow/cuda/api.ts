// CUDA's own functions, by name. Each is taken to succeed.
import { fetchFunctions } from '../../../model/fetch-functions';
import { usualAlignment } from '../../../model/validity';
import type { Call, Name } from '../../syntax/ir';
import { amountOf, lengthOf } from '../cpp/containers';
import { initialValue } from '../cpp/conversion';
import { fromList } from '../cpp/objects';
import { templateArgumentsOf } from '../cpp/type-resolution';
import type { Machine } from '../machine';
import { dereference, load, read, write, addressOf, firstElement } from '../store';
import { Polynomial } from '../polynomial';
import { builtInType, channelsOf, intType, sizeType, unknownType } from '../types';
import { type Argument, type Value, constantOf, fieldsOf, numberOf, type Place } from '../values';
import { arrayMakers } from './arrays';
import { creationNames, cudaType, destructionNames } from './declarations';
import { evaluateFetch } from './fetch';
import { channelDesc, channelDescOf, channelDescOfArray, plainDesc } from './formats';
import { launchKernel } from './launch';
import { destroyObject, freeResource } from './lifetime';
import { allocateLinear, allocatePitched, allocateVolume, copy, copyToSymbol, pointee } from './memory';
import { bindKinds, bindReference } from './references';
import { createObject } from './textures';

const success = numberOf(0);
const cudaHandle = builtInType('cudaTextureObject_t')!;

function makeChannelDesc(machine: Machine, name: Name, given: readonly Argument[], call: Call): Value | undefined {
  const halves = /Half(\d?)$/.exec(name.id);
  if (halves) return plainDesc('float', 16, Number(halves[1] || 1), call);
  if (given.length > 0)
    return channelDesc(
      given.map((argument) => initialValue(machine, argument, intType)),
      call,
    );
  const [type = unknownType] = templateArgumentsOf(machine, name);
  const isSpecialised =
    typeof type === 'object' &&
    !channelsOf(type) &&
    machine.lookups.visible(machine.frame.context.unit, name.id).length > 0;
  if (isSpecialised) return undefined;
  return typeof type === 'number'
    ? channelDesc(
        [8, 8, 8, 8, type].map((part) => numberOf(part)),
        call,
      )
    : channelDescOf(machine, type, call);
}

/** `cudaLaunchKernel` takes its arguments as an array of their addresses. */
function launchWithArray(
  machine: Machine,
  [kernel, grid, block, addresses, sharedBytes]: readonly Argument[],
  call: Call,
): void {
  const array = addresses && load(machine, addresses.operand);
  if (!kernel || !grid || !block || array?.kind !== 'pointer') return;
  const given = Array.from({ length: constantOf(lengthOf(machine, array.target)) ?? 0 }, (_, index) => ({
    operand: dereference(machine, read(machine, dereference(machine, array, Polynomial.of(index)))),
  }));
  launchKernel(
    machine,
    load(machine, kernel.operand),
    [grid, block, ...(sharedBytes ? [sharedBytes] : [])],
    given,
    call,
  );
}

function deviceProperties(machine: Machine): Value {
  const { base, pitch } = usualAlignment;
  const known = fieldsOf(
    unknownType,
    Object.entries({ textureAlignment: numberOf(base, sizeType), texturePitchAlignment: numberOf(pitch, sizeType) }),
  );
  return { ...known, base: machine.opaque('properties', unknownType) };
}

function queryAlignment(machine: Machine, [out, attribute]: readonly Argument[]): boolean {
  const [asked, pitch] = /texture_?(pitch_?)?alignment$/i.exec(attribute?.expression?.span.text() ?? '') ?? [];
  if (asked) write(machine, pointee(machine, out), numberOf(pitch ? usualAlignment.pitch : usualAlignment.base));
  return asked !== undefined;
}

function describeArray(machine: Machine, [format, extent, flags, array]: readonly Argument[]): void {
  write(machine, pointee(machine, format), channelDescOfArray(machine, array));
  for (const place of [pointee(machine, extent), pointee(machine, flags)])
    write(machine, place, machine.lost('array', place.type));
}

const startOf = (place: Place): Value => (place.type.kind === 'array' ? firstElement(place) : addressOf(place));

/** False where the function is none that analysis follows. */
function perform(machine: Machine, id: string, given: readonly Argument[], call: Call): boolean {
  const [first] = given;
  const firstValue = (): Value => (first ? load(machine, first.operand) : success);
  const [makeArray, bindKind] = [arrayMakers.get(id), bindKinds.get(id)];
  if (makeArray) write(machine, pointee(machine, first), makeArray(machine, given, call));
  else if (bindKind) bindReference(machine, bindKind, given, call);
  else if (creationNames.has(id)) createObject(machine, id, given, call);
  else if (destructionNames.has(id))
    destroyObject(machine, first ? initialValue(machine, first, cudaHandle) : success, call, id.includes('Surf'));
  else if (/^(cudaMalloc(Managed|Host)?|cudaHostAlloc|cuMemAlloc(Managed)?)$/.test(id))
    allocateLinear(machine, given, call);
  else if (id === 'cudaMallocPitch' || id === 'cuMemAllocPitch') allocatePitched(machine, given, call);
  else if (id === 'cudaMalloc3D') allocateVolume(machine, given, call);
  else if (/^(cudaFree(Array|MipmappedArray)?|cuMemFree|cu(Mipmapped)?ArrayDestroy)$/.test(id))
    freeResource(machine, firstValue(), call.span);
  else if (id === 'cudaMemcpyToSymbol') copyToSymbol(machine, given);
  else if (id === 'cudaLaunchKernel' || id === 'cudaLaunchCooperativeKernel') launchWithArray(machine, given, call);
  else if (id === 'cudaGetChannelDesc') write(machine, pointee(machine, first), channelDescOfArray(machine, given[1]));
  else if (/^cu(da)?DeviceGetAttribute$/.test(id)) return queryAlignment(machine, given);
  else if (id === 'cudaArrayGetInfo') describeArray(machine, given);
  else if (id === 'cudaGetSymbolAddress' && given[1]?.operand.kind === 'place')
    write(machine, pointee(machine, first), startOf(given[1].operand));
  else if (id === 'cudaHostRegister') pointee(machine, first).cell.space = 'unknown';
  else if (id === 'cudaGetDeviceProperties') write(machine, pointee(machine, first), deviceProperties(machine));
  else if (id === 'cudaSetDevice') machine.device = amountOf(machine, firstValue());
  else if (id === 'cudaDeviceReset' || id === 'cuCtxDestroy')
    for (const object of machine.objects) object.isUntracked ||= machine.loopDepth > 0;
  else return id === 'cudaUnbindTexture' || copy(machine, id, given, call);
  return true;
}

export function callCuda(machine: Machine, name: Name, given: readonly Argument[], call: Call): Value | undefined {
  const { id } = name;
  const fetch = fetchFunctions.get(id);
  if (fetch) return isOverloaded(machine, id, given) ? undefined : evaluateFetch(machine, fetch, name, given, call);
  if (id.startsWith('make_cuda')) {
    const type = cudaType(id.slice('make_'.length));
    return type && fromList(machine, type, given);
  }
  if (!id.startsWith('cu')) return undefined;
  if (id.startsWith('cudaCreateChannelDesc')) return makeChannelDesc(machine, name, given, call);
  return perform(machine, id.replace(/(Async|Unaligned)?(_v2)?$/, ''), given, call) ? success : undefined;
}

/** Projects define `tex2D` for their own classes, and for coordinates in a vector. */
function isOverloaded(machine: Machine, id: string, given: readonly Argument[]): boolean {
  const isOwnType = ({ operand: { type } }: Argument): boolean =>
    type.kind === 'pointer' || (type.kind === 'record' && !!type.declaration);
  return given.some(isOwnType) && machine.lookups.visible(machine.frame.context.unit, id).length > 0;
}
