import type { TextEdit } from '../syntax/location';
import { declaredAt, type Holder } from './holders';
import type { Migration, Note } from './migration';
import type { Plan } from './plan';
import { keyOf } from './spelling';
import type { Survey } from './survey';

function noteOn(plan: Plan, holder: Holder): Note[] {
  const name = `\`${holder.id}\``;
  const refusal = plan.refusalOf(holder);
  if (refusal) {
    const isOwn = plan.refusals.has(holder);
    const cause = isOwn ? refusal.reason : `it shares code with something that is left (${refusal.reason})`;
    return [{ kind: 'left', at: refusal.at, message: `${name} is left as it is: ${cause}.` }];
  }
  const obstacle =
    holder.kind === 'staticMember'
      ? { at: declaredAt(holder), reason: 'it is a static member' }
      : plan.globals.get(holder);
  return obstacle
    ? [
        {
          kind: 'global',
          at: obstacle.at,
          message: `${name} reaches its kernels through a device variable: ${obstacle.reason}.`,
        },
      ]
    : [];
}

/** `files` are those that were to be freed of the reference API. */
export function report(
  survey: Survey,
  plan: Plan,
  edits: readonly TextEdit[],
  files: ReadonlySet<string>,
): Pick<Migration, 'ported' | 'notes'> {
  const references = survey.holders.filter((holder) => holder.kind !== 'parameter' && plan.isInScope(holder));
  const helpers = [...plan.refusals].filter(
    ([subject]) => plan.isInScope(subject) && !references.includes(subject as Holder),
  );
  const edited = new Set(edits.map(keyOf));
  const unread = survey.unread.filter(
    ({ at, where }) => where === 'code' && files.has(at.file) && !edited.has(keyOf(at)),
  );
  return {
    ported: references
      .filter((holder) => plan.isPorted(holder))
      .map((holder) => ({ name: holder.id, at: declaredAt(holder) })),
    notes: [
      ...references.flatMap((holder) => noteOn(plan, holder)),
      ...helpers.map(([, { at, reason }]): Note => ({
        kind: 'left',
        at,
        message: `This code is left as it is: ${reason}.`,
      })),
      ...unread.map(({ at }): Note => ({
        kind: 'left',
        at,
        message: 'This code is left as it is: it could not be read.',
      })),
    ],
  };
}
