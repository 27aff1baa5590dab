// Names that `##` may put together in a macro whose expansions the IR does not have, as when a list is included
// inside a function.
import { fetchFunctions } from '../../model/fetch-functions';
import { cached } from '../syntax/cached';
import type { MacroDefinition } from '../syntax/ir';
import type { Location } from '../syntax/location';
import type { Code } from './code';
import type { FileText } from './file-text';
import { contains } from './places';
import { declarationsUsing, isUsed, keyOf, pastedUpTo, startOf, type Unread } from './spelling';

interface Paste {
  readonly at: Location;
  /** Of its last token. */
  readonly index: number;
  readonly macro: MacroDefinition;
  readonly role: 'fetched' | 'called' | 'other';
  /** The names that it can give. */
  readonly pattern: RegExp;
}

function pastesIn(code: Code, text: FileText): Paste[] {
  const lasts = text
    .indexesOf('##')
    .map((index) => index + 1)
    .filter((index) => text.tokens[index] && text.word(index + 1) !== '##');
  return lasts.flatMap((index): Paste[] => {
    const at = pastedUpTo(code, text.source.path, index);
    const macro = text.macroAt(at.start);
    const first = text.indexAt(at.start);
    const pieces = text.tokens
      .slice(first, index + 1)
      .map((token) => token.text)
      .filter((piece) => piece !== '##');
    const isParameter = (piece: string): boolean => !!macro?.parameters?.includes(piece);
    if (!macro || pieces.every(isParameter) || !pieces.every((piece) => /^\w+$/.test(piece))) return [];
    const isFetched = text.word(first - 1) === '(' && fetchFunctions.has(text.word(first - 2));
    const role = isFetched ? 'fetched' : ['(', '<', '<<<'].includes(text.word(index + 1)) ? 'called' : 'other';
    const pattern = new RegExp(`^${pieces.map((piece) => (isParameter(piece) ? '\\w*' : piece)).join('')}$`);
    return [{ at, index, macro, role, pattern }];
  });
}

const pastes = new WeakMap<FileText, Paste[]>();
const verdicts = new WeakMap<Code, Map<Paste, boolean>>();

export function unreadPastes(code: Code, file: string, id: string, role: Paste['role']): Unread[] {
  if (!code.sources.source(file)!.text.includes('##')) return [];
  const text = code.text(file);
  const known = cached(verdicts, code, () => new Map<Paste, boolean>());
  const isRead = ({ at, macro }: Paste): boolean =>
    declarationsUsing(code, macro).some((user) =>
      contains(user, (node) => 'name' in node && keyOf(startOf(node.name.span)) === keyOf(at)),
    );
  return cached(pastes, text, () => pastesIn(code, text))
    .filter((paste) => paste.role === role && paste.pattern.test(id) && isUsed(code, paste.macro))
    .filter((paste) => !cached(known, paste, () => isRead(paste)))
    .map(({ at, index }) => ({ at, index, where: 'macro' }));
}
