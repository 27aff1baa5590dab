// A launch with its values encoded and its data loaded, still on the host.
import { elementBytes } from '../../model/format';
import type { Launch, LaunchBuffer, LaunchTexture, NamedValue, Relocation } from '../../model/launch';
import type { Layout } from '../../model/layout';
import type { Texture } from '../../model/texture';
import { bufferBytes, encodeValue } from '../../model/value-layout';
import { keyOf, type Lease } from './cache';
import { identityOf, loadData } from './data';
import { checkDataSize, checkLaunch, checkSampler, refuse } from './refusals';

export interface EncodedValue {
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly relocations: readonly Relocation[];
}

interface BufferInput extends LaunchBuffer {
  /** Absent where it starts as zeros. */
  readonly bytes?: Uint8Array;
  readonly relocations: readonly Relocation[];
}

export interface TextureInput {
  readonly launched: LaunchTexture;
  readonly texture: Texture;
  /** The same for the same texels in the same layout. */
  readonly key: string;
  readonly isSampled: boolean;
  readonly isSurface: boolean;
}

export interface Inputs {
  readonly launch: Launch;
  readonly arguments: readonly EncodedValue[];
  readonly symbols: readonly EncodedValue[];
  readonly buffers: readonly BufferInput[];
  readonly textures: readonly TextureInput[];
}

function encode({ name, value }: NamedValue): EncodedValue {
  return { name, ...encodeValue(value) };
}

function loadBuffer(buffer: LaunchBuffer, lease: Lease): BufferInput {
  const { data, type, channels, size, relocations = [] } = buffer;
  if (data.kind === 'pattern' && data.pattern === 'zeros') return { ...buffer, relocations };
  checkDataSize(buffer.name, bufferBytes(buffer));
  const layout = {
    shape: size[2] > 1 ? '3D' : size[1] > 1 ? '2D' : '1D',
    format: { type, channels },
    size,
    levels: 1,
  } as const;
  const [bytes] = lease.get(keyOf('data', identityOf(data), layout), () => loadData(buffer.name, data, layout));
  const inValue = data.kind === 'value' ? encodeValue(data.value).relocations : [];
  return { ...buffer, bytes, relocations: [...relocations, ...inValue] };
}

/** Rows past the buffer's end are zeros: CUDA lets a texture be larger than its allocation. */
function texelsInBuffer({ size, format }: Layout, offset: number, pitch: number, bytes?: Uint8Array): Uint8Array {
  const rowBytes = size[0] * elementBytes(format);
  if (bytes && size[1] === 1 && offset + rowBytes <= bytes.length) return bytes.subarray(offset, offset + rowBytes);
  const texels = new Uint8Array(rowBytes * size[1]);
  for (let row = 0, from = offset; bytes && row < size[1]; row++, from += pitch) {
    texels.set(bytes.subarray(from, from + rowBytes), row * rowBytes);
  }
  return texels;
}

function loadTexture(
  launched: LaunchTexture,
  buffers: readonly BufferInput[],
  lease: Lease,
): Pick<TextureInput, 'texture' | 'key'> {
  const { name, data: source, shape, format, size, levels } = launched;
  const layout = { shape, format, size, levels };
  if (source.kind === 'buffer') {
    const { bytes } = buffers.find((buffer) => buffer.name === source.name)!;
    return { texture: { ...launched, data: [texelsInBuffer(layout, source.offset, source.pitch, bytes)] }, key: name };
  }
  const key = keyOf('data', identityOf(source), layout);
  return { texture: { ...launched, data: lease.get(key, () => loadData(name, source, layout)) }, key };
}

function checkRelocations({ name, relocations }: Omit<EncodedValue, 'bytes'>, length: number, launch: Launch): void {
  for (const { offset, target } of relocations) {
    const [what, named] = target.kind === 'pointer' ? ['buffer', launch.buffers] : [target.kind, launch.textures];
    if (!named.some((each) => each.name === target.name)) {
      refuse(`\`${name}\` refers to the ${what} \`${target.name}\`, which the launch does not have.`);
    }
    if (!(offset >= 0 && offset + 8 <= length))
      refuse(`\`${name}\` has a pointer or handle outside its ${length} bytes.`);
  }
}

export function loadInputs(launch: Launch, lease: Lease): Inputs {
  checkLaunch(launch);
  const values = { arguments: launch.arguments.map(encode), symbols: launch.symbols.map(encode) };
  const buffers = launch.buffers.map((buffer) => loadBuffer(buffer, lease));
  const encoded = [...values.arguments, ...values.symbols];
  for (const value of encoded) checkRelocations(value, value.bytes.length, launch);
  for (const buffer of buffers) checkRelocations(buffer, bufferBytes(buffer), launch);
  const references = [...encoded, ...buffers].flatMap(({ relocations }) => relocations.map(({ target }) => target));
  const textures = launch.textures.map((launched) => {
    const isUsedAs = (kind: 'texture' | 'surface'): boolean =>
      launched.handles?.[kind] !== undefined || references.some((to) => to.kind === kind && to.name === launched.name);
    const isSurface = isUsedAs('surface');
    const isSampled = isUsedAs('texture') || !isSurface;
    if (isSampled) checkSampler(launched);
    if (isSurface && launched.resource !== 'array' && launched.resource !== 'mipmapped') {
      refuse(`CUDA refuses the surface \`${launched.name}\`: a surface must be an array.`);
    }
    return { launched, isSampled, isSurface, ...loadTexture(launched, buffers, lease) };
  });
  return { launch, ...values, buffers, textures };
}
