// Texture and surface references, which CUDA 12 removed. Unlike the other rules, this needs names but no values.
import { fetchFunctions } from '../../model/fetch-functions';
import { legacyFunctions } from '../../model/reference-names';
import { migrate } from '../migrate';
import { Code } from '../migrate/code';
import type { Mention } from '../migrate/holders';
import { isErased, isSurface } from '../migrate/legacy-types';
import { meaningsOf } from '../migrate/lookup';
import { bare, callOf, functionAround, type Place } from '../migrate/places';
import { apiCallsIn, mentionsAmong, maySpellLegacyType } from '../migrate/survey';
import type { Declaration, Expression, Sources } from '../syntax/ir';
import type { Location } from '../syntax/location';
import type { Finding } from './finding';

const removal = 'CUDA 12 removed texture and surface references';

/** Where a reference is, if it could never work there. */
function misuseOf({ holds, place }: Mention): string | undefined {
  if (holds?.kind === 'parameter')
    return functionAround(place)?.specifiers.has('__global__') ? 'a kernel argument' : undefined;
  if (holds?.kind !== 'misplaced') return undefined;
  return holds.variable.type.kind === 'arrayType' ? 'an array element' : 'a class member';
}

function finding(sources: Sources, at: Location, message: string, declared: Mention | undefined): Finding {
  const variable = declared?.holds?.variable;
  const declaredAt = variable?.name.span.shown();
  const object = declared?.types.some(isSurface) ? 'surface' : 'texture';
  const title = `Convert ${variable ? `\`${variable.name.id}\`` : 'this reference'} to a ${object} object`;
  const isElsewhere = declaredAt && (declaredAt.file !== at.file || declaredAt.start !== at.start);
  return {
    rule: 'texture-reference',
    severity: 'warning',
    at,
    message,
    evidence: isElsewhere ? [{ at: declaredAt, note: 'The reference is declared here.' }] : [],
    fixes: [{ title, safe: true, edits: () => migrate(sources, { kind: 'reference', at: declaredAt ?? at }).edits }],
    deprecated: true,
  };
}

function declarationFinding(sources: Sources, mention: Mention): Finding {
  const { holds, place, types } = mention;
  const name = holds?.variable.name.id ? holds.variable.name : place.node.name;
  const at = name.span.shown();
  const misuse = misuseOf(mention);
  if (!misuse) return finding(sources, at, `\`${name.id}\` will not compile: ${removal}.`, mention);
  const object = types.some(isSurface) ? 'cudaSurfaceObject_t' : 'cudaTextureObject_t';
  const message = `\`${name.id}\` cannot be sampled: a reference never worked as ${misuse}, only as a global, and CUDA 12 removed them. A \`${object}\` works there.`;
  return { ...finding(sources, at, message, mention), severity: 'error' };
}

export function textureReferenceFindings(sources: Sources, path: string): Finding[] {
  if (!sources.source(path)) return [];
  const code = new Code(sources, 'live');
  const spelling = [...code.related(path)].filter((file) => maySpellLegacyType(code, file));
  const mentions = spelling.length > 0 ? mentionsAmong(code, [...new Set([...spelling, ...code.included(path)])]) : [];
  const byVariable = new Map<Declaration | undefined, Mention>(
    mentions.filter(({ holds }) => holds).map((mention) => [mention.holds!.variable, mention]),
  );
  const referenceIn = (argument: Expression | undefined, call: Place): Mention | undefined => {
    const inner = argument && bare(argument);
    const node = inner?.kind === 'index' ? inner.object : inner;
    const meanings = node ? meaningsOf(code, { node, parent: call, owner: call.owner }) : [];
    return meanings.length > 0 && meanings.every((found) => byVariable.has(found))
      ? byVariable.get(meanings[0])
      : undefined;
  };

  const declarations = mentions
    .filter(
      ({ place, holds, types }) =>
        place.owner.file === path && (holds || types[0]!.written === place.node || types.some(isErased)),
    )
    .map((mention) => declarationFinding(sources, mention));
  const binds = apiCallsIn(code, path).map(({ name, call }) => {
    const { id, span } = name.node.name;
    const declared = call && referenceIn(call.node.arguments.values[legacyFunctions.get(id)!.argument], call);
    return finding(sources, span.shown(), `\`${id}\` will not compile: ${removal}.`, declared);
  });
  const fetchNames = byVariable.size > 0 ? [...fetchFunctions.keys()].flatMap((id) => code.places(path, id)) : [];
  const fetches = fetchNames.flatMap((name) => {
    const call = callOf(name);
    const declared = call?.node.arguments.values
      .slice(0, 2)
      .map((value) => referenceIn(value, call))
      .find(Boolean);
    const message = `\`${name.node.name.id}\` on \`${declared?.holds?.variable.name.id}\` will not compile: ${removal}.`;
    return declared ? [finding(sources, name.node.name.span.shown(), message, declared)] : [];
  });
  const all = [...declarations, ...binds, ...fetches];
  return [...new Map(all.map((each) => [`${each.at.start} ${each.message}`, each])).values()];
}
