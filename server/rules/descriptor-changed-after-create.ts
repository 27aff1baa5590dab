import type { Incident } from '../flow/facts';
import type { Sources } from '../syntax/ir';
import { fix, insertBefore, remove, written } from './edits';
import type { Fix } from './finding';
import { type Rule, quote } from './rule';

/** Only within one block, and past nothing that the assignment mentions. */
function moveUp(
  sources: Sources,
  { statement, createStatement }: Incident & { kind: 'changedAfterCreate' },
): Fix | undefined {
  const [code, from, to] = [written(sources, statement), statement?.editable(), createStatement?.shown()];
  const source = from && sources.source(from.file);
  if (!code || !from || !to || !source || to.file !== from.file || to.end > from.start) return undefined;
  const moved = source.tokens(from.start, from.end).map(({ text }) => text);
  const valueNames = moved
    .slice(moved.indexOf('=') + 1)
    .filter((text) => /^[A-Za-z_]/.test(text) && !/^(cuda|CU_)/.test(text));
  const isBlocked = source
    .tokens(to.end, from.start)
    .some(({ text }) => text === '{' || text === '}' || valueNames.includes(text));
  return isBlocked
    ? undefined
    : fix('Move it before the create call', 'unsafe', [
        insertBefore(sources, createStatement, code),
        remove(sources, statement),
      ]);
}

export const descriptorChangedAfterCreate: Rule = {
  id: 'descriptor-changed-after-create',
  *check(input) {
    for (const incident of input.incidents) {
      if (incident.kind !== 'changedAfterCreate') continue;
      const { at, create } = incident;
      yield {
        severity: 'warning',
        at,
        message: `${quote(at.text())} has no effect: the object copied its descriptor when it was created${input.cite(create.span)}.`,
        evidence: [[create.span, 'the descriptor is read here']],
        fixes: () => [moveUp(input.sources, incident)],
      };
    }
  },
};
