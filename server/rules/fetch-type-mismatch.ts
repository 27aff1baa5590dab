import { isSurfaceAccess } from '../../model/fetch-functions';
import { type Format, type PlainType, bitsOf, elementBytes, isBlockType, kindOf } from '../../model/format';
import { canNormalize, returnedKind } from '../../model/validity';
import type { FetchFact, Sample, TextureFact } from '../flow/facts';
import { type ResolvedType, channelsOf, sizeOf, texelTypeOf } from '../flow/types';
import { type Edits, fix, replace } from './edits';
import type { Fix } from './finding';
import {
  type Report,
  type Rule,
  type RuleInput,
  fetchesOf,
  formatAt,
  formatName,
  genericTypeOf,
  nameAt,
  proven,
  quote,
  setAt,
} from './rule';
import { refusedSampling } from './refusal';
import { addDriverFlag, setReadMode } from './sampler-edits';

interface Mismatch {
  readonly severity: Report['severity'];
  readonly effect: string;
}

/** The `T` that a fetch of this texture should have. */
export function resultType(texture: TextureFact, count: number): ResolvedType | undefined {
  const { format, sampler, isSurface } = texture;
  const type = format.value?.type;
  const read = isSurface || (type && !canNormalize(type)) ? 'element' : sampler.read.value;
  if (!type || !read) return undefined;
  const kind = returnedKind(type, read);
  if (isSurface && type === 'f16') return texelTypeOf('unsigned', 2, count);
  return texelTypeOf(kind, kind === 'float' ? 4 : bitsOf(type as PlainType) / 8, count);
}

function textureMismatch(fetch: FetchFact, texture: TextureFact, format: Format): Mismatch | undefined {
  const used = channelsOf(fetch.type);
  const right = used && resultType(texture, 1);
  if (!used || right?.kind !== 'scalar') return undefined;
  const { numeric, bytes } = used.element;
  if ((numeric === 'float') !== (right.numeric === 'float'))
    return {
      severity: 'error',
      effect: `Reads the bits of ${numeric === 'float' ? 'an integer as a float' : 'a float as an integer'}`,
    };
  if (bytes < right.bytes && numeric !== 'float')
    return { severity: 'warning', effect: `Keeps only the low ${bytes * 8} bits of each texel` };
  if (bytes === right.bytes && numeric !== right.numeric) {
    return {
      severity: bytes < 4 ? 'warning' : 'hint',
      effect: numeric === 'signed' ? 'Reads large values as negative' : 'Reads negative values as large',
    };
  }
  if (fetch.fetch.variant === 'gather' || isBlockType(format.type) || used.count <= format.channels) return undefined;
  return {
    severity: 'warning',
    effect: `Reads ${used.count} channels where there ${format.channels === 1 ? 'is one' : `are ${format.channels}`}`,
  };
}

function surfaceMismatch(fetch: FetchFact, format: Format, { operands: [x] }: Sample): Mismatch | undefined {
  const used = channelsOf(fetch.type);
  if (!used || isBlockType(format.type)) return undefined;
  const [accessed, texel] = [sizeOf(fetch.type), elementBytes(format)];
  const isFloat = kindOf(format.type) === 'float' && format.type !== 'f16';
  const accessesFloats = used.element.numeric === 'float' && used.element.bytes > 2;
  if (accessesFloats !== isFloat || (isFloat && used.element.bytes !== 4)) {
    // Whole texels may be moved as integers of their size.
    const movesRawTexels =
      isFloat &&
      !accessesFloats &&
      accessed === texel &&
      fetch.launch?.fetches.some((other) => other.fetch.variant !== fetch.fetch.variant && other.type === fetch.type);
    return movesRawTexels
      ? undefined
      : { severity: 'error', effect: 'Takes the raw bytes, since a surface converts nothing' };
  }
  const stepsByTexel = x?.amount.varyingTerms.some(
    ({ coefficient, symbols }) => symbols.length === 1 && coefficient === texel,
  );
  const isOtherWidth = used.count === format.channels && used.count > 1;
  return accessed !== texel && (stepsByTexel || isOtherWidth)
    ? { severity: 'warning', effect: `Accesses ${accessed} bytes of a ${texel}-byte texel` }
    : undefined;
}

/** `float4 c = tex2D<float4>(...)` must change on both sides; any other vector would no longer fit its use. */
function retypeUse({ sources }: RuleInput, { call, type }: FetchFact, name: string): Edits {
  const at = call.span.editable();
  const source = at && sources.source(at.file);
  if (!at || !source) return [undefined];
  // An intrinsic around the fetch, such as `__int_as_float`, takes the bits as they come.
  if (type.kind !== 'vector')
    return /_as_\w+\s*\(\s*$/.test(source.text.slice(Math.max(0, at.start - 80), at.start)) ? [undefined] : [];
  const [declared, , equals] = source.tokens(0, at.start).slice(-3);
  if (equals?.text === '=' && declared?.text === type.name) return [{ ...declared.at, text: name }];
  return (equals?.text === '=' && declared?.text === 'auto') || source.text[at.end] === '.' ? [] : [undefined];
}

function fixesOf(input: RuleInput, fetch: FetchFact, texture: TextureFact, format: Format): (Fix | undefined)[] {
  const used = channelsOf(fetch.type)!;
  const { madeBy } = texture.format;
  if (texture.pointer?.element === fetch.type && used.count > format.channels && !genericTypeOf(madeBy)) {
    return [
      fix(`Describe the data as ${fetch.type.name}`, 'unsafe', [
        replace(madeBy?.span, `cudaCreateChannelDesc<${fetch.type.name}>()`),
      ]),
    ];
  }
  const rightFor = (each: FetchFact, other: TextureFact | undefined): string | undefined =>
    other && resultType(other, channelsOf(each.type)?.count ?? 1)?.name;
  const name = rightFor(fetch, texture);
  const suitsAll = input.fetches.every(
    (other) =>
      other.typeAt !== fetch.typeAt || other.samples.every(({ fact }) => rightFor(other, fact.texture) === name),
  );
  const retype =
    name && name !== fetch.type.name && suitsAll
      ? fix(`Fetch as ${name}`, 'unsafe', [replace(fetch.typeAt, name), ...retypeUse(input, fetch, name)])
      : undefined;
  const isFloat = (each: FetchFact): boolean => channelsOf(each.type)?.element.numeric === 'float';
  const wantsFloats = isFloat(fetch);
  const allAgree = fetchesOf(input, texture).every((other) => isFloat(other) === wantsFloats);
  if (
    texture.isSurface ||
    !canNormalize(format.type) ||
    !allAgree ||
    wantsFloats === (texture.sampler.read.value === 'normalized')
  )
    return [retype];
  if (wantsFloats) return [retype, fix('Read as NormalizedFloat', 'unsafe', setReadMode(input, texture, 'normalized'))];
  if (texture.sampler.filter.value !== 'point') return [retype];
  const edits =
    texture.api === 'driver'
      ? addDriverFlag(input, texture, 'CU_TRSF_READ_AS_INTEGER')
      : setReadMode(input, texture, 'element');
  // The code around the fetch expects integers, which floats from 0 to 1 would not suit.
  return [fix('Read the texels as integers', 'unsafe', edits) ?? retype];
}

/** `__int_as_float(tex1Dfetch<int>(...))` of floats asks for the bits, and gets them. */
function isReinterpreted({ sources }: RuleInput, { call, type }: FetchFact, format: Format): boolean {
  const { file, start } = call.span.shown();
  const before = sources.source(file)?.text.slice(Math.max(0, start - 80), start) ?? '';
  return (
    sizeOf(type) === elementBytes(format) &&
    sizeOf(type) === 4 &&
    /__(u?int_as_float|float_as_u?int)\s*\(\s*$/.test(before)
  );
}

function report(input: RuleInput, fetch: FetchFact, sample: Sample): Report | undefined {
  const { texture } = sample;
  const format = texture?.format.value;
  // The compiler takes a reference's type from its declaration.
  if (
    !texture ||
    !format ||
    (texture.api === 'reference' && !texture.isSurface) ||
    refusedSampling(texture, 'normalized-read-format')
  )
    return undefined;
  const mismatch = isSurfaceAccess(fetch.fetch)
    ? surfaceMismatch(fetch, format, sample)
    : textureMismatch(fetch, texture, format);
  if (!mismatch || isReinterpreted(input, fetch, format)) return undefined;
  const promotion =
    texture.api === 'driver' ? ', which the driver API promotes to floats' : ', read as NormalizedFloat';
  const holds = `${nameAt(fetch)} holds ${formatName(format)}${input.cite(formatAt(texture))}${texture.sampler.read.value === 'normalized' && canNormalize(format.type) ? promotion : ''}`;
  return {
    severity: mismatch.severity,
    at: fetch.call.span,
    message: `${mismatch.effect}: ${holds}, but is ${fetch.fetch.variant === 'surfaceWrite' ? 'written' : 'fetched'} as ${quote(fetch.type.name)}.`,
    evidence: [
      [formatAt(texture), 'the format'],
      [setAt(texture.sampler.read), 'the read mode'],
      [texture.call.span, 'created here'],
      [fetch.launch?.call?.span, 'passed to the kernel here'],
    ],
    fixes: () => fixesOf(input, fetch, texture, format),
  };
}

export const fetchTypeMismatch: Rule = {
  id: 'fetch-type-mismatch',
  check: (input) =>
    input.fetches.flatMap((fetch) => proven(fetch.samples, (sample) => report(input, fetch, sample)) ?? []),
};
