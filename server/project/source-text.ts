import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';

const largestFile = 64 * 2 ** 20;

export interface DecodedSource {
  /** Without the byte order mark, as editors show it. */
  readonly text: string;
  /** Latin-1 stands for every legacy encoding: it maps each byte to one character and back. */
  readonly encoding: 'utf8' | 'latin1';
  /** The byte order mark, or nothing. */
  readonly prefix: Buffer;
}

const utf8Mark = Buffer.from('\ufeff');

/** Throws an error whose message says, without the file's name, why the bytes are not source code. */
export function decodeSource(bytes: Buffer): DecodedSource {
  if (/^(?:fffe|feff|(?:..00){4}|(?:00..){4})/.test(bytes.toString('hex', 0, 8)) && bytes.some(Boolean)) {
    throw new Error('it is UTF-16; save it as UTF-8');
  }
  if (bytes.subarray(0, 8000).includes(0)) throw new Error('it is a binary file');
  const prefix = bytes.subarray(0, 3).equals(utf8Mark) ? utf8Mark : Buffer.alloc(0);
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  return { text: bytes.toString(encoding, prefix.length), encoding, prefix };
}

export function readSource(file: string): string {
  const stats = statSync(file);
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (stats.size > largestFile) throw new Error(`it is larger than ${largestFile / 2 ** 20} MB`);
  return decodeSource(readFileSync(file)).text;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
