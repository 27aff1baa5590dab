// Code that was left unread. Silence there must not be taken for a clean result.
import type { Refusal, Sources } from '../syntax/ir';
import type { Finding } from './finding';

const failure = 'Texelscope failed on this file, so it is not checked';

function asFinding({ at, message }: Refusal): Finding {
  return { rule: 'not-analysed', severity: 'info', at, message, evidence: [], fixes: [] };
}

export function notAnalysedFindings(sources: Sources, path: string): Finding[] {
  return (sources.source(path)?.refusals() ?? []).filter(({ at }) => at.file === path).map(asFinding);
}

export function failureFinding(file: string, error: unknown): Finding {
  return asFinding({ at: { file, start: 0, end: 0 }, message: `${failure}: ${String(error)}` });
}

export const isFailure = ({ message }: Finding): boolean => message.startsWith(failure);
