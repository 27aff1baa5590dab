// Turns sampler settings that were changed in the panel into edits of the host code.
import type { Sampler } from '../../model/sampler';
import { spelling } from '../flow/cuda/declarations';
import type { TextureFact } from '../flow/facts';
import type { Edits } from '../rules/edits';
import {
  addressField,
  type SamplerField,
  type Scene,
  setNormalizedCoords,
  setReadMode,
  setSamplerField,
} from '../rules/sampler-edits';
import type { TextEdit } from '../syntax/location';

function floatLiteral(value: number): string {
  return `${Number.isInteger(value) ? value.toFixed(1) : value}f`;
}

/** One create call on one resource is one texture to the user, however many paths lead there. */
function isSameTexture(a: TextureFact, b: TextureFact): boolean {
  const resourceOf = ({ array, pointer }: TextureFact): unknown => array?.call ?? pointer?.memory?.call;
  return a.sampler === b.sampler || (a.call === b.call && resourceOf(a) === resourceOf(b));
}

/** Throws, rather than write some of the settings, where one has no place of its own in the source. */
export function writeSampler(
  whole: Scene,
  texture: TextureFact,
  present: Sampler,
  wanted: Partial<Sampler>,
): TextEdit[] {
  const creations = whole.creations.map((variants) =>
    variants.filter(({ fact }) => fact === texture || !isSameTexture(fact, texture)),
  );
  const scene = { ...whole, creations };
  const isDriver = texture.api === 'driver';
  const set = (field: SamplerField, code: string): Edits => setSamplerField(scene, texture, field, code);
  const setFlag = (field: SamplerField) => (isOn: boolean) =>
    isDriver ? [undefined] : set(field, String(Number(isOn)));
  const writers: { readonly [Key in keyof Sampler]: (value: Sampler[Key]) => Edits } = {
    filter: (mode) => set('filterMode', spelling.filter(mode, isDriver)),
    mipFilter: (mode) => set('mipmapFilterMode', spelling.filter(mode, isDriver)),
    address: (modes) =>
      modes.flatMap((mode, axis) =>
        mode === present.address[axis] ? [] : set(addressField(axis), spelling.address(mode, isDriver)),
      ),
    read: (mode) => setReadMode(scene, texture, mode),
    normalizedCoords: (isOn) => setNormalizedCoords(scene, texture, isOn),
    sRGB: setFlag('sRGB'),
    disableTrilinearOptimization: setFlag('disableTrilinearOptimization'),
    seamlessCubemap: setFlag('seamlessCubemap'),
    border: (colour) =>
      colour.flatMap((value, lane) =>
        value === present.border[lane] ? [] : set(`borderColor[${lane as 0 | 1 | 2 | 3}]`, floatLiteral(value)),
      ),
    maxAnisotropy: (ratio) => set('maxAnisotropy', String(ratio)),
    mipBias: (bias) => set('mipmapLevelBias', floatLiteral(bias)),
    minLevel: (level) => set('minMipmapLevelClamp', floatLiteral(level)),
    maxLevel: (level) => set('maxMipmapLevelClamp', floatLiteral(level)),
  };
  const write = <Key extends keyof Sampler>(key: Key): readonly TextEdit[] => {
    const value = wanted[key];
    if (value === undefined || String(value) === String(present[key])) return [];
    const edits = writers[key](value);
    if (edits.every((edit) => edit !== undefined)) return edits;
    throw new Error(
      `Cannot write "${key}" back: the code that sets it for ${texture.name} is in a macro, or other textures share it.`,
    );
  };
  return (Object.keys(present) as (keyof Sampler)[]).flatMap(write);
}
