// A late change of a sampler field makes a new object, and the driver crashes if the array has been freed by then.
// So the header is told of frees.
import type { Code } from './code';
import { distinct } from './collections';
import type { Holder } from './holders';
import { lateChangesOf } from './late-state';
import { inHeader } from './legacy-api';
import { calleeOf, is } from './places';
import type { Draft } from './plan';
import { tokenOf } from './spelling';
import { escapes, isUsersOwn } from './uses';

const frees = new Map([
  ['cudaFreeArray', 'freeArray'],
  ['cudaFreeMipmappedArray', 'freeMipmappedArray'],
]);

function mayBindArray({ uses }: Holder): boolean {
  return uses.some(
    (use) =>
      !use.onDevice && (escapes(use) || (use.role === 'api' && !!calleeOf(use.call!.node)?.id.endsWith('Array'))),
  );
}

/** Whether the file shares a translation unit with one of `users`, or calls a function that only they define. */
function worksWith(code: Code, file: string, users: readonly string[]): boolean {
  const isLinkedTo = (id: string): boolean =>
    code.places(file, id).some((place) => is(place, 'name') || is(place, 'member')) &&
    !code.declaredIn(file, id, 'related').some((found) => found.kind === 'function' && found.hasBody);
  return users.some(
    (user) =>
      code.related(user).has(file) ||
      code
        .declarations(user)
        .some(
          (found) =>
            found.kind === 'function' && found.hasBody && !found.specifiers.has('static') && isLinkedTo(found.name.id),
        ),
  );
}

export function rewriteArrayFrees(draft: Draft, holder: Holder, mayEdit: (path: string) => boolean): void {
  const { code } = draft;
  if (!mayBindArray(holder) || lateChangesOf(draft, holder).length === 0) return;
  const users = distinct(holder.uses.filter(({ onDevice }) => !onDevice).map(({ place }) => place.owner.file));
  for (const [id, replacement] of frees) {
    const files = code
      .mentioning(id)
      .filter((file) => mayEdit(file) && !code.isCompiledAsC(file) && worksWith(code, file, users));
    for (const place of files.flatMap((file) => code.places(file, id))) {
      const token = is(place, 'name') && !isUsersOwn(code, place, id) && tokenOf(code, place.node.name);
      if (token && token.file === place.owner.file) draft.write(holder, token, inHeader(replacement));
    }
  }
}
