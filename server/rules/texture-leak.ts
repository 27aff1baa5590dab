import type { Incident, TextureFact } from '../flow/facts';
import type { Sources } from '../syntax/ir';
import { fix, insertAfter, insertBefore, surround } from './edits';
import type { Fix } from './finding';
import { type Rule, quote } from './rule';

function destroyCall({ api, isSurface, name }: TextureFact): string {
  return api === 'driver'
    ? `cu${isSurface ? 'Surf' : 'Tex'}ObjectDestroy(${name});`
    : `cudaDestroy${isSurface ? 'Surface' : 'Texture'}Object(${name});`;
}

function destroyAtEnd(sources: Sources, { texture, scopeEnd }: Incident & { kind: 'neverDestroyed' }): Fix | undefined {
  const last = scopeEnd?.text() ?? '';
  const returns = /^return\b/.test(last);
  if (returns && last.includes(texture.name)) return undefined;
  return fix('Destroy it at the end of its block', 'unsafe', [
    (returns ? insertBefore : insertAfter)(sources, scopeEnd, destroyCall(texture)),
  ]);
}

function destroyBeforeExit(
  sources: Sources,
  { at, texture, scopeEnd, exit }: Incident & { kind: 'neverDestroyed' },
): Fix | undefined {
  const [made, left, end] = [at, exit, scopeEnd].map((span) => span?.shown());
  const isInScope = made && left && end && left.file === made.file && made.end <= left.start && left.end <= end.end;
  if (!isInScope || exit!.text().includes(texture.name)) return undefined;
  const before = exit!.editable() && insertBefore(sources, exit, destroyCall(texture));
  return fix(
    'Destroy it before that exit',
    'unsafe',
    before ? [before] : surround(exit, `{ ${destroyCall(texture)} `, ' }'),
  );
}

export const textureLeak: Rule = {
  id: 'texture-leak',
  *check(input) {
    const leaks = input.incidents.filter((incident) => incident.kind === 'neverDestroyed');
    for (const leak of leaks) {
      const { at, texture, fate, exit } = leak;
      const name = quote(texture.name);
      const messages = {
        lost: `Leaks an object each time: ${name} is lost without having been destroyed, and CUDA has room for about a million.`,
        skipped: `Leaks an object on an early exit${input.cite(exit)}: that path passes by the destruction of ${name}.`,
        kept: `${name} is never destroyed; it lives until the program ends.`,
      };
      const isLoud = fate === 'lost' || fate === 'skipped';
      yield {
        severity: isLoud ? 'warning' : 'info',
        at,
        message: messages[fate],
        evidence: [[exit, 'leaves here']],
        fixes: () => [(fate === 'skipped' ? destroyBeforeExit : destroyAtEnd)(input.sources, leak)],
      };
    }
  },
};
