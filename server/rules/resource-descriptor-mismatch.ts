import type { ResourceKind } from '../../model/texture';
import { spelling } from '../flow/cuda/declarations';
import type { TextureFact } from '../flow/facts';
import { fix, replace } from './edits';
import { type Report, type Rule, type RuleInput, forCreations, quote, setAt } from './rule';

/** What the resource really is, where that is not what `resType` says. */
function actualKind({ resource, filled, array }: TextureFact): ResourceKind | undefined {
  if (array) return array.levels ? 'mipmapped' : 'array';
  return filled.some(({ value }) => value === resource.value) ? resource.value : filled[0]?.value;
}

function report(input: RuleInput, texture: TextureFact): Report | undefined {
  const { resource, filled, call, name, api, isSurface } = texture;
  const actual = actualKind(texture);
  if (!resource.value || !actual || api === 'reference') return undefined;
  const [said, meant] = [resource.value, actual].map((kind) => spelling.resource(kind, api === 'driver')) as [
    string,
    string,
  ];
  if (actual === resource.value) {
    return isSurface && actual !== 'array'
      ? {
          severity: 'error',
          at: call.span,
          message: `CUDA refuses to create ${quote(name)}: a surface needs an array, not ${said}.`,
          evidence: [[setAt(resource), 'the resource type']],
        }
      : undefined;
  }
  const cause = resource.origin
    ? `resType is ${said}${input.cite(setAt(resource))}`
    : `resType is left at zero, which is ${said}`;
  const isShared = input.creations.some((ways) =>
    ways.some(({ fact }) => fact.resource.literal === resource.literal && actualKind(fact) !== actual),
  );
  return {
    severity: 'error',
    at: call.span,
    message: `CUDA misreads the resource of ${quote(name)}: ${cause}, but what is filled in needs ${meant}.`,
    evidence: [
      [setAt(resource), 'the resource type'],
      ...filled.map((member) => [setAt(member), 'the member that is filled in'] as const),
    ],
    fixes: [isShared ? undefined : fix(`Set resType to ${meant}`, 'unsafe', [replace(resource.literal?.span, meant)])],
  };
}

export const resourceDescriptorMismatch: Rule = {
  id: 'resource-descriptor-mismatch',
  check: (input) => forCreations(input, (texture) => report(input, texture)),
};
