// Code past a limit. Silence there must not be taken for a clean result.
import type { Sources } from '../syntax/ir';
import type { Finding } from './finding';

export function notAnalysedFindings(sources: Sources, path: string): Finding[] {
  const refusals = sources.source(path)?.refusals() ?? [];
  return refusals
    .filter(({ at }) => at.file === path)
    .map(({ at, message }) => ({ rule: 'not-analysed', severity: 'info', at, message, evidence: [], fixes: [] }));
}
