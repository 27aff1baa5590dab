// C++ name lookup, as far as telling one declaration of a name from another needs it.
import { cached } from '../syntax/cached';
import type { Declaration, Name, RecordDeclaration, Statement, Type, Using } from '../syntax/ir';
import type { IrNode } from '../syntax/walk';
import type { Code } from './code';
import { distinct } from './collections';
import { type Place, placeOf } from './places';

/** A name to look up. A leading empty qualifier is `::`. */
export interface Path {
  readonly qualifiers: readonly string[];
  readonly id: string;
}

function pathOf({ name }: { readonly name: Name }): Path {
  const root = name.isGlobal ? [''] : [];
  return { qualifiers: [...root, ...name.qualifiers.map(({ id }) => id)], id: name.id };
}

/** A friend is written in a class, but belongs to the namespace around it. */
export function isMember({ parent, specifiers }: Declaration): boolean {
  return parent !== undefined && !specifiers.has('friend');
}

/** The named namespaces and classes around a declaration, outermost first. */
export function scopeOf(declaration: Declaration): string[] {
  const { parent, namespaces, name } = declaration;
  const outer = isMember(declaration) ? [...scopeOf(parent!), parent!.name.id] : namespaces;
  return [...outer, ...name.qualifiers.map(({ id }) => id)].filter((id) => id !== '');
}

export function qualifiedName(declaration: Declaration): string {
  return [...scopeOf(declaration), declaration.name.id].join('::');
}

function declaredBy(statement: Statement | undefined): readonly Declaration[] {
  return statement?.kind === 'declare' ? statement.declarations : [];
}

const declarers = new WeakMap<IrNode, Map<string, { readonly statement: Statement; readonly local: Declaration }[]>>();

/** The last declaration of `id` among the statements of a scope, up to and including `inner`. */
function declaredUpTo(
  scope: IrNode,
  statements: readonly Statement[],
  inner: IrNode | undefined,
  id: string,
): Declaration | undefined {
  const byId = cached(declarers, scope, () =>
    Map.groupBy(
      statements.flatMap((statement) => declaredBy(statement).map((local) => ({ statement, local }))),
      ({ local }) => local.name.id,
    ),
  );
  return byId
    .get(id)
    ?.findLast(({ statement }) => statements.indexOf(statement) <= statements.indexOf(inner as Statement))?.local;
}

/** What `scope` declares as `id` for its child `inner` to see. */
function localOf(scope: IrNode, inner: IrNode | undefined, id: string): Declaration | undefined {
  const isNamed = ({ name }: Declaration): boolean => name.id === id;
  switch (scope.kind) {
    case 'block':
      return declaredUpTo(scope, scope.statements, inner, id);
    case 'switch':
      return declaredUpTo(
        scope,
        scope.cases.flatMap((arm) => arm.statements),
        inner,
        id,
      );
    case 'if':
    case 'loop':
      return declaredBy(scope.setup).findLast(isNamed);
    case 'forEach':
      return [scope.variable].find(isNamed);
    case 'lambda':
    case 'function':
      return scope.parameters.findLast(isNamed);
    default:
      return undefined;
  }
}

export function localAt(place: Place, id: string): Declaration | undefined {
  for (let at: Place | undefined = place, inner: Place | undefined; at; inner = at, at = at.parent) {
    const local = localOf(at.node, inner?.node, id);
    if (local) return local;
  }
  return undefined;
}

export function isTemplateParameter(owner: Declaration, id: string): boolean {
  const isOwn = owner.templateParameters?.some((parameter) => parameter.id === id);
  return isOwn || (owner.parent !== undefined && isTemplateParameter(owner.parent, id));
}

/** Every definition of the class, specialisations included. */
export function recordsNamed(code: Code, file: string, id: string): RecordDeclaration[] {
  return code
    .visible(file, id)
    .filter((found): found is RecordDeclaration => found.kind === 'record' && !!found.members);
}

/** The classes whose member a declaration is, even where it is defined outside them. */
export function recordsOf(code: Code, declaration: Declaration): RecordDeclaration[] {
  const qualifier = declaration.name.qualifiers.at(-1);
  if (declaration.parent) return [declaration.parent];
  return qualifier ? recordsNamed(code, declaration.file, qualifier.id) : [];
}

/** The classes that a type, or a pointer or reference to it, names directly. */
export function recordsOfType(code: Code, type: Type, owner: Declaration): RecordDeclaration[] {
  if (type.kind === 'pointerType' || type.kind === 'referenceType') return recordsOfType(code, type.to, owner);
  if (type.kind === 'arrayType') return recordsOfType(code, type.of, owner);
  if (type.kind === 'recordType') return [type.record];
  if (type.kind !== 'namedType' || isTemplateParameter(owner, type.name.id)) return [];
  return recordsNamed(code, owner.file, type.name.id);
}

/** The members called `id` of these classes or, failing that, of their bases. */
export function membersOf(code: Code, records: readonly RecordDeclaration[], id: string): Declaration[] {
  const reached = new Set(records);
  const found: Declaration[] = [];
  for (const record of reached) {
    const own = record.members?.filter((member) => member.name.id === id && isMember(member)) ?? [];
    found.push(...own);
    if (own.length > 0) continue;
    for (const base of record.bases) for (const other of recordsOfType(code, base, record)) reached.add(other);
  }
  return found;
}

/** Those that stand before a place in the blocks around it. */
function localUsingsAt(code: Code, place: Place, isWanted: (using: Using) => boolean = () => true): Using[] {
  const text = code.text(place.owner.file);
  const usings = text.localUsings.filter(isWanted);
  if (usings.length === 0) return [];
  const [owner, here] = [place.owner.span.shown(), place.node.span.shown()];
  return usings.filter(({ span }) => {
    const { start } = span.shown();
    return owner.start < start && start < here.start && text.staysOpen(start, here.start);
  });
}

/** The using declarations and namespace aliases in force at a place. */
function usingsAt(code: Code, place: Place): Using[] {
  const outer = [...code.related(place.owner.file)].flatMap((file) => code.text(file).usings);
  return [...outer, ...localUsingsAt(code, place)];
}

/** A block's `using a::id` hides every other `id`. */
function imported(code: Code, path: Path, place: Place): Path {
  const using = localUsingsAt(code, place, ({ kind, target }) => kind === 'name' && target.at(-1) === path.id).at(-1);
  if (!using || path.qualifiers.length > 0) return path;
  return { id: path.id, qualifiers: using.target.length > 1 ? using.target.slice(0, -1) : [''] };
}

function endsWith(scope: readonly string[], tail: readonly string[]): boolean {
  return tail.length <= scope.length && tail.every((id, index) => id === scope[scope.length - tail.length + index]);
}

function inNamespaces(code: Code, path: Path, place: Place, candidates: readonly Declaration[]): Declaration[] {
  if (candidates.length === 0) return [];
  const inline = candidates.flatMap(({ file, namespaces }) =>
    namespaces.length > 0 ? code.text(file).inlineNamespaces() : [],
  );
  const withoutInline = (scope: readonly string[]): string[] => scope.filter((id) => !inline.includes(id));
  const qualifiers = path.qualifiers.filter((id) => id !== '');
  const around = path.qualifiers[0] === '' ? [] : scopeOf(place.owner);
  for (let depth = around.length; depth >= 0; depth--) {
    const wanted = withoutInline([...around.slice(0, depth), ...qualifiers]).join();
    const found = candidates.filter((candidate) => withoutInline(scopeOf(candidate)).join() === wanted);
    if (found.length > 0) return found;
  }
  const [first, ...rest] = qualifiers;
  const usings = usingsAt(code, place);
  const opened = usings.flatMap(({ kind, alias, target: [head, ...tail] }) => {
    const target = [...(usings.find((other) => other.alias === head)?.target ?? [head!]), ...tail];
    if (kind === 'namespace') return [[...target, ...qualifiers]];
    if (kind === 'alias') return alias === first ? [[...target, ...rest]] : [];
    return !first && target.at(-1) === path.id ? [target.slice(0, -1)] : [];
  });
  return candidates.filter((candidate) =>
    opened.some((tail) => endsWith(withoutInline(scopeOf(candidate)), withoutInline(tail))),
  );
}

function inClasses(code: Code, path: Path, place: Place): Declaration[] {
  const { owner } = place;
  const qualifier = path.qualifiers.at(-1);
  if (qualifier === undefined) {
    for (let records = recordsOf(code, owner); records.length > 0;) {
      const members = membersOf(code, records, path.id);
      if (members.length > 0) return members;
      records = distinct(records.flatMap((record) => record.parent ?? []));
    }
    return [];
  }
  const standsForAnyClass =
    isTemplateParameter(owner, qualifier) ||
    localAt(place, qualifier)?.kind === 'alias' ||
    code.visible(owner.file, qualifier).some(({ kind }) => kind === 'alias');
  if (standsForAnyClass) return code.declaredIn(owner.file, path.id, 'related').filter(isMember);
  const records = code.declaredIn(owner.file, qualifier, 'related').filter((found) => found.kind === 'record');
  return membersOf(code, records, path.id);
}

/** All that a name can mean at a place: several where there are overloads, specialisations or `#if` arms. */
export function lookUp(code: Code, path: Path, place: Place): readonly Declaration[] {
  if (path.qualifiers.length === 0) {
    const local = localAt(place, path.id);
    if (local) return [local];
    if (isTemplateParameter(place.owner, path.id)) return [];
  }
  return lookUpOutside(code, imported(code, path, place), place);
}

function lookUpOutside(code: Code, path: Path, place: Place): readonly Declaration[] {
  const members = inClasses(code, path, place);
  if (members.length > 0) return members;
  for (const reach of ['included', 'related'] as const) {
    const candidates = code.declaredIn(place.owner.file, path.id, reach).filter((found) => !isMember(found));
    const found = inNamespaces(code, path, place, candidates);
    if (found.length > 0) return found;
  }
  return [];
}

/** The members that `object.id` can mean. Where the object's class is not plain to see, those of any class. */
export function lookUpMember(code: Code, place: Place<Extract<IrNode, { kind: 'member' }>>): readonly Declaration[] {
  const { object, name } = place.node;
  const variables = object.kind === 'name' ? lookUp(code, pathOf(object), place) : [];
  const records =
    object.kind === 'name' && object.name.id === 'this'
      ? recordsOf(code, place.owner)
      : variables.flatMap((found) => (found.kind === 'variable' ? recordsOfType(code, found.type, place.owner) : []));
  const members = membersOf(code, records, name.id);
  if (members.length > 0) return members;
  return code.declaredIn(place.owner.file, name.id, 'related').filter(isMember);
}

/** What a name, a member or a type's name can mean. */
export function meaningsOf(code: Code, place: Place): readonly Declaration[] {
  const { node } = place;
  if (node.kind === 'member') return lookUpMember(code, { ...place, node });
  return node.kind === 'name' || node.kind === 'namedType' ? lookUp(code, pathOf(node), place) : [];
}

/** What a type written in a declaration at namespace or class scope can mean. */
export function meaningsIn(code: Code, type: Type, owner: Declaration): readonly Declaration[] {
  return meaningsOf(code, { node: type, parent: placeOf(owner), owner });
}
