// Who calls a device function, found by name.
import { builtInType } from '../flow/types';
import { cached } from '../syntax/cached';
import type { Call, Declaration, FunctionDeclaration } from '../syntax/ir';
import type { Location } from '../syntax/location';
import { captureObstacle } from './captures';
import type { Code } from './code';
import { DisjointSets, distinct } from './collections';
import { callOperator, functorCalls } from './functors';
import { isMember, isTemplateParameter, localAt, meaningsOf, qualifiedName, recordsOf } from './lookup';
import { unreadPastes } from './pastes';
import { argumentOf, calleeOf, callOf, is, outward, type Place, placesNamed } from './places';
import { readTokens, unreadTokens, usingAround } from './spelling';
import { calleesOf, sideAt, sideOf } from './uses';

export interface Obstacle {
  readonly at: Location;
  readonly reason: string;
}

/**
 * Declarations that must change their parameters together: prototypes and definitions, overloads, specialisations,
 * and namesakes that one call could mean.
 */
export interface Family {
  readonly id: string;
  readonly declarations: readonly FunctionDeclaration[];
  readonly calls: readonly Place<Call>[];
  /** Whether anything but its own declarations names it. */
  readonly isUsed: boolean;
  /** Why it cannot take another parameter. */
  readonly obstacle: Obstacle | undefined;
}

/** Runtime functions that only ask about a kernel, or tune it. */
function isKernelQuery(id: string): boolean {
  return id.startsWith('cudaOccupancy') || id.startsWith('cudaFuncSet') || id === 'cudaFuncGetAttributes';
}

/** Whether a function's name is handed to code that takes any signature, and never calls it. */
function isOnlyQueried(code: Code, place: Place, depth = 0): boolean {
  const maxWrapperDepth = 3;
  const passed = argumentOf(outward(place, true));
  if (!passed || depth > maxWrapperDepth) return false;
  if (isKernelQuery(calleeOf(passed.call.node)?.id ?? '')) return true;
  const wrappers = calleesOf(code, passed.call).filter(({ hasBody }) => hasBody);
  const onlyQueries = (wrapper: FunctionDeclaration): boolean => {
    const { type, name } = wrapper.parameters[passed.index] ?? {};
    if (!name || type?.kind !== 'namedType' || !isTemplateParameter(wrapper, type.name.id)) return false;
    return placesNamed(wrapper, name.id).every((inner) => !is(inner, 'name') || isOnlyQueried(code, inner, depth + 1));
  };
  return wrappers.length > 0 && wrappers.every(onlyQueries);
}

function takesAsMany(declarations: readonly FunctionDeclaration[], { arguments: { span, values } }: Call): boolean {
  return declarations.some(({ parameters, parameterList }) => {
    const isOpen = [parameterList, span].some((list) => list.text().includes('...'));
    return (
      isOpen || (values.length <= parameters.length && parameters.slice(values.length).every(({ value }) => value))
    );
  });
}

/** For `Policy::method()`: a class that the template is given as `Policy`, and that the project does not define. */
function foreignQualifierOf(code: Code, place: Place): string | undefined {
  const qualifier = is(place, 'name') ? place.node.name.qualifiers.at(-1)?.id : undefined;
  const template = [place.owner, place.owner.parent].find((each) =>
    each?.templateParameters?.some(({ id }) => id === qualifier),
  );
  if (!qualifier || !template) return undefined;
  const position = template.templateParameters!.findIndex(({ id }) => id === qualifier);
  for (const use of [...code.related(template.file)].flatMap((file) => code.places(file, template.name.id))) {
    const node = use.node.name.templateArguments?.[position];
    if ((node?.kind !== 'name' && node?.kind !== 'namedType') || builtInType(node.name.id)) continue;
    const isKnown = isTemplateParameter(use.owner, node.name.id) || meaningsOf(code, { ...use, node }).length > 0;
    if (!isKnown) return node.name.id;
  }
  return undefined;
}

function isOperator(id: string): boolean {
  return /^operator\b/.test(id);
}

/** An override need not say so, and its base may depend on a template's arguments. */
function isVirtual(code: Code, declaration: FunctionDeclaration): boolean {
  const inherits = recordsOf(code, declaration).some(({ bases }) => bases.length > 0);
  const namesakes = inherits ? code.declaredIn(declaration.file, declaration.name.id, 'related') : [];
  return [declaration, ...namesakes].some(({ specifiers }) => specifiers.has('virtual'));
}

function signatureObstacle(code: Code, declaration: FunctionDeclaration): Obstacle | undefined {
  const { name, returns } = declaration;
  const at = name.span.shown();
  if (!returns) return { at, reason: `\`${name.id}\` is a constructor or a destructor` };
  return isVirtual(code, declaration) ? { at, reason: `\`${name.id}\` is virtual` } : undefined;
}

export class CallGraph {
  private readonly familiesById = new Map<string, Map<Declaration, Family>>();

  constructor(private readonly code: Code) {}

  /** Undefined for host functions and the methods of local classes. */
  familyOf(declaration: FunctionDeclaration): Family | undefined {
    const { file, name } = declaration;
    const families = isOperator(name.id)
      ? cached(this.familiesById, `${name.id} ${file}`, () => this.operatorFamilies(name.id, file))
      : cached(this.familiesById, name.id, () => this.familiesNamed(name.id));
    return families.get(declaration);
  }

  private operatorFamilies(id: string, file: string): Map<Declaration, Family> {
    const { code } = this;
    const declarations = code
      .declarations(file)
      .filter((found): found is FunctionDeclaration => found.kind === 'function' && found.name.id === id);
    const sites = id === callOperator ? functorCalls(code, file) : undefined;
    const sets = new DisjointSets<FunctionDeclaration>();
    for (const same of [
      ...Map.groupBy(declarations, qualifiedName).values(),
      ...(sites ?? []).map(({ meant }) => meant),
    ])
      sets.join(same);
    const families = sets.partition(declarations).map((members): Family => {
      const calls = sites?.filter(({ meant }) => members.includes(meant[0]!)).map(({ call }) => call) ?? [];
      const obstacles = [
        calls.length === 0
          ? { at: members[0]!.name.span.shown(), reason: `the callers of \`${id}\` cannot pass it` }
          : undefined,
        ...members.map((member) => signatureObstacle(code, member)),
        ...calls.map((call) => this.siteObstacle(id, { ...call, node: call.node.callee, parent: call }, members)),
      ];
      return { id, declarations: members, calls, isUsed: true, obstacle: obstacles.find(Boolean) };
    });
    return new Map(families.flatMap((family) => family.declarations.map((member) => [member, family] as const)));
  }

  private familiesNamed(id: string): Map<Declaration, Family> {
    const { code } = this;
    const files = code.mentioning(id);
    const declarations = files
      .flatMap((file) => code.declaring(file, id))
      .filter((found): found is FunctionDeclaration => found.kind === 'function' && sideOf(code, found) !== 'host');
    const sets = new DisjointSets<Declaration>();
    for (const same of Map.groupBy(declarations, qualifiedName).values()) {
      for (const one of same) sets.join([one, ...this.twinsOf(one, same)]);
    }
    const sites = files
      .flatMap((file) => code.places(file, id))
      .flatMap((place) => {
        const meant = this.meantAt(place, declarations);
        sets.join(meant);
        return meant.length > 0 ? [{ place, meant: meant[0]! }] : [];
      });
    const sitesBySet = Map.groupBy(sites, ({ meant }) => sets.find(meant));
    const families = new Map<Declaration, Family>();
    for (const members of sets.partition(declarations) as FunctionDeclaration[][]) {
      const places = sitesBySet.get(sets.find(members[0]!))?.map(({ place }) => place) ?? [];
      const family = this.family(id, members, places);
      for (const member of members) families.set(member, family);
    }
    return families;
  }

  /** Namesakes in its translation units; for a prototype that is defined in none of them, those elsewhere too. */
  private twinsOf(one: FunctionDeclaration, namesakes: readonly FunctionDeclaration[]): readonly FunctionDeclaration[] {
    const near = namesakes.filter(({ file }) => this.code.related(one.file).has(file));
    return near.some(({ hasBody }) => hasBody) ? near : namesakes.filter(({ specifiers }) => !specifiers.has('static'));
  }

  private meantAt(place: Place, declarations: readonly FunctionDeclaration[]): FunctionDeclaration[] {
    const { code } = this;
    if (!is(place, 'name') && !is(place, 'member') && !is(place, 'namedType')) return [];
    const call = callOf(place)?.node;
    const meanings = meaningsOf(code, place);
    const isHostCall = call && !call.launch && sideAt(code, place) === 'host';
    const meant = declarations.filter((declaration) => meanings.includes(declaration));
    if (isHostCall) {
      // Host code can only mean a device function if its own qualifier hides in a macro that is missing.
      const hasHostMeaning = is(place, 'member') || meant.length < meanings.length;
      return meant.filter((declaration) => !hasHostMeaning || sideOf(code, declaration) === 'both');
    }
    if (is(place, 'member') && !call) return [];
    if (meanings.length > 0 || !call || localAt(place, place.node.name.id)) return meant;
    // Lookup found nothing, so the call relies on its arguments' namespaces or on a dependent base.
    const related = code.related(place.owner.file);
    const isLibrarys = ['std', 'thrust', 'cub'].includes(place.node.name.qualifiers[0]?.id ?? '');
    const mayMeanMethods = recordsOf(code, place.owner).length > 0 || place.node.name.qualifiers.length > 0;
    return isLibrarys
      ? []
      : declarations.filter((found) => related.has(found.file) && (!isMember(found) || mayMeanMethods));
  }

  private family(id: string, declarations: readonly FunctionDeclaration[], places: readonly Place[]): Family {
    const calls = places.flatMap((place) => callOf(place) ?? []);
    const find = (): Obstacle | undefined =>
      [
        ...declarations.map((declaration) => signatureObstacle(this.code, declaration)),
        ...places.map((place) => this.siteObstacle(id, place, declarations)),
        this.unreadObstacle(id, declarations),
        this.localPrototypeObstacle(id),
      ].find((obstacle) => obstacle !== undefined);
    let found: [Obstacle | undefined] | undefined;
    return {
      id,
      declarations,
      calls,
      isUsed: places.length > 0,
      get obstacle() {
        return (found ??= [find()])[0];
      },
    };
  }

  private siteObstacle(id: string, place: Place, declarations: readonly FunctionDeclaration[]): Obstacle | undefined {
    const { code } = this;
    const at = place.node.span.shown();
    const call = callOf(place)?.node;
    if (!call) return isOnlyQueried(code, place) ? undefined : { at, reason: `\`${id}\` is used through a pointer` };
    // CUDA's own functions are not in the project, and can share a name with these: `norm`, `min`.
    if (!takesAsMany(declarations, call)) return { at, reason: `this may call another \`${id}\`` };
    if (call.launch) return undefined;
    const stranger = foreignQualifierOf(code, place);
    if (stranger) return { at, reason: `this also calls \`${stranger}::${id}\`, whose source is not in the project` };
    if (sideAt(code, place) === 'host') return { at, reason: `host code calls \`${id}\`` };
    const isDefinedHere = declarations.some(({ hasBody, file }) => hasBody && code.related(place.owner.file).has(file));
    return isDefinedHere
      ? captureObstacle(code, place)
      : { at, reason: `\`${id}\` is called from another translation unit` };
  }

  /** A prototype inside a function hides the others, and may be in any translation unit. */
  private localPrototypeObstacle(id: string): Obstacle | undefined {
    const prototype = this.code
      .mentioning(id)
      .flatMap((file) => this.code.places(file, id))
      .find((place) => is(place.parent, 'declare') && is(place, 'function'));
    return prototype && { at: prototype.node.span.shown(), reason: `\`${id}\` is declared again inside a function` };
  }

  private unreadObstacle(id: string, declarations: readonly FunctionDeclaration[]): Obstacle | undefined {
    const { code } = this;
    const files = distinct(declarations.flatMap(({ file }) => [...code.related(file)]));
    const read = readTokens(code, files, id);
    const unread = files
      .flatMap((file) => [...unreadTokens(code, file, id, read), ...unreadPastes(code, file, id, 'called')])
      .find(({ where, at }) => where !== 'dormant' && !usingAround(code, at));
    return unread && { at: unread.at, reason: `this use of \`${id}\` could not be read` };
  }
}
