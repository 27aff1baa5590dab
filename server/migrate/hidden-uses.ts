// Uses of a reference that the IR does not have, in code that did not parse or in a macro whose use was not seen.
import type { Location } from '../syntax/location';
import type { Code } from './code';
import { cached, distinct } from './collections';
import type { FileText } from './file-text';
import type { Holder } from './holders';
import { legacyFunctions } from './legacy-api';
import { readTokens, unreadTokens } from './spelling';

export interface HiddenUse {
  readonly at: Location;
  /** Judged by the tokens around it: the host sets fields, binds and takes addresses; all else is device code. */
  readonly role: 'field' | 'host' | 'device';
}

function roleAt(text: FileText, index: number): HiddenUse['role'] {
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
      .flatMap((file) => unreadTokens(code, file, holder.id, read))
      .filter(
        ({ where, at, index }) => where !== 'dormant' && !['.', '->'].includes(code.text(at.file).word(index - 1)),
      )
      .filter(({ at }) => holder.declarations.some(({ name }) => mayFollow(code, name.span.shown(), at)))
      .map(({ at, index }) => ({ at, role: roleAt(code.text(at.file), index) }));
  });
}

/** A macro can be defined before the declaration and used after it. */
function mayFollow(code: Code, declaration: Location, use: Location): boolean {
  return !!code.text(use.file).macroAt(use.start) || code.precedes(declaration, use);
}
