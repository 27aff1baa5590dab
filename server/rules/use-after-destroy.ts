import { type Rule, quote, useSite } from './rule';

export const useAfterDestroy: Rule = {
  id: 'use-after-destroy',
  *check(input) {
    for (const incident of input.incidents) {
      if (incident.kind !== 'usedAfterRelease') continue;
      const { at, use, released, releasedAt, texture, launch } = incident;
      const name = quote(texture.name);
      const where = input.cite(releasedAt[0]);
      const effect = {
        fetch: 'Reads whatever has taken its place',
        create: 'Makes a texture of freed memory',
        destroy: 'May destroy another object, since handles are reused',
      }[use];
      const cause =
        released === 'object'
          ? `${name} was already destroyed${where}`
          : `the ${texture.array ? 'array' : 'memory'} under ${name} was already freed${where}`;
      yield {
        severity: use === 'destroy' ? 'warning' : 'error',
        at: useSite(at, launch),
        message: `${effect}: ${cause}.`,
        evidence: [
          [texture.call.span, 'created here'],
          ...releasedAt.map((each) => [each, released === 'object' ? 'destroyed here' : 'freed here'] as const),
          [at, 'used here'],
        ],
      };
    }
  },
};
