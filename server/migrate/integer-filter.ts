// A launch failed, and its kernel did not run, while a reference filtered an integer read. An object cannot stop it.
import type { Call, Expression } from '../syntax/ir';
import type { Holder } from './holders';
import { nameAt } from './launches';
import { inHeader } from './legacy-api';
import { readsIntegers } from './legacy-types';
import { bare, is, type Place } from './places';
import type { Draft } from './plan';
import { wrap } from './rewrite-names';
import { samplerChangesOf } from './sampler-changes';

export interface Launch {
  readonly call: Place<Call>;
  readonly holder: Holder;
}

interface Filter {
  readonly value: Expression;
  /** Whether it is sure to be given to this reference. */
  readonly isOwn?: boolean;
}

/** What may be given to the `filterMode` of a reference that reads integers, other than point filtering. */
function filtersOf(draft: Draft, holder: Holder): Filter[] {
  if (!holder.types.some((type) => readsIntegers(draft.code, type))) return [];
  const initial = holder.declarations.flatMap(({ constructorArguments, value }) => {
    const second = constructorArguments?.values[1] ?? (value?.kind === 'braces' ? value.items[1]?.value : undefined);
    return second ? [{ value: second, isOwn: true }] : [];
  });
  const assigned = samplerChangesOf(draft, holder).flatMap(({ place, field, isOwn }) =>
    field === 'filterMode' && is(place, 'assignment') ? [{ value: place.node.value, isOwn }] : [],
  );
  return [...initial, ...assigned].filter(
    ({ value }) => !['cudaFilterModePoint', '0'].includes(bare(value).span.text()),
  );
}

/** For a reference whose launches cannot be given a test. */
export function refuseIfFiltered(draft: Draft, holder: Holder): void {
  const linear = filtersOf(draft, holder).find(
    ({ value, isOwn }) => isOwn && value.span.text() === 'cudaFilterModeLinear',
  );
  const reason = 'it filters an integer read, which makes its launches fail';
  if (linear) draft.plan.refuse(holder, { at: linear.value.span.shown(), reason });
}

export function guardLaunches(draft: Draft, launches: readonly Launch[]): void {
  const { code } = draft;
  const risky = launches.filter(({ holder }) => filtersOf(draft, holder).length > 0);
  for (const [call, own] of Map.groupBy(risky, (launch) => launch.call)) {
    const at = call.node.span.editable();
    const names = own.map(({ holder }) => nameAt(code, holder, call));
    if (!at || !code.text(at.file).isPlain(at.start + 1) || names.includes(undefined)) {
      for (const { holder } of own) refuseIfFiltered(draft, holder);
      continue;
    }
    const test = names.map((name) => `${inHeader('canLaunchWith')}(${name})`).join(' && ');
    const isStatement = is(call.parent, 'evaluate') && is(call.parent.parent, 'block');
    if (isStatement) wrap(draft, own[0]!.holder, call.node.span, `if (${test}) `, '');
    else wrap(draft, own[0]!.holder, call.node.span, `(${test} ? `, ' : void())');
  }
}
