import type { Texture, TextureDescription } from '../../model/texture';
import { TextureUnit } from '../../model/unit/texture-unit';

const units = new WeakMap<Texture, TextureUnit>();

/** The model of a texture, made once. */
export function unitOf(texture: Texture): TextureUnit {
  if (!units.has(texture)) units.set(texture, new TextureUnit(texture));
  return units.get(texture)!;
}

export function takesNormalizedCoordinates({ sampler, resource }: TextureDescription): boolean {
  return sampler.normalizedCoords || resource === 'mipmapped';
}
