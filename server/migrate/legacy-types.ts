// Which types are texture or surface references, through any typedefs.
import { isSurfaceAccess, type FetchFunction } from '../../model/fetch-functions';
import { erasedTypes, templateTypes } from '../../model/reference-names';
import { builtInType, channelsOf, texelTypeOf } from '../flow/types';
import type { Alias, Declaration, Expression, Type } from '../syntax/ir';
import type { Code } from './code';
import { agreed } from './collections';
import { isTemplateParameter, meaningsOf } from './lookup';
import { type Place, placeOf } from './places';

export type NamedType = Extract<Type, { kind: 'namedType' }>;

export interface LegacyType {
  /** `texture<...>`, `textureReference` or their surface twins. */
  readonly written: NamedType;
  readonly owner: Declaration;
  readonly aliases: readonly Alias[];
  /** Whether a typedef on the way adds a pointer or a reference. */
  readonly isIndirect: boolean;
}

export function innermost(type: Type): Type {
  if (type.kind === 'pointerType' || type.kind === 'referenceType') return innermost(type.to);
  return type.kind === 'arrayType' ? innermost(type.of) : type;
}

function resolve(code: Code, place: Place<NamedType>, aliases: Alias[]): LegacyType[] {
  const { node: type, owner } = place;
  const { id, templateArguments, qualifiers } = type.name;
  // `texture` is a common word, and looking it up would parse every header that has it.
  const isSurelyCudas = templateTypes.has(id) && templateArguments && !code.mayDefineClass(owner.file, id);
  const meanings = isSurelyCudas ? [] : meaningsOf(code, place);
  const isRemovedName = erasedTypes.has(id) || (templateTypes.has(id) && templateArguments !== undefined);
  const isUsersOwn = meanings.some((found) => (found.kind === 'record' ? found.members : found.kind === 'alias'));
  if (isRemovedName && !isUsersOwn && qualifiers.length === 0) {
    return [{ written: type, owner, aliases, isIndirect: aliases.some((alias) => alias.type.kind !== 'namedType') }];
  }
  return meanings.flatMap((alias) => {
    if (alias.kind !== 'alias' || aliases.includes(alias)) return [];
    const target = innermost(alias.type);
    if (target.kind !== 'namedType') return [];
    return resolve(code, { node: target, parent: placeOf(alias), owner: alias }, [...aliases, alias]);
  });
}

/** One for each `#if` arm that makes the type a reference; none where it is another type. */
export function legacyTypesAt(code: Code, place: Place<NamedType>): LegacyType[] {
  return resolve(code, place, []);
}

export function isErased({ written }: LegacyType): boolean {
  return erasedTypes.has(written.name.id);
}

export function isSurface({ written }: LegacyType): boolean {
  return written.name.id.startsWith('surface');
}

export function objectTypeOf(types: readonly LegacyType[]): string {
  return types.some(isSurface) ? 'cudaSurfaceObject_t' : 'cudaTextureObject_t';
}

function builtInNameOf(code: Code, type: Type | Expression, owner: Declaration, depth = 0): string | undefined {
  const maxAliasDepth = 16;
  if ((type.kind !== 'namedType' && type.kind !== 'name') || depth > maxAliasDepth) return undefined;
  const aliases = meaningsOf(code, { node: type, parent: undefined, owner });
  if (aliases.length === 0)
    return isTemplateParameter(owner, type.name.id) ? undefined : builtInType(type.name.id)?.name;
  return agreed(
    aliases.map((alias) => (alias.kind === 'alias' ? builtInNameOf(code, alias.type, alias, depth + 1) : undefined)),
  );
}

/** Whether the argument is written out, and does not come from a macro that a build may define differently. */
function isLiteral(code: Code, argument: Type | Expression): boolean {
  const at = argument.span.spelled();
  return at !== undefined && code.text(at.file).slice(at) === argument.span.text();
}

/** Whether a fetch gives whole numbers. */
export function readsIntegers(code: Code, { written, owner }: LegacyType): boolean {
  const [texel, , mode] = written.name.templateArguments ?? [];
  const builtIn = texel && builtInType(builtInNameOf(code, texel, owner) ?? '');
  const numeric = builtIn && channelsOf(builtIn)?.element.numeric;
  return (numeric === 'signed' || numeric === 'unsigned') && (!mode || mode.span.text() === 'cudaReadModeElementType');
}

/** The `T` of `tex2D<T>` that reads what the reference read, as `user` can spell it. Undefined where that is unsure. */
export function fetchedType(code: Code, type: LegacyType, fetch: FetchFunction, user: Declaration): string | undefined {
  const [texel, , mode] = type.written.name.templateArguments ?? [];
  if (!texel || isSurfaceAccess(fetch) || !isLiteral(code, texel) || (mode && !isLiteral(code, mode))) return undefined;
  const isNormalized = mode?.span.text() === 'cudaReadModeNormalizedFloat';
  if (mode && !isNormalized && mode.span.text() !== 'cudaReadModeElementType') return undefined;
  const builtIn = builtInType(builtInNameOf(code, texel, type.owner) ?? '');
  if (isNormalized || fetch.variant === 'gather') {
    const channels = builtIn && channelsOf(builtIn);
    if (!channels || channels.element.numeric === 'bool') return undefined;
    const count = fetch.variant === 'gather' ? 4 : channels.count;
    if (isNormalized) return builtIn.kind === 'vector' || count > 1 ? `float${count}` : 'float';
    return texelTypeOf(channels.element.numeric, channels.element.bytes, count)?.name;
  }
  if (texel.kind !== 'namedType' && texel.kind !== 'name') return undefined;
  const [declared, seen] = [type.owner, user].map((owner) =>
    meaningsOf(code, { node: texel, parent: undefined, owner }),
  );
  const isDependent = [type.owner, user].some((owner) => isTemplateParameter(owner, texel.name.id));
  const meansTheSame = declared!.length === seen!.length && declared!.every((found) => seen!.includes(found));
  const isSimple = [...texel.name.qualifiers, texel.name].every((part) => !part.templateArguments);
  return meansTheSame && isSimple && !isDependent ? texel.span.text().replace(/\s+/g, ' ') : undefined;
}
