import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { mebibyte } from './format';

const partBytes = 16 * mebibyte;

export async function readAt(file: FileHandle, offset: number, length: number): Promise<Buffer> {
  const bytes = Buffer.allocUnsafeSlow(length);
  for (let done = 0; done < length;) {
    const { bytesRead } = await file.read(bytes, done, Math.min(length - done, partBytes), offset + done);
    if (bytesRead === 0) throw new Error('it is cut short');
    done += bytesRead;
  }
  return bytes;
}

export async function digestAt(file: FileHandle, offset: number, length: number): Promise<string> {
  const hash = createHash('sha256');
  const part = Buffer.allocUnsafeSlow(Math.min(length, partBytes));
  for (let done = 0; done < length;) {
    const { bytesRead } = await file.read(part, 0, Math.min(length - done, part.length), offset + done);
    if (bytesRead === 0) throw new Error('it is cut short');
    hash.update(part.subarray(0, bytesRead));
    done += bytesRead;
  }
  return hash.digest('hex');
}
