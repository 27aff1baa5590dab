import path from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { encodeValue } from '../../model/value-layout';
import { shapeBuffer } from '../../native/capture/buffer-shape';
import { openCapture, readStretch } from '../../native/capture/reader';
import { changedImages, recordedLaunch, replayLaunch } from '../../native/capture/replay';
import { typedValue } from '../../native/capture/typed-values';
import { judgeReplay } from '../../native/capture/verdict';

const fixture = (name: string) => path.join(import.meta.dirname, `fixtures/${name}-v1.texelcapture`);
const scalar = (type, value = 0) => ({ kind: 'scalar', type, value });
const fields = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));

const inferred = {
  arguments: fields({
    in: {
      kind: 'struct',
      fields: fields({
        one: scalar('s32'),
        zero: scalar('s32'),
        image: { kind: 'texture', name: 'image' },
        more: { kind: 'pointer', name: 'more' },
        out: { kind: 'pointer', name: 'out' },
      }),
    },
    target: { kind: 'surface', name: 'target' },
    two: scalar('u64'),
  }),
  symbols: fields({ weights: { kind: 'array', items: [scalar('f32'), scalar('f32')] } }),
  buffers: [{ name: 'out', type: 'f32', channels: 1 }],
};

it("gives captured bytes the source's names and types", async () => {
  const launch = await replayLaunch(await openCapture(fixture('kinds')), inferred);
  expect(launch.arguments[0].value.fields.map(({ value }) => value)).toEqual([
    scalar('s32', 1),
    scalar('s32', 0),
    { kind: 'texture', name: 'image' },
    { kind: 'pointer', name: 'more', offset: 0 },
    { kind: 'pointer', name: 'out', offset: 16 },
  ]);
  expect(launch.symbols).toEqual(fields({ weights: { kind: 'array', items: [scalar('f32', 0.5), scalar('f32', 2)] } }));
  expect(launch.textures.find(({ name }) => name === 'target').handles).toEqual({ surface: 13 });
});

it('types the arguments from the mangled name where there is no source', async () => {
  const capture = await openCapture(fixture('pitched'));
  const launch = await recordedLaunch(capture);
  expect(launch.arguments.map(({ value }) => value)).toEqual([
    { kind: 'texture', name: 'texture1' },
    { kind: 'pointer', name: 'argument2', offset: 0 },
  ]);
  expect(changedImages(capture, launch)).toEqual([{ kind: 'buffer', name: 'argument2' }]);
});

it('refuses a kernel whose parameters have changed', async () => {
  const capture = await openCapture(fixture('kinds'));
  expect(() => replayLaunch(capture, { ...inferred, arguments: [] })).toThrow(
    'now has 0 parameters, but it was captured with 3',
  );
});

it('loses no bit in typing a value', async () => {
  const template = {
    kind: 'struct',
    fields: fields({
      a: scalar('u64'),
      b: scalar('f32'),
      c: { kind: 'vector', type: 'f16', values: [0, 0] },
      d: { kind: 'texture', name: 't' },
    }),
  };
  const bytes = fc.array(fc.oneof(fc.constantFrom(0, 0x7f, 0x80, 0xff), fc.nat(255)), { minLength: 24, maxLength: 24 });
  const property = fc.property(bytes, (values) => {
    expect([...encodeValue(typedValue(template, Buffer.from(values), [], () => undefined)).bytes]).toEqual(values);
  });
  await fc.assert(property, { seed: 1 });
});

it('counts what differs from the captured output', async () => {
  const capture = await openCapture(fixture('kinds'));
  const launch = await replayLaunch(capture, inferred);
  const verdict = await judgeReplay(capture, launch, async ({ kind, name }) => {
    const { before, after = before } =
      kind === 'buffer'
        ? capture.buffers[launch.buffers.findIndex((each) => each.name === name)]
        : capture.objects[1].memory;
    const bytes = await readStretch(capture, after);
    if (name === 'out') bytes.writeFloatLE(0.25, 0);
    return bytes;
  });
  expect(verdict).toMatchObject({ equal: false, differences: [{ name: 'out', differing: 1, of: 772, largest: 0.25 }] });
});

describe('the shape of a buffer', () => {
  it.each([
    [6000, [100, 60, 1]],
    [128 * 60, [128, 60, 1]],
    [18000, [100, 60, 3]],
    [77, [77, 1, 1]],
  ])('of %d floats', (elements, shape) =>
    expect(
      shapeBuffer(elements, 4, [
        [0, 5],
        [100, 60],
      ]),
    ).toEqual(shape),
  );

  it('that is larger than the image in it has the rows of the pitched texture', () =>
    expect(shapeBuffer(640 * 480, 4, [[80, 60]], 96)).toEqual([96, 3200, 1]));
});
