// Where one class alone uses a binding, each instance can have its own.
import type { Fix } from '../../rules/finding';
import type { RecordDeclaration } from '../../syntax/ir';
import type { TextEdit } from '../../syntax/location';
import type { Code } from '../code';
import { agreed } from '../collections';
import { headerFor, includeEdits } from '../header';
import { meaningsOf, membersOf, recordsOf } from '../lookup';
import { is, type Place } from '../places';
import { readTokens, unreadTokens } from '../spelling';
import { type Binding, removal } from './bindings';

/** The class of the instance method that holds a place. */
function classAround(code: Code, { owner }: Place): RecordDeclaration | undefined {
  const records = owner.kind === 'function' ? recordsOf(code, owner) : [];
  const isStatic = membersOf(code, records, owner.name.id).some(({ specifiers }) => specifiers.has('static'));
  return isStatic ? undefined : agreed(records);
}

function moved(code: Code, binding: Binding, record: RecordDeclaration): TextEdit[] {
  const text = code.text(record.file);
  const last = record.members!.at(-1)!.span.shown();
  const start = text.endOfLineAfter(last.end) ?? last.end;
  const initial = binding.constructorArguments ? `{${binding.constructorArguments.span.text().slice(1, -1)}}` : '';
  const member = `mutable ${binding.type.span.text()} ${binding.name.id}${initial};`;
  const insertion = { file: record.file, start, end: start, text: text.lineEnd + text.indentAt(last.start) + member };
  const includes = includeEdits(
    code,
    headerFor(code, [binding.file], () => true),
    [record.span.shown()],
  );
  return [...includes, removal(code, binding.span.shown()), insertion];
}

export function memberBinding(code: Code, binding: Binding): Fix | undefined {
  const { id } = binding.name;
  const files = [...code.related(binding.file)];
  const uses = files
    .flatMap((file) => code.places(file, id))
    .filter((place) => is(place, 'name') && meaningsOf(code, place).includes(binding));
  const record = agreed(
    uses.map((place) => (is(place, 'name') && place.node.span.text() === id ? classAround(code, place) : undefined)),
  );
  const read = readTokens(code, files, id);
  const isMirrored = files.some(
    (file) => code.sources.mayMention(file, `${id}_handle`) || unreadTokens(code, file, id, read).length > 0,
  );
  if (!record?.span.editable() || isMirrored || membersOf(code, [record], id).length > 0) return undefined;
  return {
    title: `Give each \`${record.name.id}\` its own \`${id}\``,
    // An instance that relied on another's bind or sampler fields would now read something else.
    safe: false,
    edits: () => moved(code, binding, record),
  };
}
