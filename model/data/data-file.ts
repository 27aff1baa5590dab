import type { DataLayout } from './data-layout';

/** Says, in words for the user, why a file cannot be used. */
export class DataFileError extends Error {
  override readonly name = 'DataFileError';
}

/** A file whose header has been read. */
export interface DataFile {
  readonly layout: DataLayout;
  /** Its values are brightnesses, to be rescaled for another type, rather than numbers to be kept. */
  readonly isPicture: boolean;
  /** The texels of each level that the file has. */
  decode(): Uint8Array[];
}

/** `reason` continues a sentence that starts with the file's name. */
export function refuse(reason: string): never {
  throw new DataFileError(reason);
}

export function requireBytes(bytes: Uint8Array, needed: number, what: string): void {
  if (bytes.length < needed) refuse(`is truncated: ${what} needs ${needed} bytes, and the file has ${bytes.length}`);
}

const maxPicturePixels = 16384 ** 2;

export function pictureLayout(width: number, height: number, format: DataLayout['format']): DataLayout {
  if (width === 0 || height === 0) refuse(`is empty: it is ${width} × ${height} pixels`);
  if (width * height > maxPicturePixels) {
    refuse(`is too large: it is ${width} × ${height} pixels, and the limit is ${maxPicturePixels} pixels in all`);
  }
  return { shape: '2D', format, size: [width, height, 1], levels: 1 };
}

/** Runs a library's decoder, whose errors do not say that the file is at fault. */
export function decodeOrRefuse<T>(decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    return refuse(`is damaged: ${error instanceof Error ? error.message : error}`);
  }
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

export function latin1(bytes: Uint8Array, start: number, length: number): string {
  return new TextDecoder('latin1').decode(bytes.subarray(start, start + length));
}
