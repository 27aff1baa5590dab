// Where specialisations only pick a texture for each type, one parameter and one templated fetch can replace them.
import type { Fix } from '../../rules/finding';
import type { Call, Expression, FunctionDeclaration, Span, Type } from '../../syntax/ir';
import type { TextEdit } from '../../syntax/location';
import { CallGraph, type Family } from '../call-graph';
import type { Code } from '../code';
import { agreed, distinct } from '../collections';
import { calleeOf, functionAround, is, type Place, placesNamed } from '../places';
import { type Binding, isBinding, removal } from './bindings';

const parameter = 'typedTexture';

/** One specialisation, and the binding that it reads. */
interface Choice {
  readonly definition: FunctionDeclaration;
  readonly type: string;
  readonly binding: Binding;
}

function choiceOf(code: Code, definition: FunctionDeclaration): Choice | undefined {
  const type = (definition.name.templateArguments ?? definition.parent?.name.templateArguments)?.[0]?.span.text();
  const objects = definition.parameters.filter((each) => each.type.span.text() === 'cudaTextureObject_t');
  const id = agreed(
    objects
      .map(({ name }) => name.id)
      .filter((each) => placesNamed(definition, each).some((place) => is(place, 'name'))),
  );
  const binding = id === undefined ? undefined : agreed(code.visible(definition.file, id));
  if (!type || !binding || !isBinding(code, binding) || binding.constructorArguments) return undefined;
  return binding.type.name.templateArguments![0]!.span.text() === type ? { definition, type, binding } : undefined;
}

/** Replaces the run of items that `ids` name. Undefined unless they stand together, in plain code. */
function collapsed(
  items: readonly { span: Span }[],
  ids: readonly (string | undefined)[],
  wanted: ReadonlySet<string>,
  text: string,
): TextEdit | undefined {
  const run = ids.flatMap((id, index) => (wanted.has(id ?? '') ? [index] : []));
  const [first, last] = [items[run[0]!]?.span.editable(), items[run.at(-1)!]?.span.editable()];
  const isTogether = run.length === wanted.size && run.at(-1)! - run[0]! === run.length - 1;
  return isTogether && first && last ? { ...first, end: last.end, text } : undefined;
}

/** `tex` of the argument `tex` or `tex.object()`. */
function bindingIdOf(argument: Expression): string | undefined {
  const value = argument.kind === 'call' && argument.callee.kind === 'member' ? argument.callee.object : argument;
  return value.kind === 'name' ? value.name.id : undefined;
}

function typeArgumentOf({ node }: Place<Call>, position: number): Type | Expression | undefined {
  const name = calleeOf(node);
  return (name?.templateArguments ?? name?.qualifiers.at(-1)?.templateArguments)?.[position];
}

/** From the specialisations up to the launches. Undefined where a caller reads more than its own type's texture. */
function parameterEdits(
  graph: CallGraph,
  start: Family,
  ids: ReadonlySet<string>,
  selector: string,
): TextEdit[] | undefined {
  const edits: (TextEdit | undefined)[] = [];
  const positions = new Map([[start, 0]]);
  const forwarded = new Set<Expression>();
  for (const [family, position] of positions) {
    if (family.obstacle) return undefined;
    for (const { parameters } of family.declarations) {
      edits.push(
        collapsed(
          parameters,
          parameters.map(({ name }) => name.id),
          ids,
          `cudaTextureObject_t ${parameter}`,
        ),
      );
    }
    for (const call of family.calls) {
      const type = typeArgumentOf(call, position)?.span.text();
      const { values } = call.node.arguments;
      edits.push(
        type === undefined
          ? undefined
          : collapsed(
              values,
              values.map(bindingIdOf),
              ids,
              call.node.launch ? `${selector}<${type}>().object()` : parameter,
            ),
      );
      if (call.node.launch) continue;
      const caller = functionAround(call)!;
      const next = graph.familyOf(caller);
      const index = caller.templateParameters?.findIndex(({ id }) => id === type) ?? -1;
      if (!next || index < 0 || caller.parent || (positions.get(next) ?? index) !== index) return undefined;
      positions.set(next, index);
      for (const value of values) forwarded.add(value);
    }
  }
  const callers = [...positions.keys()].slice(1).flatMap(({ declarations }) => declarations);
  const uses = callers.flatMap((caller) => [...ids].flatMap((id) => placesNamed(caller, id)));
  const onlyForwards = uses.every((place) => !is(place, 'name') || forwarded.has(place.node));
  return onlyForwards && edits.every((edit) => edit !== undefined) ? edits : undefined;
}

/** The body with its type and its texture replaced. */
function genericBody(code: Code, { definition, type, binding }: Choice, typeName: string): string {
  const body = code.text(definition.file).slice(definition.body!.span.shown());
  return body
    .replaceAll(new RegExp(`\\b${binding.name.id}\\b`, 'g'), parameter)
    .replaceAll(`<${type}>`, `<${typeName}>`);
}

/** Specialisations of a function that then all read the same become the body of its template. */
function bodyEdits(code: Code, family: Family, choices: readonly Choice[], edits: readonly TextEdit[]): TextEdit[] {
  const primary = agreed(family.declarations.filter(({ hasBody }) => !hasBody));
  const typeName = primary?.templateParameters?.[0]?.id;
  const namesOf = ({ parameters }: FunctionDeclaration): string => parameters.map(({ name }) => name.id).join();
  const body =
    typeName &&
    agreed(family.declarations.map(namesOf)) &&
    agreed(choices.map((choice) => genericBody(code, choice, typeName)));
  if (!primary || !body) {
    const uses = choices.flatMap(({ definition, binding }) =>
      placesNamed(definition, binding.name.id).filter((place) => is(place, 'name')),
    );
    return [...edits, ...uses.map(({ node }) => ({ ...node.span.shown(), text: parameter }))];
  }
  const removed = choices.map(({ definition }) => removal(code, definition.span.shown()));
  const isKept = ({ file, start }: TextEdit): boolean =>
    !removed.some((gone) => gone.file === file && gone.start <= start && start < gone.end);
  const { file, end } = primary.span.shown();
  return [...edits.filter(isKept), ...removed, { file, start: end - 1, end, text: ` ${body}` }];
}

/** The host keeps its names for the bindings, which become instances of one template. */
function bindingEdits(code: Code, choices: readonly Choice[], selector: string, shape: string): TextEdit[] {
  const inOrder = choices.toSorted((one, other) => one.binding.span.shown().start - other.binding.span.shown().start);
  return inOrder.map(({ binding, type }, index) => {
    const at = binding.span.shown();
    const text = code.text(at.file);
    const generic = `texbind::Texture<Texel${shape}>`;
    const template = `template <class Texel> static ${generic}& ${selector}() { static ${generic} binding; return binding; }`;
    const opening = index === 0 ? template + text.lineEnd + text.indentAt(at.start) : '';
    return { ...at, text: `${opening}static auto& ${binding.name.id} = ${selector}<${type}>();` };
  });
}

export function templatedFetch(code: Code, declaration: FunctionDeclaration): Fix | undefined {
  if (!declaration.hasBody || !choiceOf(code, declaration)) return undefined;
  const graph = new CallGraph(code);
  const family = graph.familyOf(declaration);
  const choices =
    family?.declarations.filter(({ hasBody }) => hasBody).map((definition) => choiceOf(code, definition)) ?? [];
  if (!family || choices.length < 2 || !choices.every((choice) => choice !== undefined)) return undefined;
  const bindings = distinct(choices.map(({ binding }) => binding));
  const shape = agreed(
    bindings.map(({ type }) =>
      type.name
        .templateArguments!.slice(1)
        .map(({ span }) => `, ${span.text()}`)
        .join(''),
    ),
  );
  const selector = `${family.id}Texture`;
  const areTogether =
    agreed(bindings.map(({ file, namespaces }) => `${namespaces.length} ${file}`)) &&
    bindings[0]!.namespaces.length === 0;
  if (
    shape === undefined ||
    !areTogether ||
    bindings.length < choices.length ||
    code.mentioning(selector, parameter).length > 0
  )
    return undefined;
  const edits = parameterEdits(graph, family, new Set(bindings.map(({ name }) => name.id)), selector);
  return (
    edits && {
      title: `Pass one texture to \`${family.id}\`, chosen by type at the launch`,
      safe: true,
      edits: () => [...bindingEdits(code, choices, selector, shape), ...bodyEdits(code, family, choices, edits)],
    }
  );
}
