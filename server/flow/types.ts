// C++ types once typedefs and template parameters are resolved.
import type { ChannelKind } from '../../model/format';
import type { RecordDeclaration } from '../syntax/ir';

export interface ScalarType {
  readonly kind: 'scalar';
  readonly name: string;
  readonly numeric: ChannelKind | 'bool';
  readonly bytes: number;
}

export interface VectorType {
  readonly kind: 'vector';
  readonly name: string;
  readonly element: ScalarType;
  readonly count: number;
}

/** What template parameters stand for. */
export type Bindings = ReadonlyMap<string, ResolvedType | number>;

export interface RecordType {
  readonly kind: 'record';
  readonly name: string;
  /** Absent for the structs of CUDA itself. */
  readonly declaration?: RecordDeclaration;
  readonly bindings: Bindings;
  readonly templateArguments: readonly (ResolvedType | number)[];
}

export type ResolvedType =
  | ScalarType
  | VectorType
  | RecordType
  | { readonly kind: 'handle'; readonly name: string; readonly of: 'texture' | 'surface' | 'array' | 'mipmapped' }
  | { readonly kind: 'pointer'; readonly name: string; readonly to: ResolvedType; readonly deleter?: ResolvedType }
  /** C arrays, `std::array` and `std::vector`. */
  | {
      readonly kind: 'array';
      readonly name: string;
      readonly of: ResolvedType;
      readonly length?: number;
      readonly container?: 'array' | 'vector' | 'device_vector';
    }
  | { readonly kind: 'unknown'; readonly name: string };

export const unknownType: ResolvedType = { kind: 'unknown', name: 'auto' };
export const noBindings: Bindings = new Map();
export const components = ['x', 'y', 'z', 'w'] as const;

const builtIn = new Map<string, ResolvedType>();
const texelTypes = new Map<string, ScalarType | VectorType>();

function scalar(numeric: ScalarType['numeric'], bytes: number, names: string, vectorPrefix?: string): ScalarType {
  const [name = '', ...others] = names.split(',');
  const element: ScalarType = { kind: 'scalar', name, numeric, bytes };
  for (const spelling of [name, ...others]) builtIn.set(spelling, element);
  for (let count = 1; vectorPrefix && count <= components.length; count++) {
    builtIn.set(vectorPrefix + count, { kind: 'vector', name: vectorPrefix + count, element, count });
  }
  return element;
}

export const boolType = scalar('bool', 1, 'bool');
export const byteType = scalar('unsigned', 1, 'unsigned char,uint8_t,uchar', 'uchar');
export const intType = scalar('signed', 4, 'int,int32_t,GLint', 'int');
export const unsignedType = scalar('unsigned', 4, 'unsigned int,unsigned,uint32_t,uint,GLuint', 'uint');
export const sizeType = scalar('unsigned', 8, 'size_t,unsigned long,uintptr_t', 'ulong');
export const floatType = scalar('float', 4, 'float', 'float');
export const doubleType = scalar('float', 8, 'double,long double', 'double');
scalar('signed', 1, 'char,signed char,int8_t', 'char');
scalar('signed', 2, 'short,int16_t', 'short');
scalar('unsigned', 2, 'unsigned short,uint16_t,ushort', 'ushort');
scalar('signed', 8, 'long,ptrdiff_t,ssize_t,intptr_t', 'long');
scalar('signed', 8, 'long long,int64_t', 'longlong');
scalar('unsigned', 8, 'unsigned long long,uint64_t', 'ulonglong');
const halfType = scalar('float', 2, '__half,half');
for (const name of ['__half2', 'half2'])
  builtIn.set(name, { kind: 'vector', name: '__half2', element: halfType, count: 2 });

for (const type of [...builtIn.values()].toReversed()) {
  const { element, count } = channelsOf(type)!;
  if (type.kind === 'scalar' || (type.kind === 'vector' && count > 1))
    texelTypes.set(`${element.numeric} ${element.bytes} ${count}`, type);
}

export const dim3Type: VectorType = { kind: 'vector', name: 'dim3', element: unsignedType, count: 3 };
builtIn.set('dim3', dim3Type);
builtIn.set('CUdeviceptr', { kind: 'pointer', name: 'CUdeviceptr', to: { kind: 'unknown', name: 'void' } });

for (const [of, names] of [
  ['texture', ['cudaTextureObject_t', 'CUtexObject']],
  ['surface', ['cudaSurfaceObject_t', 'CUsurfObject']],
  ['array', ['cudaArray_t', 'cudaArray_const_t', 'CUarray']],
  ['mipmapped', ['cudaMipmappedArray_t', 'cudaMipmappedArray_const_t', 'CUmipmappedArray']],
] as const) {
  for (const name of names) builtIn.set(name, { kind: 'handle', name, of });
}

export function builtInType(name: string): ResolvedType | undefined {
  return builtIn.get(name);
}

export function pointerTo(to: ResolvedType): ResolvedType {
  const isArrayHandle = to.name === 'cudaArray' || to.name === 'cudaMipmappedArray';
  return (isArrayHandle && builtIn.get(`${to.name}_t`)) || { kind: 'pointer', name: `${to.name}*`, to };
}

/** The scalar or vector type with these channels. */
export function texelTypeOf(numeric: ChannelKind, bytes: number, count: number): ScalarType | VectorType | undefined {
  return texelTypes.get(`${numeric} ${bytes} ${count}`);
}

export function channelsOf(type: ResolvedType): { readonly element: ScalarType; readonly count: number } | undefined {
  return type.kind === 'vector' ? type : type.kind === 'scalar' ? { element: type, count: 1 } : undefined;
}

export function isIntegerType(type: ResolvedType): boolean {
  return type.kind === 'scalar' && type.numeric !== 'float';
}

/** Unknown for records, whose padding and attributes are not followed. */
export function sizeOf(type: ResolvedType): number | undefined {
  switch (type.kind) {
    case 'scalar':
      return type.bytes;
    case 'vector':
      return type.element.bytes * type.count;
    case 'handle':
    case 'pointer':
      return 8;
    case 'array': {
      const element = sizeOf(type.of);
      return element === undefined || type.length === undefined ? undefined : element * type.length;
    }
    default:
      return undefined;
  }
}
