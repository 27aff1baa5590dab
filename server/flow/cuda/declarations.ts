// The constants and structs of CUDA's headers, so that analysis needs no toolkit.
import { fetchFunctions } from '../../../model/fetch-functions';
import {
  type BlockType,
  type ChannelKind,
  type Format,
  type PlainType,
  blockTypes,
  channelCounts,
} from '../../../model/format';
import { addressModes, filterModes } from '../../../model/sampler';
import { resourceKinds } from '../../../model/texture';
import { headerNamespace } from '../../../model/reference-names';
import type { FunctionDeclaration, Type } from '../../syntax/ir';
import {
  type RecordType,
  type ResolvedType,
  builtInType,
  floatType,
  intType,
  noBindings,
  pointerTo,
  sizeType,
} from '../types';

/** In the order of `cudaChannelFormatKind`. */
export const channelKinds: readonly ChannelKind[] = ['signed', 'unsigned', 'float'];
export const arrayFlags = { layered: 1, surface: 2, cubemap: 4, gather: 8 } as const;
export const driverFlags = { readAsInteger: 1, normalizedCoords: 2, sRGB: 0x10 } as const;

const capitalized = (word: string): string => word[0]!.toUpperCase() + word.slice(1);

/** The source's name for an enumerator, in the runtime API and in the driver API. */
export const spelling = {
  address: (mode: string, isDriver = false): string =>
    isDriver ? `CU_TR_ADDRESS_MODE_${mode.toUpperCase()}` : `cudaAddressMode${capitalized(mode)}`,
  filter: (mode: string, isDriver = false): string =>
    isDriver ? `CU_TR_FILTER_MODE_${mode.toUpperCase()}` : `cudaFilterMode${capitalized(mode)}`,
  read: (mode: string): string => (mode === 'element' ? 'cudaReadModeElementType' : 'cudaReadModeNormalizedFloat'),
  resource: (kind: string, isDriver = false): string => {
    const isMipmapped = kind === 'mipmapped';
    return isDriver
      ? `CU_RESOURCE_TYPE_${kind.toUpperCase()}${isMipmapped ? '_ARRAY' : ''}`
      : `cudaResourceType${capitalized(kind)}${isMipmapped ? 'Array' : ''}`;
  },
  nativeBlock: (type: BlockType, isDriver = false): string => {
    const { isSigned, code } = blockParts(type);
    if (!isDriver) return `cudaChannelFormatKind${isSigned ? 'Signed' : 'Unsigned'}BlockCompressed${code}`;
    return `CU_AD_FORMAT_BC${code}_${isSigned ? 'S' : 'U'}${code === '6H' ? 'F16' : 'NORM'}`;
  },
};

function blockParts(type: BlockType): { isSigned: boolean; code: string } {
  return { isSigned: type.endsWith('s'), code: type.replace(/^bc|s$/g, '').toUpperCase() };
}

export const constants = new Map<string, number>(
  Object.entries({
    NULL: 0,
    cudaSuccess: 0,
    CUDA_SUCCESS: 0,
    EXIT_SUCCESS: 0,
    EXIT_FAILURE: 1,
    warpSize: 32,
    M_PI: Math.PI,
    CUDART_PI_F: Math.PI,
    cudaReadModeElementType: 0,
    cudaReadModeNormalizedFloat: 1,
    cudaChannelFormatKindNone: 3,
    cudaResViewFormatNone: 0,
    CU_RES_VIEW_FORMAT_NONE: 0,
    cudaArrayDefault: 0,
    cudaArrayLayered: arrayFlags.layered,
    cudaArraySurfaceLoadStore: arrayFlags.surface,
    cudaArrayCubemap: arrayFlags.cubemap,
    cudaArrayTextureGather: arrayFlags.gather,
    CUDA_ARRAY3D_LAYERED: arrayFlags.layered,
    CUDA_ARRAY3D_SURFACE_LDST: arrayFlags.surface,
    CUDA_ARRAY3D_CUBEMAP: arrayFlags.cubemap,
    CUDA_ARRAY3D_TEXTURE_GATHER: arrayFlags.gather,
    CU_TRSF_READ_AS_INTEGER: driverFlags.readAsInteger,
    CU_TRSF_NORMALIZED_COORDINATES: driverFlags.normalizedCoords,
    CU_TRSF_SRGB: driverFlags.sRGB,
    CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION: 0x20,
    CU_TRSF_SEAMLESS_CUBEMAP: 0x40,
    cudaTextureType1D: 1,
    cudaTextureType2D: 2,
    cudaTextureType3D: 3,
  }),
);

for (const isDriver of [false, true]) {
  addressModes.forEach((mode, value) => constants.set(spelling.address(mode, isDriver), value));
  filterModes.forEach((mode, value) => constants.set(spelling.filter(mode, isDriver), value));
  resourceKinds.forEach((kind, value) => constants.set(spelling.resource(kind, isDriver), value));
}
channelKinds.forEach((kind, value) => constants.set(`cudaChannelFormatKind${capitalized(kind)}`, value));

/** What each enumerator of a format stands for. Its value is only a key here, which no program computes with. */
export const namedFormats = new Map<
  number,
  { readonly type: PlainType | BlockType; readonly channels?: Format['channels'] }
>();

function nameFormat(names: readonly string[], type: PlainType | BlockType, channels?: Format['channels']): void {
  const key = 0x1000 + namedFormats.size;
  namedFormats.set(key, { type, channels });
  for (const name of names) constants.set(name, key);
}

for (const [type, driver, view, driverView] of [
  ['u8', 'UNSIGNED_INT8', 'UnsignedChar', 'UINT_#X8'],
  ['u16', 'UNSIGNED_INT16', 'UnsignedShort', 'UINT_#X16'],
  ['u32', 'UNSIGNED_INT32', 'UnsignedInt', 'UINT_#X32'],
  ['s8', 'SIGNED_INT8', 'SignedChar', 'SINT_#X8'],
  ['s16', 'SIGNED_INT16', 'SignedShort', 'SINT_#X16'],
  ['s32', 'SIGNED_INT32', 'SignedInt', 'SINT_#X32'],
  ['f16', 'HALF', 'Half', 'FLOAT_#X16'],
  ['f32', 'FLOAT', 'Float', 'FLOAT_#X32'],
] as const) {
  nameFormat([`CU_AD_FORMAT_${driver}`], type);
  for (const count of channelCounts) {
    nameFormat(
      [`cudaResViewFormat${view}${count}`, `CU_RES_VIEW_FORMAT_${driverView.replace('#', `${count}`)}`],
      type,
      count,
    );
  }
}
for (const type of blockTypes) {
  const { isSigned, code } = blockParts(type);
  const sign = isSigned ? 'Signed' : 'Unsigned';
  const [runtime, driver] = [spelling.nativeBlock(type), spelling.nativeBlock(type, true)];
  const views = [
    `cudaResViewFormat${sign}BlockCompressed${code}`,
    `CU_RES_VIEW_FORMAT_${sign.toUpperCase()}_BC${code}`,
  ];
  nameFormat([runtime, `${runtime}SRGB`, driver, `${driver}_SRGB`, ...views], type, 4);
}

type Fields = Readonly<Record<string, ResolvedType>>;
const layouts = new Map<ResolvedType, Fields>();
const records = new Map<string, RecordType>();

function struct(names: string, fields: Fields): RecordType {
  const [name = '', ...others] = names.split(' ');
  const type: RecordType = { kind: 'record', name, bindings: noBindings, templateArguments: [] };
  layouts.set(type, fields);
  for (const each of [name, ...others]) records.set(each, type);
  return type;
}

const all = (type: ResolvedType, names: string): Fields =>
  Object.fromEntries(names.split(' ').map((name) => [name, type]));
const several = (of: ResolvedType, length: number): ResolvedType => ({
  kind: 'array',
  name: `${of.name}[]`,
  of,
  length,
});
const voidPointer = pointerTo({ kind: 'unknown', name: 'void' });
const array = builtInType('cudaArray_t')!;

export const channelDescType = struct('cudaChannelFormatDesc', all(intType, 'x y z w f'));
export const extentType = struct('cudaExtent', all(sizeType, 'width height depth'));
export const pitchedPointerType = struct('cudaPitchedPtr', { ptr: voidPointer, ...all(sizeType, 'pitch xsize ysize') });
const position = struct('cudaPos', all(sizeType, 'x y z'));
const addressMode = several(intType, 3);
const borderColor = several(floatType, 4);
const mipFields = {
  ...all(intType, 'maxAnisotropy mipmapFilterMode'),
  ...all(floatType, 'mipmapLevelBias minMipmapLevelClamp maxMipmapLevelClamp'),
};
struct('cudaTextureDesc', {
  addressMode,
  ...all(intType, 'filterMode readMode sRGB'),
  borderColor,
  normalizedCoords: intType,
  ...mipFields,
  ...all(intType, 'disableTrilinearOptimization seamlessCubemap'),
});
struct('CUDA_TEXTURE_DESC', { addressMode, ...all(intType, 'filterMode flags'), ...mipFields, borderColor });
struct('textureReference texture surfaceReference surface', {
  ...all(intType, 'normalized filterMode'),
  addressMode,
  channelDesc: channelDescType,
  sRGB: intType,
  ...mipFields,
});
for (const [name, arrayField, mipmapField, format] of [
  ['cudaResourceDesc', 'array', 'mipmap', { desc: channelDescType }],
  ['CUDA_RESOURCE_DESC', 'hArray', 'hMipmappedArray', all(intType, 'format numChannels')],
] as const) {
  const res = struct(`${name}::res`, {
    array: struct(`${name}::array`, { [arrayField]: array }),
    mipmap: struct(`${name}::mipmap`, { [mipmapField]: array }),
    linear: struct(`${name}::linear`, { devPtr: voidPointer, ...format, sizeInBytes: sizeType }),
    pitch2D: struct(`${name}::pitch2D`, {
      devPtr: voidPointer,
      ...format,
      ...all(sizeType, 'width height pitchInBytes'),
    }),
  });
  struct(name, { resType: intType, res, flags: intType });
}
struct('cudaResourceViewDesc CUDA_RESOURCE_VIEW_DESC', {
  format: intType,
  ...all(sizeType, 'width height depth'),
  ...all(intType, 'firstMipmapLevel lastMipmapLevel firstLayer lastLayer'),
});
struct('CUDA_ARRAY_DESCRIPTOR', { ...all(sizeType, 'Width Height'), ...all(intType, 'Format NumChannels') });
struct('CUDA_ARRAY3D_DESCRIPTOR', {
  ...all(sizeType, 'Width Height Depth'),
  ...all(intType, 'Format NumChannels Flags'),
});
struct('CUDA_MEMCPY2D CUDA_MEMCPY3D', all(sizeType, 'srcXInBytes srcY'));
struct('cudaMemcpy3DParms', {
  srcArray: array,
  srcPos: position,
  srcPtr: pitchedPointerType,
  dstArray: array,
  dstPos: position,
  dstPtr: pitchedPointerType,
  extent: extentType,
  kind: intType,
});

const enumerations =
  /^(cuda(Error(_t)?|Texture(Address|Filter|Read)Mode|ChannelFormatKind|Resource(Type|ViewFormat))|CU(result|address_mode|filter_mode|array_format|resourcetype|resourceViewFormat))$/;

export function cudaType(name: string): ResolvedType | undefined {
  return records.get(name) ?? (enumerations.test(name) ? intType : undefined);
}

export function isCudaRecord(type: ResolvedType): boolean {
  return type.kind === 'record' && !type.declaration && records.has(type.name);
}

export function isReference(type: ResolvedType): type is RecordType & { name: 'textureReference' } {
  return isCudaRecord(type) && type.name === 'textureReference';
}

export function cudaFields(type: RecordType): Fields {
  const record = records.get(type.name);
  return (record && layouts.get(record)) ?? {};
}

export const creationNames: ReadonlySet<string> = new Set([
  'cudaCreateTextureObject',
  'cudaCreateSurfaceObject',
  'cuTexObjectCreate',
  'cuSurfObjectCreate',
]);

export const destructionNames: ReadonlySet<string> = new Set([
  'cudaDestroyTextureObject',
  'cudaDestroySurfaceObject',
  'cuTexObjectDestroy',
  'cuSurfObjectDestroy',
]);

export const descriptorNames: ReadonlySet<string> = new Set([
  'cudaTextureDesc',
  'cudaResourceDesc',
  'CUDA_TEXTURE_DESC',
  'CUDA_RESOURCE_DESC',
]);

/** The types that carry a texture, or its description, from one function to another. */
export const carrierNames: ReadonlySet<string> = new Set(
  `cudaTextureObject_t cudaSurfaceObject_t CUtexObject CUsurfObject cudaArray cudaArray_t CUarray cudaMipmappedArray_t
  CUmipmappedArray cudaTextureDesc cudaResourceDesc cudaChannelFormatDesc CUDA_TEXTURE_DESC CUDA_RESOURCE_DESC
  cudaTextureFilterMode cudaTextureAddressMode cudaTextureReadMode textureReference`.split(/\s+/),
);

/** Whether a function's parameters mention one of these types. */
export function takesAny({ parameters }: FunctionDeclaration, names: ReadonlySet<string>): boolean {
  return parameters.some(({ type }) => mentionsAny(type, names));
}

export function mentionsAny(type: Type | undefined, names: ReadonlySet<string>): boolean {
  if (type?.kind === 'pointerType' || type?.kind === 'referenceType') return mentionsAny(type.to, names);
  if (type?.kind === 'arrayType') return mentionsAny(type.of, names);
  return (
    type?.kind === 'namedType' &&
    (names.has(type.name.id) || !!type.name.templateArguments?.some((inner) => names.has(inner.span.text())))
  );
}

/** A function that mentions none of these can hold no finding. */
export const textureNames: ReadonlySet<string> = new Set([
  ...fetchFunctions.keys(),
  ...creationNames,
  ...destructionNames,
  ...carrierNames,
  headerNamespace,
  ...`cudaBindTexture cudaBindTexture2D cudaBindTextureToArray cudaBindTextureToMipmappedArray cudaBindSurfaceToArray
  cudaMallocArray cudaMalloc3DArray cudaMallocMipmappedArray cudaFreeArray cudaMemcpyToArray cudaMemcpy2DToArray
  cuArrayCreate cuArray3DCreate cuMipmappedArrayCreate CUDA_MEMCPY2D CUDA_MEMCPY3D
  cudaMemcpy3DParms cudaFilterModeLinear cudaAddressModeWrap cudaAddressModeMirror`.split(/\s+/),
]);
