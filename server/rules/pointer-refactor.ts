// Replaces a kernel's plain `tex1Dfetch` of linear memory with a read-only pointer and `__ldg`.
import type { FetchFact, LaunchFact } from '../flow/facts';
import { Names } from '../flow/names';
import type { FunctionDeclaration, Sources, Span } from '../syntax/ir';
import { type Location, contains } from '../syntax/location';
import { type IrNode, walk } from '../syntax/walk';
import { type Edits, fix, replace, written } from './edits';
import { resultType } from './fetch-type-mismatch';
import type { Fix } from './finding';
import { type RuleInput, formatName } from './rule';

function nodesIn(root: IrNode, test: (node: IrNode) => boolean): IrNode[] {
  const found: IrNode[] = [];
  walk(root, (node) => void (test(node) && found.push(node)));
  return found;
}

const isName = (node: IrNode, id: string): boolean => node.kind === 'name' && node.name.id === id;

/** The pointer under the texture, where the launching function made the texture from it and leaves it as it is. */
function pointerAt(
  sources: Sources,
  launcher: FunctionDeclaration,
  fetch: FetchFact,
  handle: Span,
): string | undefined {
  const [only, ...others] = fetch.samples;
  const texture = only?.fact.texture;
  const { pointer, format } = texture ?? {};
  const isAsStored =
    texture &&
    format?.value &&
    formatName(format.value) === fetch.type.name &&
    resultType(texture, format.value.channels) === fetch.type;
  const given = pointer?.origin?.expression;
  const name = given?.kind === 'cast' ? given.operand : given;
  if (
    !isAsStored ||
    others.length > 0 ||
    texture.resource.value !== 'linear' ||
    name?.kind !== 'name' ||
    handle.text() !== texture.name
  )
    return undefined;
  const created = texture.call.span.shown();
  const isChange = (node: IrNode): boolean =>
    node.span.shown().start > created.end &&
    ((node.kind === 'assignment' && isName(node.target, name.name.id)) ||
      (node.kind === 'call' && node.callee.span.text().endsWith('swap')));
  if (
    !contains(launcher.span.shown(), created) ||
    !contains(launcher.span.shown(), name.span.shown()) ||
    nodesIn(launcher, isChange).length > 0
  )
    return undefined;
  return `${pointer?.element === fetch.type ? '' : `(const ${fetch.type.name} *)`}${written(sources, name.span)}`;
}

function readThroughPointer({ call, handle, operands: [index] }: FetchFact): Edits {
  const [whole, name, position] = [call, handle, index].map((each) => each?.span.editable());
  if (!whole || !name || !position) return [undefined];
  return [
    { ...whole, end: name.start, text: '__ldg(&' },
    { ...whole, start: name.end, end: position.start, text: '[' },
    { ...whole, start: position.end, text: '])' },
  ];
}

export function pointerRefactor(
  { sources, launches }: Pick<RuleInput, 'sources' | 'launches'>,
  at: Location,
): Fix | undefined {
  const isHere = ({ call, fetch }: FetchFact): boolean => fetch.variant === 'index' && contains(call.span.shown(), at);
  const chosen = launches.flatMap(({ fetches }) => fetches).find(isHere);
  const kernel = chosen?.launch?.kernel;
  if (!chosen || !kernel?.body || chosen.handle.kind !== 'name' || kernel.templateParameters) return undefined;
  const { id } = chosen.handle.name;
  const position = kernel.parameters.findIndex(({ name }) => name.id === id);
  const readsOf = (launch: LaunchFact | undefined): FetchFact[] =>
    launch?.fetches.filter(({ handle }) => isName(handle, id) && contains(kernel.span.shown(), handle.span.shown())) ??
    [];
  const reads = [...new Map(readsOf(chosen.launch).map((fetch) => [fetch.call, fetch])).values()];
  const isPlain = ({ fetch, type, samples }: FetchFact): boolean =>
    fetch.variant === 'index' && type === chosen.type && !!samples[0]?.fact.operands[0]?.amount.isWhole;
  if (position < 0 || !reads.every(isPlain) || nodesIn(kernel.body, (node) => isName(node, id)).length !== reads.length)
    return undefined;
  const names = new Names(sources);
  const launchers = names.users(kernel.name.id, [kernel.file], true).filter((user) => user !== kernel);
  const passed = launchers.flatMap((launcher) =>
    nodesIn(launcher, (node) => isName(node, kernel.name.id)).map((callee) => {
      const launch = launches.find(({ call }) => call?.launch && call.callee === callee);
      const [read] = readsOf(launch);
      const handle = launch?.call?.arguments.values[position]?.span;
      const pointer = read && handle && pointerAt(sources, launcher, read, handle);
      return pointer ? replace(handle, pointer) : undefined;
    }),
  );
  const declarations = new Set([
    kernel,
    ...launchers.flatMap(({ file }) => names.visible(names.unitOf(file), kernel.name.id)),
  ]);
  const retyped = [...declarations].map((each) =>
    each.kind === 'function' && each.parameters.length === kernel.parameters.length
      ? replace(each.parameters[position]?.span, `const ${chosen.type.name} *__restrict__ ${id}`)
      : undefined,
  );
  return passed.length > 0
    ? fix(`Read ${id} through a const __restrict__ pointer and __ldg`, 'unsafe', [
        ...retyped,
        ...reads.flatMap(readThroughPointer),
        ...passed,
      ])
    : undefined;
}
