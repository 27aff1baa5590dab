// Replaces the removed types and functions by those of the binding header.
import { erasedTypes, headerNamespace, templateTypes } from '../../model/reference-names';
import type { Span } from '../syntax/ir';
import type { Location } from '../syntax/location';
import type { Code } from './code';
import type { Groups } from './groups';
import { functionOf, type Holder, type Mention } from './holders';
import { inHeader, replacementOf } from './legacy-api';
import { isErased, objectTypeOf } from './legacy-types';
import { isTemplateParameter } from './lookup';
import { contains, is, placesNamed } from './places';
import type { Draft, Subject } from './plan';
import { after, before, endOf, tokenOf } from './spelling';
import type { ApiCall, Survey } from './survey';
import { sideAt, useAt } from './uses';

/** Writes `opening` and `closing` around a span, or refuses its subject. */
export function wrap(draft: Draft, subject: Subject, span: Span, opening: string, closing: string): void {
  const at = span.spelled();
  if (!at) return draft.plan.refuse(subject, { at: span.shown(), reason: 'several macros write this together' });
  draft.write(subject, before(at), opening, 'opening');
  draft.write(subject, after(at), closing, 'closing');
}

/** Whether a parameter can become a bare object with no overload or deduction changing. */
function canLoseType(code: Code, mention: Mention): boolean {
  const declaration = functionOf(mention);
  const index = declaration.parameters.indexOf(mention.holds!.variable);
  const typeText = mention.holds!.variable.type.span.text();
  const isOverloaded = code
    .declaredIn(declaration.file, declaration.name.id, 'related')
    .some((other) => other.kind === 'function' && other.parameters[index]?.type.span.text() !== typeText);
  const isDependent = mention.types.some(({ written, owner }) =>
    contains(written, (node) => 'name' in node && isTemplateParameter(owner, node.name.id)),
  );
  const at = mention.place.node.span.editable();
  const isWrittenOut =
    at && code.text(at.file).isPlain(at.start) && code.text(at.file).slice(at) === mention.place.node.span.text();
  return !isOverloaded && !isDependent && !!isWrittenOut;
}

function becomesObject(draft: Draft, holder: Holder | undefined): boolean {
  if (holder?.kind === 'parameter' && !holder.mentions.every((mention) => canLoseType(draft.code, mention))) {
    draft.plan.keepType(holder);
  }
  return holder?.kind === 'misplaced' || (holder?.kind === 'parameter' && !draft.plan.typed.has(holder));
}

/** A host variable or parameter that is launched with hands over its object. */
function passObjects(draft: Draft, subject: Subject, { place }: Mention): void {
  const variable = is(place.parent, 'referenceType') ? place.parent.parent : place.parent;
  if (!is(variable, 'variable')) return;
  for (const named of placesNamed(place.owner, variable.node.name.id)) {
    if (is(named, 'name') && useAt(draft.code, named).role === 'launch')
      wrap(draft, subject, named.node.span, '', '.object()');
  }
}

/** An array at namespace scope is filled by the host and read by kernels. */
function spaceOf({ holds }: Mention): string {
  return holds!.kind === 'misplaced' && !holds!.variable.parent ? '__managed__ ' : '';
}

function rewriteMention(draft: Draft, groups: Groups, mention: Mention): void {
  const { code, plan } = draft;
  const { place, types } = mention;
  const subject = groups.subjectOf(mention);
  const type = place.node;
  if (becomesObject(draft, groups.holderOf(mention))) {
    const at = type.span.spelled();
    if (at) draft.write(subject, at, spaceOf(mention) + objectTypeOf(types) + code.text(at.file).commentsIn(at));
    else plan.refuse(subject, { at: type.span.shown(), reason: 'several macros write its type together' });
    return;
  }
  const isOnDevice = sideAt(code, place) !== 'host' && !types.some(isErased);
  const isHandle = isOnDevice && (mention.holds || sideAt(code, place) !== 'both');
  if (isHandle) {
    wrap(draft, subject, type.span, `${inHeader('Handle')}<`, '>');
    draft.sections.add('fetches');
  } else if (!mention.holds && !types.some(isErased)) passObjects(draft, subject, mention);
  if (types[0]!.written !== type) return;
  const token = tokenOf(code, type.name);
  if (token) draft.write(subject, token, replacementOf(type.name.id)!);
  else plan.refuse(subject, { at: type.span.shown(), reason: 'a macro pastes the name of its type together' });
}

/**
 * A checking macro can paste `cuda` before its argument: `cuda(BindTexture(...))`.
 * The port then reads `cuda(Error_t(texbind::bindTexture(...)))`, which pastes to a cast and is still checked.
 */
function rewritePastedCall(draft: Draft, subject: Subject, { name, call }: ApiCall): void {
  const { id, span } = name.node.name;
  const list = call?.node.arguments.span.editable();
  const text = list && draft.code.text(list.file);
  const tail = text?.tokens[text.indexAt(list!.start) - 1];
  if (!list || `cuda${tail?.text}` !== id) {
    return draft.plan.refuse(subject, { at: span.shown(), reason: `a macro pastes the name \`${id}\` together` });
  }
  draft.write(subject, tail!.at, `Error_t(${replacementOf(id)}`);
  draft.write(subject, after(list), ')', 'cast');
}

function rewriteCall(draft: Draft, subject: Subject, call: ApiCall): void {
  const { name } = call.name.node;
  const token = tokenOf(draft.code, name);
  if (!token) return rewritePastedCall(draft, subject, call);
  // Template arguments only repeated the reference's type, and the header's functions take any.
  const end = name.templateArguments ? endOf(call.name.node.span).end : token.end;
  draft.write(subject, { ...token, end }, replacementOf(name.id)!);
}

/** Stays a forward declaration, so that its file needs no CUDA header. */
export function forwardDeclarationOf(id: string): string {
  return `namespace ${headerNamespace} { struct ${erasedTypes.get(id)}; }`;
}

function withSemicolon(code: Code, at: Location): Location {
  const text = code.text(at.file);
  const last = text.indexAt(at.end - 1);
  return text.word(last + 1) === ';' && text.word(last) !== ';' ? { ...at, end: text.tokens[last + 1]!.at.end } : at;
}

export function rewriteNames(draft: Draft, survey: Survey, groups: Groups): void {
  const { code, plan } = draft;
  for (const mention of survey.mentions)
    if (plan.isPorted(groups.subjectOf(mention))) rewriteMention(draft, groups, mention);
  for (const call of survey.calls) {
    const subject = groups.subjectOfCall(call);
    if (plan.isPorted(subject)) rewriteCall(draft, subject, call);
  }
  for (const { file, span, name, namespaces } of survey.forwardDeclarations) {
    const at = span.editable();
    if (at && namespaces.length === 0 && plan.isPorted(file))
      draft.write(file, withSemicolon(code, at), forwardDeclarationOf(name.id));
  }
}

/**
 * Removed names that the IR does not have are renamed once all around them is ported. A type in code that did not
 * parse may declare an unknown reference, so everything that could reach it is refused.
 */
export function rewriteUnread(draft: Draft, survey: Survey, groups: Groups): void {
  const { code, plan } = draft;
  for (const { at, where } of survey.unread) {
    const related = code.related(at.file);
    const files = groups.files.filter((file) => related.has(file));
    const near = [
      ...files,
      ...survey.holders.filter(({ declarations }) => declarations.some(({ file }) => related.has(file))),
    ];
    const id = code.text(at.file).slice(at);
    const declaresUnknown = survey.unread.some(
      (other) =>
        other.where === 'code' &&
        related.has(other.at.file) &&
        templateTypes.has(code.text(other.at.file).slice(other.at)),
    );
    if (where === 'code' && templateTypes.has(id)) {
      for (const file of files) plan.refuse(file, { at, reason: 'this declaration could not be read' });
    } else if (near.length > 0 && near.every((subject) => plan.isPorted(subject)) && !declaresUnknown) {
      draft.write(near[0]!, at, replacementOf(id)!);
    } else if (where === 'code') {
      for (const subject of near.filter((each) => plan.isPorted(each)))
        plan.refuse(subject, { at, reason: 'this call could not be read' });
    }
  }
}
