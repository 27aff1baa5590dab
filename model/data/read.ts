import { channelCounts, type TexelType } from '../format';
import type { Layout } from '../layout';
import { convert } from './convert';
import { type DataFile, DataFileError, refuse } from './data-file';
import { dataBytes, type DataLayout, eachLevel, isCompressed, totalBytes } from './data-layout';
import { openDds } from './dds';
import { openJpeg } from './jpeg';
import { npyMagic, openNpy } from './npy';
import { openPng } from './png';

export { DataFileError };

/** What Node reads in one piece. */
const maxDataFileBytes = 2 ** 31 - 1;

const kinds = [
  { name: 'PNG', extension: /\.png$/i, magic: [0x89, 0x50, 0x4e, 0x47], open: openPng },
  { name: 'JPEG', extension: /\.jpe?g$/i, magic: [0xff, 0xd8, 0xff], open: openJpeg },
  { name: 'DDS', extension: /\.dds$/i, magic: [0x44, 0x44, 0x53, 0x20], open: openDds },
  { name: 'NPY', extension: /\.npy$/i, magic: npyMagic, open: openNpy },
];

/** Undefined for a raw file. Only the name can tell one, since raw data may start with any bytes. */
function open(name: string, bytes: Uint8Array): DataFile | undefined {
  const named = kinds.find(({ extension }) => extension.test(name));
  if (!named) return undefined;
  if (bytes.length < named.magic.length) refuse(`is truncated: it has only ${bytes.length} bytes`);
  const found = kinds.find(({ magic }) => magic.every((byte, at) => bytes[at] === byte));
  return found ? found.open(bytes) : refuse(`is no ${named.name} file, despite its name`);
}

/** Raw data is in the target's format already: every mip level, or just the first. */
function openRaw(bytes: Uint8Array, target: DataLayout): DataFile {
  const layout = bytes.length === dataBytes(target, 0) ? { ...target, levels: 1 } : target;
  const needed = totalBytes(layout);
  if (bytes.length !== needed) {
    const fault = bytes.length < needed ? 'truncated' : 'too large';
    refuse(
      `is ${fault}: it has ${bytes.length} bytes, and ${needed} are needed. It is read as raw data, since it is not named .png, .jpg, .dds or .npy`,
    );
  }
  let offset = 0;
  const levels = eachLevel(layout, (level) => bytes.subarray(offset, (offset += dataBytes(layout, level))));
  return { layout, isPicture: false, decode: () => levels };
}

function naming<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof DataFileError ? new DataFileError(`${name} ${error.message.replace(/\.$/, '')}.`) : error;
  }
}

/** Call it with a file's size before reading the file. */
export function checkDataFileSize(name: string, size: number): void {
  if (size > maxDataFileBytes)
    throw new DataFileError(`${name} is too large: it has ${size} bytes, and the limit is ${maxDataFileBytes}.`);
}

/** The texture that suits a file best, from its header alone. Undefined for raw data, which says nothing of itself. */
export function describeDataFile(name: string, bytes: Uint8Array): Layout | undefined {
  return naming(name, () => {
    const layout = open(name, bytes)?.layout;
    if (!layout) return undefined;
    const { type, channels } = layout.format;
    const format = {
      type: isCompressed(type) ? type : (type.replace('64', '32') as TexelType),
      channels:
        channelCounts.find((count) => count >= channels) ?? refuse(`has ${channels} channels, and a texture at most 4`),
    };
    return { ...layout, format };
  });
}

/** Each mip level of `target`, from a PNG, JPEG, DDS, NPY or raw file. */
export function readDataFile(name: string, bytes: Uint8Array, target: DataLayout): Uint8Array[] {
  return naming(name, () => convert(open(name, bytes) ?? openRaw(bytes, target), target));
}
