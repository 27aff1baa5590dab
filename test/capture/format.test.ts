import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { header } from '../../native/capture/format';
import { openCapture, readStretch } from '../../native/capture/reader';
import { recordedLaunch } from '../../native/capture/replay';
import { CaptureWriter } from '../../native/capture/writer';
import { Cache } from '../../native/run/cache';
import { questionsAbout } from '../../native/run/questions';
import { unlaunchedContents } from '../../native/run/unlaunched';
import { scratchFolder } from '../support/scratch';

/** Captured from programs/kinds.cu on an H100. Every later release must open it. */
const fixture = path.join(import.meta.dirname, 'fixtures/kinds-v1.texelcapture');
const original = readFileSync(fixture);
const manifestOffset = Number(original.readBigUInt64LE(header.manifestOffset));
const manifestText = original.toString('utf8', manifestOffset);

function opener() {
  const file = path.join(scratchFolder(), 'changed.texelcapture');
  return (bytes: Uint8Array) => (writeFileSync(file, bytes), openCapture(file));
}

/** With a right digest, as someone who meant it would write it. */
function withManifest(text: string) {
  const bytes = Buffer.concat([original.subarray(0, manifestOffset), Buffer.from(text)]);
  bytes.writeUInt32LE(Buffer.byteLength(text), header.manifestLength);
  createHash('sha256').update(text).digest().copy(bytes, header.manifestDigest);
  return bytes;
}

/** What the runner does with a capture that is only opened. A refusal is a clear message. */
function drawOrRefuse(launch) {
  try {
    const { statistics } = questionsAbout(unlaunchedContents(launch, new Cache().lease()));
    for (const { name } of launch.textures) statistics({ kind: 'texture', name, level: 0, z: 0 });
    for (const { name } of launch.buffers) statistics({ kind: 'buffer', name, level: 0, z: 0 });
  } catch (error) {
    if (error.kind !== 'refused') throw error;
  }
}

it('opens version 1, with every kind of resource', async () => {
  const capture = await openCapture(fixture);
  const byHandle = capture.objects.toSorted((a, b) => a.handle - b.handle);
  expect(
    byHandle.map(({ description: { resource, shape, format, size } }) => `${resource} ${shape} ${format.type} ${size}`),
  ).toEqual([
    'array 2D f32 8,8,1',
    'array 3D f32 8,8,4',
    'array 2DLayered f32 8,8,3',
    'array cubemap f32 4,4,6',
    'mipmapped 2D f32 8,8,1',
    'linear 1D f32 64,1,1',
    'pitch2D 2D u8 8,8,1',
    'array 2D bc1 8,8,1',
    'array 2D bc3 8,8,1',
    'array 2DLayered f32 8,8,2',
    'array 2D u8 8,8,1',
    'array 1D f32 8,1,1',
    'array 2D f32 8,8,1',
  ]);
  const weights = await readStretch(capture, capture.variables.find(({ name }) => name === 'weights').data);
  expect([weights.readFloatLE(0), weights.readFloatLE(4)]).toEqual([0.5, 2]);
});

it('keeps floats that JSON lacks', async () => {
  const { objects, ...rest } = await openCapture(fixture);
  const [{ description, memory }] = objects;
  const sampler = { ...description.sampler, border: [NaN, Infinity, -Infinity, -0] };
  const file = path.join(scratchFolder(), 'odd.texelcapture');
  const writer = await CaptureWriter.create(file);
  const before = await writer.appendBytes(new Uint8Array(memory.before.length));
  const object = { ...objects[0], description: { ...description, sampler }, memory: { kind: 'array', before } };
  await writer.finish({ ...rest, arguments: [], variables: [], buffers: [], objects: [object] });
  expect((await openCapture(file)).objects[0].description.sampler).toEqual(sampler);
});

it.each([
  ['it is not a Texelscope capture', Buffer.from('')],
  ['it is cut short, at 1000 of', original.subarray(0, 1000)],
  ['version 2 of the format', Buffer.from(original).fill(2, header.version, header.version + 1)],
  ['is damaged', Buffer.from(original).fill(0xab, 200, 201)],
  ['its manifest is wrong at grid.0', withManifest(manifestText.replace('"grid":[1', '"grid":[0'))],
  ['a pointer leads outside', withManifest(manifestText.replace('"buffer":0', '"buffer":99'))],
  ["a texture's data is not of its size", withManifest(manifestText.replace('[8,8,4]', '[80000,80000,4]'))],
  [
    'far larger than its buffer',
    withManifest(manifestText.replace(/("pitch2D".*?"size":\[8,)8(.*?"pitch":)64/, '$150000000$20')),
  ],
])('says that %s', async (message, bytes) => {
  await expect(opener()(bytes)).rejects.toThrow(message);
});

it('notices any damaged byte', async () => {
  const open = opener();
  const damage = fc.tuple(fc.nat(original.length - 1), fc.integer({ min: 1, max: 255 }));
  const property = fc.asyncProperty(damage, async ([at, flipped]) => {
    const bytes = Buffer.from(original);
    bytes[at] ^= flipped;
    await expect(open(bytes)).rejects.toThrow(/^Cannot open /);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

it('refuses a forged manifest, or makes a launch that stays inside the file', async () => {
  const open = opener();
  const values = [...manifestText.matchAll(/(?<=[:,[])(\d+|true|false|"[^"]*"(?!:))/g)];
  const words = fc.constantFrom(
    ...new Set(values.filter(([text]) => /^".{1,12}"$/.test(text)).map(([text]) => JSON.parse(text))),
  );
  const forgery = fc.tuple(
    fc.constantFrom(...values),
    fc.oneof(fc.nat(64), words, fc.maxSafeInteger(), fc.jsonValue()),
  );
  const property = fc.asyncProperty(forgery, async ([{ index, 0: old }, value]) => {
    const bytes = withManifest(
      manifestText.slice(0, index) + JSON.stringify(value) + manifestText.slice(index + old.length),
    );
    const capture = await open(bytes).catch(
      ({ message }) => void expect(message).toMatch(/^Cannot open .*: (its?|a|two|the) /),
    );
    if (!capture) return;
    const launch = await recordedLaunch(capture);
    const { buffers, textures } = launch;
    expect(() => drawOrRefuse(launch)).not.toThrow();
    for (const { data } of [...buffers, ...textures]) {
      if (data.kind === 'slice') expect(data.offset + data.length).toBeLessThanOrEqual(manifestOffset);
      else expect(buffers.map(({ name }) => name)).toContain(data.name);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});
