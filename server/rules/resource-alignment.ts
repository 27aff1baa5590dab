import { type Refusal, baseRefusal, pitchRefusal, usualAlignment } from '../../model/validity';
import type { TextureFact } from '../flow/facts';
import type { Polynomial } from '../flow/polynomial';
import { type Report, type Rule, forCreations, quote, setAt } from './rule';

/** The offset itself, or in a loop the offset of its second turn. */
function someOffset(offset: Polynomial | undefined): number | undefined {
  if (!offset) return undefined;
  const [step, ...others] = offset.terms.filter(({ coefficient }) => coefficient % usualAlignment.base !== 0);
  if (!step) return offset.constant;
  return others.length === 0 && step.symbols.length === 1 && step.symbols[0]?.role === 'counter'
    ? offset.constant + step.coefficient
    : undefined;
}

function report(texture: TextureFact): Report | undefined {
  const { pointer, pitch, name, api, size } = texture;
  const memory = pointer?.memory;
  const offset = memory && someOffset(pointer.offset);
  const refused = (refusal: Refusal, remedy: string): Report => ({
    severity: 'error',
    at: texture.site,
    message: `CUDA refuses to create ${quote(name)}: ${refusal.reason}. ${remedy}`,
    evidence: [
      [memory?.call.span, 'allocated here'],
      [setAt(pointer), 'the pointer'],
      [setAt(pitch), 'the pitch'],
    ],
  });
  // A reference reports a misaligned pointer through its offset, and accepts any pitch for one row.
  if (api === 'reference') return undefined;
  const base = offset === undefined ? undefined : baseRefusal(offset);
  if (base) return refused(base, 'Start the texture on the boundary, and add the difference to the index.');
  const bytes = pitch?.amount.value;
  const rows = bytes === undefined ? undefined : pitchRefusal(bytes);
  if (rows) return refused(rows, 'Allocate with cudaMallocPitch, and use the pitch that it returns.');
  if (
    memory?.pitch &&
    pitch?.amount.equals(memory.bytes?.amount) &&
    size[1]?.amount.value !== 1 &&
    (bytes === undefined || bytes % usualAlignment.base !== 0)
  ) {
    return {
      severity: 'warning',
      at: texture.site,
      message: `Rows come out sheared: ${quote(name)} is given the width of a row as its pitch, not the pitch that its allocation returned.`,
      evidence: [
        [memory.call.span, 'allocated here'],
        [setAt(pitch), 'the pitch'],
      ],
    };
  }
  return undefined;
}

export const resourceAlignment: Rule = { id: 'resource-alignment', check: (input) => forCreations(input, report) };
