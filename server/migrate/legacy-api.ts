// The fields of a reference, and how ported code names the parts of the binding header.
import { erasedTypes, headerNamespace, legacyFunctions, templateTypes } from '../../model/reference-names';

/** The fields whose change applies at the next launch, with no new bind. */
export const samplerFields: ReadonlySet<string> = new Set([
  'normalized',
  'filterMode',
  'addressMode',
  'sRGB',
  'maxAnisotropy',
  'mipmapFilterMode',
  'mipmapLevelBias',
  'minMipmapLevelClamp',
  'maxMipmapLevelClamp',
  'disableTrilinearOptimization',
]);

export function inHeader(name: string): string {
  return `${headerNamespace}::${name}`;
}

/** What replaces a removed type or function, or undefined for any other name. */
export function replacementOf(id: string): string | undefined {
  const name = templateTypes.get(id) ?? erasedTypes.get(id) ?? legacyFunctions.get(id)?.replacement;
  return name && inHeader(name);
}
