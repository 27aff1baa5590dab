import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { Cubin } from '../../native/capture/cubin';
import { buildLibrary, findCupti } from '../../native/capture/library';
import { scratchFolder } from '../support/scratch';

afterEach(() => vi.unstubAllEnvs());

it('tells from machine code which kernels fetch', () => {
  const module = new Cubin(readFileSync(path.join(import.meta.dirname, 'fixtures/kinds.cubin')));
  const mix = module.kernel('_Z3mixILi8EEv6Inputsym');
  expect(mix).toMatchObject({ textures: true, surfaces: true });
  expect(mix.variables.toSorted()).toEqual(['_ZN6tables5curveE', 'visits', 'weights']);
  expect(module.kernel('_Z5plainPfm')).toMatchObject({ textures: false, surfaces: false });
  expect(module.kernel('absent')).toBeUndefined();
});

it.skipIf(!findCupti({}))('builds the library with the toolkit, once', async () => {
  vi.stubEnv('XDG_CACHE_HOME', scratchFolder());
  const tell = vi.fn();
  const library = await buildLibrary({}, tell);
  expect(await buildLibrary({}, tell)).toBe(library);
  expect(statSync(library).size).toBeGreaterThan(0);
  expect(tell).toHaveBeenCalledOnce();
});
