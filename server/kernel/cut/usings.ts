import type { Using } from '../../syntax/ir';
import type { Needs } from './needs';
import { headersFor, isToolkitName } from './toolkit-headers';

/** The `using` lines and namespace aliases that the cut code leans on, and whose targets it still has. */
export function neededUsings({ unit, declarations, ids }: Needs): Set<Using> {
  const namespaces = new Set([...declarations].flatMap((declaration) => declaration.namespaces));
  const declared = new Set([...declarations].map(({ name }) => name.id));
  const headers = headersFor([...ids]);
  if (headers.includes('cooperative_groups.h')) namespaces.add('cooperative_groups');
  if (headers.includes('limits') || headers.includes('type_traits')) namespaces.add('std');

  const needed = new Set<Using>();
  for (const using of [...unit.files.values()].flatMap((file) => file.usings())) {
    const target = using.target.at(-1) ?? '';
    const isKept =
      using.kind === 'name'
        ? ids.has(target) && (isToolkitName(target) || (using.target[0] !== 'std' && declared.has(target)))
        : namespaces.has(target) || (using.alias !== undefined && ids.has(using.alias) && isToolkitName(target));
    if (isKept) needed.add(using);
    if (isKept && using.alias) namespaces.add(using.alias);
  }
  return needed;
}
