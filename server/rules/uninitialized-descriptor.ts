import { fix, surround } from './edits';
import { type Rule, quote } from './rule';

const maxListed = 3;

export const uninitializedDescriptor: Rule = {
  id: 'uninitialized-descriptor',
  *check({ incidents }) {
    for (const incident of incidents) {
      if (incident.kind !== 'uninitialized') continue;
      const { at, descriptor, fields, declarator } = incident;
      const listed =
        fields.slice(0, maxListed).map(quote).join(', ') +
        (fields.length > maxListed ? ` and ${fields.length - maxListed} more` : '');
      yield {
        severity: 'error',
        at,
        message: `CUDA reads leftover memory: ${quote(descriptor)} is not zeroed, and nothing sets ${listed}.`,
        evidence: [[declarator, 'declared without an initializer']],
        fixes: () => [fix(`Zero ${descriptor} where it is declared`, 'safe', surround(declarator, '', ' = {}'))],
      };
    }
  },
};
