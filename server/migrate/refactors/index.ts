// Follow-ups to a migration, for code that used a reference only to give each instance or each type a texture.
import { headerNamespace } from '../../../model/reference-names';
import type { Fix } from '../../rules/finding';
import type { Sources } from '../../syntax/ir';
import { Code } from '../code';
import { covers } from '../file-text';
import { isBinding } from './bindings';
import { memberBinding } from './member-binding';
import { templatedFetch } from './templated-fetch';

export function migrationRefactors(sources: Sources, path: string, offset: number): Fix[] {
  const code = new Code(sources);
  if (![...code.included(path)].some((file) => sources.mayMention(file, headerNamespace))) return [];
  return code
    .declarations(path)
    .filter(({ span }) => covers(span.shown(), offset))
    .flatMap((declaration) => {
      if (declaration.kind === 'function') return templatedFetch(code, declaration) ?? [];
      return (isBinding(code, declaration) && memberBinding(code, declaration)) || [];
    });
}
