// A run's textures, read counts, buffers and surfaces, all seen as arrays of numbers.
import { isBlockType } from '../../model/format';
import type { ScalarType } from '../../model/launch';
import { type Extent, levelSize } from '../../model/layout';
import type { Texture } from '../../model/texture';
import type { ImageName, TileValues } from '../../model/trace';
import { scalarBytes } from '../../model/value-layout';
import type { Memory } from '../executor';
import { texelsBefore } from './counters';
import type { Inputs } from './inputs';
import { refuse } from './refusals';
import { numbersOf } from './scalars';
import { unitOf } from './units';

export type Bytes = Pick<Memory, 'read' | 'size'>;

/** Where the images of a launch lie, by name. */
export interface Contents {
  readonly inputs: Inputs;
  readonly buffers: ReadonlyMap<string, Bytes>;
  readonly reads: ReadonlyMap<string, Bytes>;
  readonly surfaces: ReadonlyMap<string, Uint8Array>;
}

/** One mip level. */
export interface Image {
  readonly type: ScalarType;
  readonly channels: number;
  readonly size: Extent;
  /** Elements are counted x fastest. */
  bytes(first: number, count: number): Uint8Array;
}

export function valuesOf(image: Image, first: number, count: number): TileValues {
  return numbersOf(image.type, image.bytes(first, count));
}

export function onHost(bytes: Uint8Array): Bytes {
  return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

function imageIn(memory: Bytes, layout: Omit<Image, 'bytes'>, start = 0): Image {
  const { type, channels, size } = layout;
  const stride = scalarBytes(type) * channels;
  return { type, channels, size, bytes: (first, count) => memory.read((start + first) * stride, count * stride) };
}

function decodedImage(texture: Texture, level: number): Image {
  const size = levelSize(texture, level);
  const bytes = (first: number, count: number): Uint8Array => {
    const values = new Float32Array(count * 4);
    for (let done = 0; done < count;) {
      const [x, row] = [(first + done) % size[0], Math.floor((first + done) / size[0])];
      const width = Math.min(size[0] - x, count - done);
      values.set(
        unitOf(texture).tile(level, Math.floor(row / size[1]), { x, y: row % size[1], width, height: 1 }),
        done * 4,
      );
      done += width;
    }
    return new Uint8Array(values.buffer);
  };
  return { type: 'f32', channels: 4, size, bytes };
}

function textureNamed(run: Contents, name: string): Texture {
  const found = run.inputs.textures.find(({ launched }) => launched.name === name);
  return found?.texture ?? refuse(`The launch has no texture \`${name}\`.`);
}

/** All its levels in a row. */
export function bytesOf(run: Contents, { kind, name }: ImageName): Bytes {
  if (kind === 'buffer') return run.buffers.get(name) ?? refuse(`The launch has no buffer \`${name}\`.`);
  const { data } = textureNamed(run, name);
  if (kind === 'reads') return run.reads.get(name) ?? refuse(`Reads of \`${name}\` were not counted texel by texel.`);
  const levels = kind === 'surface' ? [run.surfaces.get(name) ?? data[0]!, ...data.slice(1)] : data;
  return onHost(levels.length === 1 ? levels[0]! : Buffer.concat(levels));
}

/** Texels are given as they are stored, and compressed ones decoded. */
export function imageOf(run: Contents, image: ImageName, level: number): Image {
  const { kind, name } = image;
  if (kind === 'buffer')
    return imageIn(
      bytesOf(run, image),
      run.inputs.buffers.find((each) => each.name === name)!,
    );
  const texture = textureNamed(run, name);
  const stored = texture.data[level] ?? refuse(`\`${name}\` has no mip level ${level}.`);
  const size = levelSize(texture, level);
  if (kind === 'reads')
    return imageIn(bytesOf(run, image), { type: 'u32', channels: 1, size }, texelsBefore(texture, level));
  const { type, channels } = texture.format;
  if (isBlockType(type)) return decodedImage(texture, level);
  const written = kind === 'surface' && level === 0 ? run.surfaces.get(name) : undefined;
  return imageIn(onHost(written ?? stored), { type, channels, size });
}
