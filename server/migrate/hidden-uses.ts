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
import { sideOf } from './uses';

export interface HiddenUse {
  readonly at: Location;
  /**
   * Judged by the tokens around it: the host sets fields, binds and takes addresses; `import` is a using declaration
   * outside device code; all else is device code.
   */
  readonly role: 'field' | 'host' | 'import' | 'device';
}

function isInDeviceFunction(code: Code, at: Location): boolean {
  return code
    .declarations(at.file)
    .some(
      (found) => found.kind === 'function' && covers(found.span.shown(), at.start) && sideOf(code, found) !== 'host',
    );
}

function roleAt(code: Code, { at, index }: Unread): HiddenUse['role'] {
  const text = code.text(at.file);
  if (usingAround(code, at) && !isInDeviceFunction(code, at)) return 'import';
  if (text.word(index + 1) === '.') return 'field';
  const mostTokensBefore = 6;
  const earlier = text.tokens.slice(Math.max(0, index - mostTokensBefore), index);
  const opening = earlier.findLastIndex((token) => token.text === '(');
  return text.word(index - 1) === '&' || legacyFunctions.has(earlier[opening - 1]?.text ?? '') ? 'host' : 'device';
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
