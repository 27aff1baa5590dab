// Opens a capture as data that anyone may have written: nothing in it is trusted before it is checked.
import { type FileHandle, open } from 'node:fs/promises';
import path from 'node:path';
import * as v from 'valibot';
import { elementBytes } from '../../model/format';
import { fullMipChain, levelBytes } from '../../model/layout';
import type { TextureDescription } from '../../model/texture';
import { digestAt, readAt } from './file-bytes';
import {
  type CapturedObject,
  formatVersion,
  header,
  limits,
  magic,
  type Manifest,
  manifestSchema,
  mebibyte,
  type Stretch,
} from './format';
import { wordBytes } from './references';

export interface Capture extends Manifest {
  readonly path: string;
}

export function texelBytes(description: TextureDescription): number {
  return Array.from({ length: description.levels }, (_, level) => levelBytes(description, level)).reduce(
    (a, b) => a + b,
  );
}

function expect(holds: boolean, otherwise: string): void {
  if (!holds) throw new Error(otherwise);
}

function stretchesOf(manifest: Manifest): Stretch[] {
  const arrays = manifest.objects.flatMap(({ memory }) => (memory.kind === 'array' ? [memory] : []));
  return [
    ...[...manifest.arguments, ...manifest.variables].map(({ data }) => data),
    ...[...manifest.buffers, ...arrays].flatMap(({ before, after }) => (after ? [before, after] : [before])),
  ];
}

function checkObject({ description, memory }: CapturedObject, { buffers }: Manifest): void {
  expect(description.levels <= fullMipChain(description), 'a texture has more levels than its size allows');
  if (memory.kind === 'array') {
    const lengths = [memory.before.length, (memory.after ?? memory.before).length];
    expect(
      lengths.every((length) => length === texelBytes(description)),
      "a texture's data is not of its size",
    );
    return;
  }
  const [width, height, depth] = description.size;
  const rowBytes = width * elementBytes(description.format);
  const end = memory.offset + (height - 1) * memory.pitch + rowBytes;
  const held = buffers[memory.buffer]?.before.length ?? 0;
  expect(depth === 1 && description.levels === 1 && end <= held, 'a texture lies outside its buffer');
  // Rows overlap where a pitch was given in texels, but a small file must not stand for gigabytes.
  const mostBytes = Math.min(
    limits.dataBytes,
    Math.max(limits.overlappingBytes, held * elementBytes(description.format)),
  );
  expect(rowBytes * height <= mostBytes, 'a texture is far larger than its buffer');
}

/** The stretches, each once: several textures may share one. */
function checkedStretches(manifest: Manifest, dataEnd: number): Stretch[] {
  const distinct = new Map(stretchesOf(manifest).map((stretch) => [JSON.stringify(stretch), stretch]));
  const stretches = [...distinct.values()].sort((a, b) => a.offset - b.offset || a.length - b.length);
  let end: number = header.bytes;
  for (const { offset, length } of stretches) {
    expect(offset >= end && offset + length <= dataEnd, 'its manifest names data that it does not hold');
    end = offset + length;
  }
  return stretches;
}

function checkReferences(manifest: Manifest): void {
  const { buffers, objects } = manifest;
  const holders = [
    ...manifest.arguments,
    ...manifest.variables,
    ...buffers.map((each) => ({ ...each, data: each.before })),
  ];
  for (const { data, pointers } of holders) {
    for (const { offset, buffer, at } of pointers) {
      const isInside = offset + wordBytes <= data.length && at <= (buffers[buffer]?.before.length ?? -1);
      expect(isInside, 'a pointer leads outside its buffers');
    }
  }
  const values = [...manifest.arguments, ...manifest.variables]
    .map(({ data }) => data)
    .filter(({ length }) => length > 0);
  const owned = [...values, ...buffers.map(({ before }) => before)];
  expect(new Set(owned.map(({ offset }) => offset)).size === owned.length, 'two values share their data');
  expect(
    buffers.every(({ before, after = before }) => after.length === before.length),
    'a buffer changes its size',
  );
  expect(
    new Set(objects.map(({ kind, handle }) => kind + handle)).size === objects.length,
    'two objects share a handle',
  );
  for (const object of objects) checkObject(object, manifest);
}

async function readManifest(file: FileHandle): Promise<{ manifest: Manifest; stretches: Stretch[] }> {
  const { size } = await file.stat();
  const start = await readAt(file, 0, Math.min(size, header.bytes));
  expect(start.subarray(0, magic.length).equals(magic), 'it is not a Texelscope capture');
  expect(size >= header.bytes, 'it is cut short');
  const version = start.readUInt32LE(header.version);
  expect(version === formatVersion, `it is in version ${version} of the format, which needs a later Texelscope`);

  const length = start.readUInt32LE(header.manifestLength);
  const offset = Number(start.readBigUInt64LE(header.manifestOffset));
  expect(length <= limits.manifestBytes, `its manifest is over the limit of ${limits.manifestBytes / mebibyte} MB`);
  expect(offset + length <= size, `it is cut short, at ${size} of ${offset + length} bytes`);
  const digest = start.toString('hex', header.manifestDigest);
  expect((await digestAt(file, offset, length)) === digest, 'its manifest is damaged');

  const parsed = v.safeParse(manifestSchema, JSON.parse((await readAt(file, offset, length)).toString()), {
    abortEarly: true,
  });
  if (!parsed.success) throw new Error(`its manifest is wrong at ${v.getDotPath(parsed.issues[0]) ?? 'the top'}`);
  checkReferences(parsed.output);
  return { manifest: parsed.output, stretches: checkedStretches(parsed.output, offset) };
}

async function withFile<Result>(file: string, use: (handle: FileHandle) => Promise<Result>): Promise<Result> {
  let handle;
  try {
    return await use((handle = await open(file)));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Error(`Cannot open ${file}: ${code === 'ENOENT' ? 'there is no such file' : message}.`, { cause: error });
  } finally {
    await handle?.close();
  }
}

/** Enough to list what a capture holds, however large it is. */
export function peekAtCapture(file: string): Promise<Manifest> {
  return withFile(file, async (handle) => (await readManifest(handle)).manifest);
}

export function openCapture(file: string): Promise<Capture> {
  return withFile(file, async (handle) => {
    const { manifest, stretches } = await readManifest(handle);
    for (const { offset, length, sha256 } of stretches) {
      expect((await digestAt(handle, offset, length)) === sha256, `the data at byte ${offset} is damaged`);
    }
    return { ...manifest, path: path.resolve(file) };
  });
}

export function readStretch(capture: Capture, { offset, length }: Stretch, start = 0, most = length): Promise<Buffer> {
  return withFile(capture.path, (handle) => readAt(handle, offset + start, Math.min(most, length - start)));
}
