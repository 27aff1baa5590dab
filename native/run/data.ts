// Turns a data source into the bytes of a texture or a buffer.
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import path from 'node:path';
import { dataBytes, type DataLayout, eachLevel, totalBytes } from '../../model/data/data-layout';
import { patternData } from '../../model/data/patterns';
import { checkDataFileSize, DataFileError, readDataFile } from '../../model/data/read';
import type { DataSource } from '../../model/launch';
import { encodeValue } from '../../model/value-layout';
import { refuse } from './refusals';

const maxReadBytes = 2 ** 30;

function reading<Result>(file: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const { message } = error as Error;
    return refuse(error instanceof DataFileError ? message : `Cannot read ${path.basename(file)}: ${message}`);
  }
}

/** What changes when the data does. */
export function identityOf(source: DataSource): unknown {
  if (source.kind !== 'file' && source.kind !== 'slice') return source;
  const status = reading(source.path, () => statSync(source.path));
  if (!status.isFile()) refuse(`${source.path} is not a regular file.`);
  return [source, status.mtimeMs, status.size];
}

function readSlice(file: string, offset: number, length: number): Uint8Array {
  const descriptor = openSync(file, 'r');
  try {
    const bytes = new Uint8Array(length);
    for (let filled = 0; filled < length;) {
      const count = readSync(descriptor, bytes, filled, Math.min(length - filled, maxReadBytes), offset + filled);
      if (count === 0) throw new Error(`it ends ${length - filled} bytes too soon.`);
      filled += count;
    }
    return bytes;
  } finally {
    closeSync(descriptor);
  }
}

function readFile(file: string, layout: DataLayout): Uint8Array[] {
  return reading(file, () => {
    checkDataFileSize(path.basename(file), statSync(file).size);
    return readDataFile(path.basename(file), readFileSync(file), layout);
  });
}

function exactly(name: string, bytes: Uint8Array, needed: number): Uint8Array {
  if (bytes.length < needed) refuse(`\`${name}\` needs ${needed} bytes, and its data has ${bytes.length}.`);
  return bytes.subarray(0, needed);
}

function rawData(name: string, source: Exclude<DataSource, { kind: 'pattern' | 'file' }>, needed: number): Uint8Array {
  if (source.kind === 'bytes') return exactly(name, source.bytes, needed);
  if (source.kind === 'slice') {
    const bytes = reading(source.path, () => readSlice(source.path, source.offset, Math.min(source.length, needed)));
    return exactly(name, bytes, needed);
  }
  const { bytes } = encodeValue(source.value);
  if (bytes.length > needed) refuse(`\`${name}\` holds ${needed} bytes, and its value has ${bytes.length}.`);
  const padded = new Uint8Array(needed);
  padded.set(bytes);
  return padded;
}

/** Each mip level of a texture; a buffer has one. */
export function loadData(name: string, source: DataSource, layout: DataLayout): Uint8Array[] {
  if (source.kind === 'pattern') return patternData(source.pattern, layout);
  if (source.kind === 'file') return readFile(source.path, layout);
  const bytes = rawData(name, source, totalBytes(layout));
  let end = 0;
  return eachLevel(layout, (level) => bytes.subarray(end, (end += dataBytes(layout, level))));
}
