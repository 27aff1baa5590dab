import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { decode, encode } from 'fast-png';
import { describe, expect, it, vi } from 'vitest';
import { startHost } from './host';
import { scene, shifted, sourceFile, texture } from './scenes';

const run = { kind: 'run' } as const;
const filter = 'textures.image.sampler.filter';
const centred = 'value = tex2D<float>(image, x + 0.5f, y + 0.5f);';

type Host = ReturnType<typeof startHost>;

async function outputAt({ runner, seen }: Host, x: number, y: number) {
  const request = { kind: 'buffer', name: 'out', level: 0, z: 0, x, y, width: 1, height: 1, step: 1 } as const;
  return (await runner.ask(seen.state.run!.id, 'tile', [request])).values[0];
}

describe('running only when asked', () => {
  it('loads the data on opening, and runs nothing on an edit or a change either', async () => {
    const { session, seen } = startHost(scene(shifted));
    await session.receive({ kind: 'ready' });
    await session.sourceChanged();
    await session.receive({ kind: 'set', path: filter, value: 'point' });
    expect(seen.state.run!.launch.textures[0]!.sampler.filter).toBe('point');
    expect(seen.state.run!.summary).toBeUndefined();
    expect(seen.state.notices[0]!.text).toMatch(/^Press Run/);
  });

  it('runs nothing in an untrusted workspace', async () => {
    const { session, seen } = startHost(scene(shifted), { trusted: false });
    await session.receive(run);
    expect(seen.state.run!.summary).toBeUndefined();
  });

  it('after a reload runs the code that ran before, and no other', async () => {
    const before = startHost(scene(shifted));
    await before.session.receive(run);
    async function ranAfterReload(body: string, trusted: boolean) {
      const { session, seen } = startHost(scene(body), { restored: before.seen.choices, trusted });
      await session.receive({ kind: 'ready' });
      return seen.state.run!.summary !== undefined;
    }
    expect(await ranAfterReload(shifted, true)).toBe(true);
    expect(await ranAfterReload(centred, true)).toBe(false);
    expect(await ranAfterReload(shifted, false)).toBe(false);
  });
});

describe('live runs', () => {
  it('follow the files of the kernel while they are on', async () => {
    const { session } = startHost(scene(shifted));
    await session.receive(run);
    expect([session.follows(sourceFile), session.follows('/elsewhere.cu')]).toEqual([true, false]);
    await session.receive({ kind: 'setLive', live: false });
    expect(session.follows(sourceFile)).toBe(false);
  });

  it('end on the last of a burst of changes', async () => {
    const host = startHost(scene(shifted));
    const changes = [1, 2, 3.5].map((value) => ({ kind: 'set', path: 'arguments.shift', value }) as const);
    await Promise.all([run, ...changes].map((message) => host.session.receive(message)));
    expect(host.seen.state.busy).toBe(false);
    expect(await outputAt(host, 0, 0)).toBe(3 * 16 + 3);
  });

  it('can be stopped in an endless kernel, and go on after it', async () => {
    const host = startHost(scene(`${shifted} for (volatile int i = 0; i >= 0; ) {}`));
    const endless = host.session.receive(run);
    await vi.waitFor(() => expect(host.runner.processId).toBeDefined());
    await host.session.receive({ kind: 'stop' });
    await endless;
    expect(host.seen.state).toMatchObject({ busy: false, notices: [{ text: 'The run was stopped.' }] });
    host.seen.prepared = scene(centred);
    await host.session.sourceChanged();
    expect(await outputAt(host, 5, 3)).toBe(53);
  });

  it('say why a kernel cannot be prepared, and go on once it can', async () => {
    const prepare = vi.fn(async () => scene(centred)).mockRejectedValueOnce(new Error('No such kernel.'));
    const host = startHost(scene(centred), { subject: { prepare, file: sourceFile } });
    await host.session.receive(run);
    expect(host.seen.state.notices).toEqual([{ severity: 'error', text: 'No such kernel.' }]);
    expect(host.session.follows(sourceFile)).toBe(true);
    await host.session.sourceChanged();
    expect(await outputAt(host, 5, 3)).toBe(53);
  });
});

describe('settings', () => {
  it('are refused where they make no sense, and nothing is lost', async () => {
    const { session, seen } = startHost(scene(shifted), { restored: { overrides: { [filter]: 'point' } } });
    await session.receive({ kind: 'set', path: filter, value: 'cubic' });
    expect(seen.complaints[0]).toContain('cubic');
    expect(seen.choices.overrides).toEqual({ [filter]: 'point' });
  });

  it('start as they were saved, and are saved again on request', async () => {
    const launchFile = { load: () => ({ overrides: { 'arguments.shift': 0.5 } }), save: vi.fn() };
    const host = startHost(scene(shifted), { subject: { launchFile } });
    await host.session.receive(run);
    expect([await outputAt(host, 5, 3), host.seen.state.controls!.saved]).toEqual([53, true]);
    await host.session.receive({ kind: 'set', path: filter, value: 'point' });
    expect(host.seen.state.controls!.saved).toBe(false);
    await host.session.receive({ kind: 'save' });
    expect(launchFile.save).toHaveBeenCalledWith({ overrides: { 'arguments.shift': 0.5, [filter]: 'point' } });
    expect(host.seen.state.controls!.saved).toBe(true);
  });

  it('are written back one at a time', async () => {
    const writeBack = vi.fn(async () => {});
    const [x, y] = ['textures.image.sampler.address.0', 'textures.image.sampler.address.1'] as const;
    const restored = { overrides: { [x]: 'border', [y]: 'mirror', 'arguments.shift': 1 } };
    const { session, seen } = startHost(scene(shifted), { subject: { writeBack }, restored });
    await session.receive({ kind: 'ready' });
    expect(seen.state.controls!.writable).toEqual([x, y]);
    await session.receive({ kind: 'writeBack', path: y });
    expect(writeBack).toHaveBeenCalledWith('image', { address: ['clamp', 'mirror', 'clamp'] }, undefined);
    expect(seen.state.controls!.changed).toEqual([x, 'arguments.shift']);
  });
});

describe('files', () => {
  async function chooseFile(name: string, bytes: Uint8Array) {
    const host = startHost(scene(centred, texture({ data: { kind: 'pattern', pattern: 'ones' } })));
    host.seen.dataFile = path.join(host.folder, name);
    writeFileSync(host.seen.dataFile, bytes);
    await host.session.receive(run);
    await host.session.receive({ kind: 'chooseFile', path: 'textures.image.data' });
    return host;
  }
  const picture = encode({ width: 2, height: 3, channels: 1, data: Uint8Array.of(0, 255, 0, 0, 0, 0) });

  it('give a texture their size and texels, in the format that the kernel expects', async () => {
    const host = await chooseFile('my picture.png', picture);
    expect(host.seen.state.launch!.textures[0]).toMatchObject({ size: [2, 3, 1], format: { type: 'f32' } });
    expect([await outputAt(host, 0, 0), await outputAt(host, 1, 0)]).toEqual([0, 1]);
  });

  it('take back what a compressed file set before them, and are followed for changes', async () => {
    const host = await chooseFile('first.png', picture);
    await host.session.receive({ kind: 'set', path: 'textures.image.format.type', value: 'bc4' });
    await host.session.receive({ kind: 'set', path: 'textures.image.resource', value: 'mipmapped' });
    await host.session.receive({ kind: 'chooseFile', path: 'textures.image.data' });
    expect(Object.keys(host.seen.choices.overrides)).toEqual(['textures.image.size', 'textures.image.data']);
    expect(host.session.follows(host.seen.dataFile!)).toBe(true);
  });

  it('that are cut short are named as such', async () => {
    const { seen } = await chooseFile('short.raw', new Uint8Array(10));
    expect(seen.state.notices[0]!.text).toMatch(/short\.raw is truncated/);
  });

  it('are left as they were when an export is cancelled', async () => {
    const { session, seen, folder } = startHost(scene(centred));
    writeFileSync(path.join(folder, 'probe.html'), 'earlier');
    await session.receive(run);
    const exported = session.receive({ kind: 'export', request: { format: 'html' } });
    seen.exporting.abort();
    await exported;
    expect([readdirSync(folder), seen.complaints]).toEqual([['probe.html'], []]);
    expect(readFileSync(path.join(folder, 'probe.html'), 'utf8')).toBe('earlier');
  });

  it('are exported as PNG, NPY and CSV', async () => {
    const { session, seen } = startHost(scene(centred));
    const image = { plane: { kind: 'buffer', name: 'out', level: 0, z: 0 }, range: [0, 255] } as const;
    await session.receive(run);
    await session.receive({ kind: 'export', request: { format: 'png', ...image } });
    await session.receive({ kind: 'export', request: { format: 'npy', ...image } });
    await session.receive({ kind: 'export', request: { format: 'csv', filter: {} } });
    expect(seen.exported.map((file) => path.basename(file))).toEqual([
      'probe-out.png',
      'probe-out.npy',
      'probe-fetches.csv',
    ]);
    const [png, npy, csv] = seen.exported.map((file) => readFileSync(file));
    const { data, channels } = decode(png!);
    expect(data[53 * channels]).toBe(53);
    expect(npy!.readFloatLE(npy!.length - 4)).toBe(127);
    expect(csv!.toString().trim().split('\n')).toHaveLength(1 + 128);
  });
});
