import { spelling } from '../flow/cuda/declarations';
import type { TextureFact } from '../flow/facts';
import { type Edits, fix, insertBefore, replace, written } from './edits';
import { type Report, type Rule, type RuleInput, forCreations, quote, setAt } from './rule';

function setType({ sources }: RuleInput, { resource, filled }: TextureFact, meant: string, isShared: boolean): Edits {
  const assignment = setAt(filled);
  const [, descriptor, member] = /^(.+?)res\s*\.\s*(\w+)\s*\./.exec(written(sources, assignment) ?? '') ?? [];
  // Another type is no remedy where a pointer was put into an array's member.
  if (member === 'array' && filled.value === 'linear') return [undefined];
  if (resource.origin && !isShared) return [replace(resource.literal?.span, meant)];
  return [descriptor ? insertBefore(sources, assignment, `${descriptor}resType = ${meant};`) : undefined];
}

function report(input: RuleInput, texture: TextureFact): Report | undefined {
  const { resource, filled, pointer, name, api, isSurface } = texture;
  const actual = filled.value;
  if (!resource.value || !actual || api === 'reference') return undefined;
  const [said, meant] = [resource.value, actual].map((kind) => spelling.resource(kind, api === 'driver')) as [
    string,
    string,
  ];
  if (pointer?.isHost) {
    const message = `Kernels that read ${quote(name)} fault: its devPtr${input.cite(setAt(pointer))} points to host memory.`;
    return { severity: 'error', at: texture.site, message, evidence: [[setAt(pointer), 'the pointer']] };
  }
  if (actual === resource.value) {
    return isSurface && actual !== 'array'
      ? {
          severity: 'error',
          at: texture.site,
          message: `CUDA refuses to create ${quote(name)}: a surface needs an array, not ${said}.`,
          evidence: [[setAt(resource), 'the resource type']],
        }
      : undefined;
  }
  const cause = resource.origin
    ? `resType is ${said}${input.cite(setAt(resource))}`
    : `resType is left at zero, which is ${said}`;
  const isShared = input.creations.some((ways) =>
    ways.some(({ fact }) => fact.resource.literal === resource.literal && fact.filled.value !== actual),
  );
  const [typeAt, memberAt] = [setAt(resource)?.shown(), setAt(filled)?.shown()];
  const isSetEarlier = !!typeAt && typeAt.file === memberAt?.file && typeAt.end <= memberAt.start;
  return {
    severity: 'error',
    at: texture.site,
    message: `CUDA misreads the resource of ${quote(name)}: ${cause}, but what is filled in needs ${meant}.`,
    evidence: [
      [setAt(resource), 'the resource type'],
      [setAt(filled), 'the member that is filled in'],
    ],
    fixes: () => [
      fix(
        `Set resType to ${meant}`,
        'unsafe',
        isShared && !isSetEarlier ? [] : setType(input, texture, meant, isShared),
      ),
    ],
  };
}

export const resourceDescriptorMismatch: Rule = {
  id: 'resource-descriptor-mismatch',
  check: (input) => forCreations(input, (texture) => report(input, texture)),
};
