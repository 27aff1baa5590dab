// Turns sampler settings that were changed in the panel into edits of the host code.
import type { Sampler } from '../../model/sampler';
import { spelling } from '../flow/cuda/declarations';
import type { Facts, TextureFact } from '../flow/facts';
import { type Edits, insertBefore, written } from '../rules/edits';
import {
  addressField,
  type SamplerField,
  setNormalizedCoords,
  setReadMode,
  setSamplerField,
} from '../rules/sampler-edits';
import type { Call, Sources } from '../syntax/ir';
import type { TextEdit } from '../syntax/location';

function floatLiteral(value: number): string {
  return `${Number.isInteger(value) ? value.toFixed(1) : value}f`;
}

/**
 * A create call in a loop or a helper makes many textures. Those that only the same fetches read are one to the user.
 */
function withoutRepeats(
  { creations, fetches }: Facts,
  texture: TextureFact,
  beside: readonly TextureFact[],
): Facts['creations'] {
  const readersOf = (read: TextureFact): Call[] =>
    fetches.filter(({ samples }) => samples.some(({ fact }) => fact.texture === read)).map(({ call }) => call);
  const own = readersOf(texture);
  const isRepeat = (other: TextureFact): boolean => {
    if (other === texture || other.call !== texture.call || beside.includes(other)) return false;
    const readers = readersOf(other);
    return readers.length > 0 && readers.every((call) => own.includes(call));
  };
  return creations.map((variants) => variants.filter(({ fact }) => !isRepeat(fact)));
}

/** Sets a field of a reference just before its bind, unless later code would set it back. */
function assignToReference(sources: Sources, { call, sampler }: TextureFact, field: string, code: string): Edits {
  const reference = call.arguments.values[call.callee.span.text().endsWith('Array') ? 0 : 1];
  const name = written(sources, (reference?.kind === 'unary' ? reference.operand : reference)?.span);
  const bind = call.span.shown();
  const isSetLater = [sampler.filter, sampler.normalizedCoords, ...sampler.address].some(({ origin }) => {
    const at = origin?.setAt.shown();
    return at?.file === bind.file && at.start > bind.start && origin!.setAt.text().includes(field);
  });
  const isOfReference = !/^(borderColor|readMode|seamlessCubemap)/.test(field);
  return [
    name && isOfReference && !isSetLater ? insertBefore(sources, call.span, `${name}.${field} = ${code};`) : undefined,
  ];
}

export interface SamplerChange {
  readonly texture: TextureFact;
  /** The other textures of the launch. */
  readonly beside: readonly TextureFact[];
  readonly present: Sampler;
  readonly wanted: Partial<Sampler>;
}

/** Throws, rather than write some of the settings, where one has no place of its own in the source. */
export function writeSampler(
  sources: Sources,
  facts: Facts,
  { texture, beside, present, wanted }: SamplerChange,
): TextEdit[] {
  const scene = { sources, creations: withoutRepeats(facts, texture, beside) };
  const orBeforeBind = (edits: Edits, field: string, code: string): Edits =>
    texture.api === 'reference' && edits.includes(undefined) ? assignToReference(sources, texture, field, code) : edits;
  const isDriver = texture.api === 'driver';
  const set = (field: SamplerField, code: string): Edits =>
    orBeforeBind(setSamplerField(scene, texture, field, code), field, code);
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
    normalizedCoords: (isOn) => orBeforeBind(setNormalizedCoords(scene, texture, isOn), 'normalized', String(isOn)),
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
      `Cannot write "${key}" back: the code that sets it is in a macro or a type, or other textures share it.`,
    );
  };
  return (Object.keys(present) as (keyof Sampler)[]).flatMap(write);
}
