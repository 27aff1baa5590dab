// The header that a migration writes keeps the meaning of references, so its names are read as the ones that they replace.
import { erasedTypes, headerNamespace, legacyFunctions, templateTypes } from '../../../model/reference-names';
import type { Name } from '../../syntax/ir';

const originals = new Map([
  ...[...templateTypes, ...erasedTypes].map(([old, replacement]) => [replacement, old] as const),
  ...[...legacyFunctions].map(([old, { replacement }]) => [replacement, old] as const),
]);

export const isFromHeader = ({ qualifiers }: Name): boolean => qualifiers.at(-1)?.id === headerNamespace;

export function originalName(name: Name): Name {
  const id = isFromHeader(name) ? originals.get(name.id) : undefined;
  return id ? { ...name, id, qualifiers: [] } : name;
}
