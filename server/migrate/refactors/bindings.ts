// The bindings of code that is already migrated.
import { headerNamespace } from '../../../model/reference-names';
import type { Declaration, Variable } from '../../syntax/ir';
import type { Location, TextEdit } from '../../syntax/location';
import type { Code } from '../code';
import type { NamedType } from '../legacy-types';

export type Binding = Variable & { readonly type: NamedType };

/** A `texbind::Texture` or `texbind::Surface` at namespace scope, declared alone and in plain code. */
export function isBinding(code: Code, declaration: Declaration): declaration is Binding {
  if (declaration.kind !== 'variable' || declaration.parent || declaration.type.kind !== 'namedType') return false;
  const { file, span, type, specifiers } = declaration;
  if (type.name.qualifiers[0]?.id !== headerNamespace || !type.name.templateArguments || specifiers.has('extern'))
    return false;
  const at = span.shown();
  const isAlone = code
    .declarations(file)
    .every((other) => other === declaration || other.span.shown().start !== at.start);
  return isAlone && code.text(file).slice(at) === span.text();
}

/** Deletes a declaration, with its line if nothing else is on it. */
export function removal(code: Code, at: Location): TextEdit {
  const text = code.text(at.file);
  const line = { ...at, start: text.lineStart(at.start), end: text.nextLineStart(at.end) };
  return { ...(text.slice(line).trim() === text.slice(at) ? line : at), text: '' };
}
