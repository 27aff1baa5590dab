// Changing one field of one texture's sampler, without changing the other textures that share its code.
import { spelling } from '../flow/cuda/declarations';
import type { Facts, SamplerFact, Setting, TextureFact } from '../flow/facts';
import type { Sources } from '../syntax/ir';
import { type Edits, assignedValue, extend, insertBefore, replace, surround, written } from './edits';

const fields = {
  filterMode: ({ filter }) => filter,
  readMode: ({ read }) => read,
  normalizedCoords: ({ normalizedCoords }) => normalizedCoords,
  'addressMode[0]': ({ address }) => address[0]!,
  'addressMode[1]': ({ address }) => address[1]!,
  'addressMode[2]': ({ address }) => address[2]!,
  mipmapFilterMode: ({ mipFilter }) => mipFilter,
  maxMipmapLevelClamp: ({ maxLevel }) => maxLevel,
  'borderColor[0]': ({ border }) => border[0]!,
  'borderColor[1]': ({ border }) => border[1]!,
  'borderColor[2]': ({ border }) => border[2]!,
  'borderColor[3]': ({ border }) => border[3]!,
  minMipmapLevelClamp: ({ minLevel }) => minLevel,
  mipmapLevelBias: ({ mipBias }) => mipBias,
  maxAnisotropy: ({ maxAnisotropy }) => maxAnisotropy,
  disableTrilinearOptimization: ({ disableTrilinearOptimization }) => disableTrilinearOptimization,
  seamlessCubemap: ({ seamlessCubemap }) => seamlessCubemap,
  sRGB: ({ sRGB }) => sRGB,
} satisfies Record<string, (sampler: SamplerFact) => Setting<unknown>>;

export type SamplerField = keyof typeof fields;

export interface Scene extends Pick<Facts, 'creations'> {
  readonly sources: Sources;
}

export const addressField = (axis: number): SamplerField => `addressMode[${axis as 0 | 1 | 2}]`;

function assignBefore(sources: Sources, { descriptor, statement }: TextureFact, assignment: string): Edits {
  return [descriptor ? insertBefore(sources, statement, `${descriptor}.${assignment};`) : undefined];
}

/** Sets a field to `code`. `mayChange` says which other textures may change along with this one. */
export function setSamplerField(
  { sources, creations }: Scene,
  texture: TextureFact,
  field: SamplerField,
  code: string,
  mayChange = (other: TextureFact): boolean => other.sampler === texture.sampler,
): Edits {
  const { literal, origin, omittedAfter } = fields[field](texture.sampler);
  const all = creations.flat().map(({ fact }) => fact);
  const others = all.filter(
    (other) => !mayChange(other) && !(other.api === 'reference' && other.name === texture.name),
  );
  const source = literal;
  const sharers = source ? others.filter((other) => fields[field](other.sampler).literal === source) : [];
  const setsOtherFields = Object.entries(fields).some(
    ([id, get]) => id !== field && get(texture.sampler).literal === source,
  );
  const isOwn =
    source && (source === origin?.expression || literal?.kind === 'name') && sharers.length === 0 && !setsOtherFields;
  if (
    isOwn &&
    !omittedAfter &&
    source.span.editable() &&
    !(literal?.kind === 'number' && origin?.setAt === literal.span)
  )
    return [replace(source.span, code)];
  if (omittedAfter && !sharers.some((other) => fields[field](other.sampler).omittedAfter === omittedAfter))
    return surround(omittedAfter.span, '', `, ${code}`);
  if (others.some(({ site }) => site === texture.site)) return [undefined];
  // Textures made later from the same descriptor get the old value back.
  const next = all
    .slice(all.indexOf(texture) + 1)
    .find(
      (other) =>
        others.includes(other) &&
        other.descriptor === texture.descriptor &&
        fields[field](other.sampler).origin === origin &&
        other.site.shown().file === texture.site.shown().file,
    );
  const old = origin ? written(sources, assignedValue(origin.expression).span) : '{}';
  return [
    ...assignBefore(sources, texture, `${field} = ${code}`),
    ...(next ? (old ? assignBefore(sources, next, `${field} = ${old}`) : [undefined]) : []),
  ];
}

/** Sets a bit of a driver-API descriptor's flags. */
export function addDriverFlag({ sources, creations }: Scene, texture: TextureFact, flag: string): Edits {
  if (creations.flat().some(({ fact }) => fact.site === texture.site && fact.sampler !== texture.sampler))
    return [undefined];
  const { origin } = texture.sampler.read;
  return origin?.expression.kind === 'name'
    ? extend(origin.expression, '|', flag)
    : assignBefore(sources, texture, `flags |= ${flag}`);
}

export function setPointFilter(scene: Scene, texture: TextureFact, mayChange?: (other: TextureFact) => boolean): Edits {
  return setSamplerField(scene, texture, 'filterMode', spelling.filter('point', texture.api === 'driver'), mayChange);
}

/** Only for the runtime API: the driver's flags and a reference's declaration hold the mode differently. */
export function setReadMode(scene: Scene, texture: TextureFact, mode: 'element' | 'normalized'): Edits {
  return texture.api === 'runtime' ? setSamplerField(scene, texture, 'readMode', spelling.read(mode)) : [undefined];
}

export function setNormalizedCoords(scene: Scene, texture: TextureFact, isOn: boolean): Edits {
  if (texture.api === 'driver')
    return isOn ? addDriverFlag(scene, texture, 'CU_TRSF_NORMALIZED_COORDINATES') : [undefined];
  const { literal } = texture.sampler.normalizedCoords;
  return setSamplerField(
    scene,
    texture,
    'normalizedCoords',
    literal?.kind === 'number' && literal.type === 'bool' ? `${isOn}` : `${Number(isOn)}`,
  );
}
