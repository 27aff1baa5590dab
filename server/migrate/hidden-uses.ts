// Uses of a reference that the IR does not have, in code that did not parse or in a macro whose use was not seen.
import { legacyFunctions } from '../../model/reference-names';
import { cached } from '../syntax/cached';
import type { Location } from '../syntax/location';
import type { Code } from './code';
import { distinct } from './collections';
import { covers } from './file-text';
import type { Holder } from './holders';
import { unreadPastes } from './pastes';
import { readTokens, type Unread, unreadTokens, usingAround } from './spelling';
import { type Side, sideOf } from './uses';

export interface HiddenUse {
  readonly at: Location;
  /**
   * Judged by its function and the tokens around it. `import` is a using declaration outside device code, and `host`
   * is any use by the host but a field or a bind.
   */
  readonly role: 'field' | 'bind' | 'host' | 'import' | 'device';
}

/** Where the function around a place runs, if the IR has that function. */
function sideAround(code: Code, at: Location): Side | undefined {
  const around = code
    .declarations(at.file)
    .find((found) => found.kind === 'function' && covers(found.span.shown(), at.start));
  if (around?.kind !== 'function') return undefined;
  return around.mentions.has('__device__') && sideOf(code, around) === 'host' ? 'both' : sideOf(code, around);
}

function roleAt(code: Code, { at, index }: Unread): HiddenUse['role'] {
  const text = code.text(at.file);
  const side = sideAround(code, at);
  if (usingAround(code, at) && (side ?? 'host') === 'host') return 'import';
  if (text.word(index + 1) === '.') return 'field';
  const mostTokensBefore = 6;
  const earlier = text.tokens.slice(Math.max(0, index - mostTokensBefore), index);
  const opening = earlier.findLastIndex((token) => token.text === '(');
  if (legacyFunctions.has(earlier[opening - 1]?.text ?? '')) return 'bind';
  const isHostCode = side === 'host' && !text.macroAt(at.start) && !text.macroCallAt(at.start);
  return isHostCode || text.word(index - 1) === '&' ? 'host' : 'device';
}

const found = new WeakMap<Holder, HiddenUse[]>();

export function hiddenUsesOf(code: Code, holder: Holder): readonly HiddenUse[] {
  return cached(found, holder, () => {
    const own = holder.declarations.map(({ file }) => file);
    const near = distinct(own.flatMap((file) => [...code.related(file)]));
    const read = readTokens(code, near, holder.id);
    return near
      .flatMap((file) => [
        ...unreadTokens(code, file, holder.id, read),
        ...unreadPastes(code, file, holder.id, 'fetched'),
      ])
      .filter(
        ({ where, at, index }) => where !== 'dormant' && !['.', '->'].includes(code.text(at.file).word(index - 1)),
      )
      .filter(({ at }) => holder.declarations.some(({ name }) => mayFollow(code, name.span.shown(), at)))
      .map((unread) => ({ at: unread.at, role: roleAt(code, unread) }));
  });
}

/** A macro can be defined before the declaration and used after it. */
function mayFollow(code: Code, declaration: Location, use: Location): boolean {
  return !!code.text(use.file).macroAt(use.start) || code.precedes(declaration, use);
}
