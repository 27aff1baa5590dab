import { canNormalize } from '../../model/validity';
import type { Sample, TruncationFact } from '../flow/facts';
import { sizeOf } from '../flow/types';
import type { Expression } from '../syntax/ir';
import { inTexels, positionAxes } from './coordinates';
import { extend, fix, surround } from './edits';
import { type Report, type Rule, type RuleInput, nameAt, quote, setAt, unanimous } from './rule';

function isScaledLater({ sources }: RuleInput, { span }: Expression): boolean {
  const { file, end } = span.shown();
  return /^[\s)]*\*/.test(sources.source(file)?.text.slice(end, end + 80) ?? '');
}

function report(
  input: RuleInput,
  { fetch, expression, to, isImplicit }: TruncationFact,
  sample: Sample,
): Report | undefined {
  const { texture } = sample;
  const type = texture?.format.value?.type;
  if (!texture || !type || to.name === 'bool') return undefined;
  const { read, filter } = texture.sampler;
  if (read.value === 'normalized' && canNormalize(type)) {
    const scale = `${{ u8: 255, s8: 127, u16: 65535 }[type as string] ?? 32767}.0f`;
    const scaled = extend(expression, '*', scale);
    const [open, close] = surround(expression.span, '__float2int_rn(', ')');
    return {
      severity: 'warning',
      at: expression.span,
      message: `Becomes 0 for nearly every texel: ${nameAt(fetch)} is read as NormalizedFloat${input.cite(setAt(read))}, so ${quote(expression)} is at most 1 when it is converted to ${quote(to.name)}.`,
      evidence: [
        [fetch.call.span, 'fetched here'],
        [setAt(read), 'the read mode'],
      ],
      fixes: () => [
        isScaledLater(input, expression)
          ? undefined
          : fix(`Scale by ${scale} and round`, 'unsafe', [open, ...scaled, close]),
      ],
    };
  }
  // Storing into a byte image drops the fraction on purpose; an `int` that takes the fetch as it comes rarely does.
  const interpolates =
    filter.value === 'linear' &&
    positionAxes(fetch).some((axis) => inTexels(sample, axis)?.plus(-0.5).isWhole === false);
  if (!interpolates || !isImplicit || expression !== fetch.call || sizeOf(to)! < 4) return undefined;
  return {
    severity: 'warning',
    at: expression.span,
    message: `Loses the interpolated fraction: ${nameAt(fetch)} filters linearly${input.cite(setAt(filter))}, but the result goes straight into ${quote(to.name)}.`,
    evidence: [[setAt(filter), 'linear filtering is set here']],
  };
}

export const filteredValueTruncated: Rule = {
  id: 'filtered-value-truncated',
  check: (input) =>
    input.truncations.flatMap(
      (truncation) => unanimous(truncation.fetch.samples, (sample) => report(input, truncation, sample)) ?? [],
    ),
};
