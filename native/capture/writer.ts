import { randomUUID } from 'node:crypto';
import { type FileHandle, open, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import * as v from 'valibot';
import { digestAt, readAt } from './file-bytes';
import {
  formatVersion,
  header,
  limits,
  magic,
  type Manifest,
  manifestSchema,
  spellOddFloats,
  type Stretch,
} from './format';

/** Writes a capture under a temporary name, so that its own name never holds part of one. */
export class CaptureWriter {
  private end: number = header.bytes;

  private constructor(
    private readonly file: FileHandle,
    private readonly partPath: string,
    private readonly finalPath: string,
  ) {}

  static async create(output: string): Promise<CaptureWriter> {
    const partPath = path.resolve(path.dirname(output), `.texelscope-${randomUUID()}.part`);
    return new CaptureWriter(await open(partPath, 'wx+'), partPath, output);
  }

  /** `fill` has the bytes written to the file at that position. What it leaves out is zero. */
  async append(length: number, fill: (position: number, path: string) => Promise<unknown>): Promise<Stretch> {
    const offset = this.end;
    this.end += length;
    await this.file.truncate(this.end);
    await fill(offset, this.partPath);
    return { offset, length, sha256: await digestAt(this.file, offset, length) };
  }

  appendBytes(bytes: Uint8Array): Promise<Stretch> {
    return this.append(bytes.length, (position) => this.writeAt(bytes, position));
  }

  /** Takes back the stretch appended last, if it only repeats an earlier one. */
  async keepIfChanged(last: Stretch, earlier: Stretch): Promise<Stretch | undefined> {
    if (last.sha256 !== earlier.sha256) return last;
    this.end = last.offset;
    await this.file.truncate(this.end);
    return undefined;
  }

  read({ offset, length }: Stretch, start = 0, most = length): Promise<Buffer> {
    return readAt(this.file, offset + start, Math.min(most, length - start));
  }

  async finish(manifest: Manifest): Promise<void> {
    const text = Buffer.from(JSON.stringify(v.parse(manifestSchema, manifest), spellOddFloats));
    if (text.length > limits.manifestBytes) throw new Error('its memory holds more pointers than a capture can list');
    const { offset, sha256 } = await this.appendBytes(text);
    const start = Buffer.alloc(header.bytes);
    magic.copy(start);
    start.writeUInt32LE(formatVersion, header.version);
    start.writeUInt32LE(text.length, header.manifestLength);
    start.writeBigUInt64LE(BigInt(offset), header.manifestOffset);
    start.write(sha256, header.manifestDigest, 'hex');
    await this.writeAt(start, 0);
    await this.file.close();
    await rename(this.partPath, this.finalPath);
  }

  /** Does nothing after `finish`. */
  async discard(): Promise<void> {
    await this.file.close();
    await rm(this.partPath, { force: true });
  }

  private async writeAt(bytes: Uint8Array, position: number): Promise<void> {
    for (let done = 0; done < bytes.length;) {
      done += (await this.file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
    }
  }
}
