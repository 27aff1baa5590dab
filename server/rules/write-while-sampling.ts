import { isSurfaceAccess } from '../../model/fetch-functions';
import { elementBytes } from '../../model/format';
import type { FetchFact, LaunchFact, Sample, StoreFact } from '../flow/facts';
import { Polynomial, commonForm } from '../flow/polynomial';
import type { Span } from '../syntax/ir';
import { inTexels, rangeIn } from './coordinates';
import { type Report, type Rule, type RuleInput, nameAt, unanimous } from './rule';

/** The texel that a fetch reads on an axis; undefined where it may blend several or lie anywhere. */
function texelOn(fetch: FetchFact, sample: Sample, axis: number): Polynomial | undefined {
  const position = fetch.fetch.variant === 'index' ? sample.operands[0]?.amount : inTexels(sample, axis);
  return [position, position?.plus(-0.5)].find((each) => each?.isWhole);
}

/** Whether one thread may read the byte or texel that another writes. */
function mayCollide(launch: LaunchFact, read: Polynomial, stored: Polynomial): boolean {
  const distance = read.minus(stored);
  const [[readLow, readHigh], [storedLow, storedHigh]] = [rangeIn(launch, read), rangeIn(launch, stored)];
  if (distance.value === 0 || readHigh < storedLow || storedHigh < readLow) return false;
  if (distance.value !== undefined)
    return stored.value === undefined && distance.value % (commonForm([stored])?.step ?? 1) === 0;
  // A shift by an unknown size leads to another part of the buffer, unless that size is the stride of a row.
  const strides = stored.varyingTerms.flatMap(({ symbols }) => symbols);
  return (
    distance.varyingTerms.length > 0 ||
    distance.terms.every(({ symbols }) => symbols.length === 1 && strides.includes(symbols[0]!))
  );
}

function hitsMemory(
  launch: LaunchFact,
  fetch: FetchFact,
  sample: Sample,
  { target, fetchesBefore }: StoreFact,
): boolean {
  const { pointer, format, pitch, sizeInBytes, size } = sample.texture ?? {};
  if (!pointer?.memory || pointer.memory !== target.memory || !pointer.offset || !target.offset || !format?.value)
    return false;
  const extent = sizeInBytes?.amount ?? (size?.[1] && pitch?.amount.times(size[1].amount));
  const stored = target.offset.minus(pointer.offset);
  const [low, high] = rangeIn(launch, stored);
  const start = stored.minus(Polynomial.sum(0, stored.varyingTerms));
  if (high < 0 || low >= (extent?.value ?? Infinity) || start.equals(extent)) return false;
  const [x, y] = [texelOn(fetch, sample, 0), pitch ? texelOn(fetch, sample, 1) : Polynomial.of(0)];
  if (!x || !y) return start.value !== undefined;
  const read = x.times(elementBytes(format.value)).plus(y.times(pitch?.amount ?? 0));
  // A thread that reads back its own write gets the cached, older value.
  return read.equals(stored) ? launch.fetches.indexOf(fetch) >= fetchesBefore : mayCollide(launch, read, stored);
}

function hitsArray(launch: LaunchFact, fetch: FetchFact, sample: Sample, write: FetchFact): boolean {
  const { array, format } = sample.texture ?? {};
  const [only, ...others] = write.samples;
  if (!array || !format?.value || only?.fact.texture?.array !== array || others.length > 0) return false;
  const { axes, shape } = fetch.fetch;
  if (shape.endsWith('Layered') && !sample.operands[axes]?.amount.equals(only.fact.operands[axes]?.amount))
    return false;
  const bytes = elementBytes(format.value);
  const pairs = [0, 1, 2]
    .slice(0, axes)
    .map(
      (axis) =>
        [texelOn(fetch, sample, axis), only.fact.operands[axis]?.amount.times(axis === 0 ? 1 / bytes : 1)] as const,
    );
  if (pairs.every(([read, stored]) => read?.equals(stored)))
    return launch.fetches.indexOf(fetch) > launch.fetches.indexOf(write);
  return pairs.every(([read, stored]) => !read || !stored || read.equals(stored) || mayCollide(launch, read, stored));
}

function report(
  input: RuleInput,
  launch: LaunchFact,
  at: Span,
  hits: (fetch: FetchFact, sample: Sample) => boolean,
): Report[] {
  const fetch = launch.fetches.find(
    (each) => !isSurfaceAccess(each.fetch) && unanimous(each.samples, (sample) => hits(each, sample)),
  );
  if (!fetch) return [];
  return [
    {
      severity: 'warning',
      at,
      message: `The result depends on timing: this writes the memory that the same launch reads through ${nameAt(fetch)}${input.cite(fetch.call.span)}, and textures do not follow writes.`,
      evidence: [
        [fetch.call.span, 'read here'],
        [launch.call?.span, 'both are passed here'],
        [fetch.samples[0]?.fact.texture?.call.span, 'created here'],
      ],
    },
  ];
}

export const writeWhileSampling: Rule = {
  id: 'write-while-sampling',
  check: (input) =>
    input.launches
      .filter(({ usesParity }) => !usesParity)
      .flatMap((launch) => [
        ...launch.stores
          .filter(({ target }) => target.memory)
          .flatMap((store) =>
            report(input, launch, store.at, (fetch, sample) => hitsMemory(launch, fetch, sample, store)),
          ),
        ...launch.fetches
          .filter(({ fetch }) => fetch.variant === 'surfaceWrite')
          .flatMap((write) =>
            report(input, launch, write.call.span, (fetch, sample) => hitsArray(launch, fetch, sample, write)),
          ),
      ]),
};
