// Everything in a project that belongs to the reference API.
import { erasedTypes, legacyFunctions, templateTypes } from '../../model/reference-names';
import type { Call, RecordDeclaration } from '../syntax/ir';
import type { Code } from './code';
import { distinct } from './collections';
import { heldBy, type Holder, holdersOf, type Mention } from './holders';
import { legacyTypesAt } from './legacy-types';
import { callOf, is, type NamedNode, type Place, upFrom } from './places';
import { readTokens, type Unread, unreadTokens } from './spelling';
import { isUsersOwn } from './uses';

/** A call of `cudaBindTexture` or its kin. */
export interface ApiCall {
  readonly name: Place<NamedNode>;
  readonly call: Place<Call> | undefined;
}

export interface Survey {
  readonly mentions: readonly Mention[];
  readonly holders: readonly Holder[];
  readonly calls: readonly ApiCall[];
  /** `struct textureReference;` */
  readonly forwardDeclarations: readonly RecordDeclaration[];
  /** Removed names that the IR does not have. */
  readonly unread: readonly Unread[];
}

const typeNames = [...templateTypes.keys(), ...erasedTypes.keys()];

/** Whether the `texture` or `surface` at `index` opens a type, judged by tokens alone. */
function opensTemplate(code: Code, file: string, index: number): boolean {
  const text = code.text(file);
  if (text.word(index + 1) !== '<' || ['.', '->', '::'].includes(text.word(index - 1))) return false;
  let end = index + 2;
  while (!['>', '>>', ';', '{', '&&', '||', '?', ''].includes(text.word(end))) end++;
  return text.word(end).startsWith('>');
}

/** A comment or a continued line can stand between a template's name and its `<`. */
const legacyType = new RegExp(
  String.raw`\b(?:${[...templateTypes.keys()].join('|')})\s*(?:<|/[*/]|\\)|${[...erasedTypes.keys()].join('|')}`,
);

/** Whether a removed type may be written in the file. Cheap: nothing is split into tokens. */
export function maySpellLegacyType(code: Code, file: string): boolean {
  return typeNames.some((id) => code.sources.mayMention(file, id)) && legacyType.test(code.sources.source(file)!.text);
}

function mentionsIn(code: Code, file: string, ids: Iterable<string>): Mention[] {
  return [...ids]
    .flatMap((id) => code.places(file, id))
    .flatMap((place) => {
      if (!is(place, 'namedType')) return [];
      const types = legacyTypesAt(code, place);
      return types.length > 0 ? [{ place, types, holds: heldBy(code, place, types) }] : [];
    });
}

/** The removed types in these files, under their own names and under any typedef. */
export function mentionsAmong(code: Code, files: readonly string[]): Mention[] {
  const ids = new Set(typeNames);
  const mentions: Mention[] = [];
  for (const id of ids) {
    for (const mention of files.flatMap((file) => mentionsIn(code, file, [id]))) {
      mentions.push(mention);
      const alias = upFrom(mention.place).find((place) => is(place, 'alias'));
      if (alias) ids.add(alias.node.name.id);
    }
  }
  return mentions;
}

export function apiCallsIn(code: Code, file: string): ApiCall[] {
  return [...legacyFunctions.keys()]
    .flatMap((id) => code.places(file, id))
    .filter((name) => is(name, 'name') && !isUsersOwn(code, name, name.node.name.id))
    .map((name) => ({ name, call: callOf(name) }));
}

function unreadIn(code: Code, files: readonly string[], id: string): Unread[] {
  const read = readTokens(code, files, id);
  return files
    .flatMap((file) => unreadTokens(code, file, id, read))
    .filter(({ at, index }) => !templateTypes.has(id) || opensTemplate(code, at.file, index));
}

export function survey(code: Code): Survey {
  const seeds = code.mentioning(...typeNames).filter((file) => maySpellLegacyType(code, file));
  const files = distinct([
    ...seeds.flatMap((file) => [...code.related(file)]),
    ...code.mentioning(...legacyFunctions.keys()),
  ]).sort();
  const mentions = mentionsAmong(code, files);
  const erased = [...erasedTypes.keys()].flatMap((id) => files.flatMap((file) => code.declaring(file, id)));
  return {
    mentions,
    holders: holdersOf(code, mentions),
    calls: files.flatMap((file) => apiCallsIn(code, file)),
    forwardDeclarations: erased.filter(
      (found): found is RecordDeclaration => found.kind === 'record' && !found.members,
    ),
    unread: [...typeNames, ...legacyFunctions.keys()].flatMap((id) => unreadIn(code, files, id)),
  };
}
