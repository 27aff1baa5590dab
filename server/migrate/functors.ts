// Calls of `operator()`, which name a variable where other calls name the function.
import type { Call, FunctionDeclaration, Type } from '../syntax/ir';
import type { Code } from './code';
import { isTemplateParameter, meaningsOf, membersOf, recordsOfType } from './lookup';
import { innermost } from './legacy-types';
import { bare, callsIn, contains, type Place } from './places';
import { sideAt, sideOf } from './uses';

export const callOperator = 'operator()';

/** These call a functor with arguments of their own choosing. */
const libraries = ['thrust', 'cub', 'nvstd', 'functional'];

export interface FunctorCall {
  readonly call: Place<Call>;
  readonly meant: readonly FunctionDeclaration[];
}

/** The declared types of what is called, where that is an object; undefined where it is a function or a type. */
function calledTypes(code: Code, call: Place<Call>): readonly (Type | undefined)[] | undefined {
  const callee = bare(call.node.callee);
  if (callee.kind === 'braces') return [callee.type];
  if (callee.kind !== 'name' && callee.kind !== 'member') return [undefined];
  const variables = meaningsOf(code, { ...call, node: callee, parent: call }).filter(
    (found) => found.kind === 'variable',
  );
  return variables.length > 0 ? variables.map(({ type }) => type) : undefined;
}

/**
 * Every call of the functors of one file, provided that they are the only things which generic code nearby can call.
 * Undefined where a library, a lambda or a function pointer could stand in for one of them.
 */
export function functorCalls(code: Code, file: string): FunctorCall[] | undefined {
  const related = [...code.related(file)];
  if (related.some((near) => libraries.some((id) => code.sources.mayMention(near, id)))) return undefined;
  const functions = related.flatMap((near) => code.declarations(near)).filter((found) => found.kind === 'function');
  const operators = functions.filter((found) => found.name.id === callOperator && sideOf(code, found) !== 'host');
  if (operators.some((operator) => operator.file !== file)) return undefined;
  const found: FunctorCall[] = [];
  for (const call of functions.flatMap(callsIn).filter(({ node }) => !node.launch)) {
    const types = calledTypes(code, call);
    const records = types?.flatMap((type) => (type ? recordsOfType(code, type, call.owner) : [])) ?? [];
    const own = membersOf(code, records, callOperator);
    const meant = operators.filter((operator) => own.includes(operator));
    if (meant.length > 0) found.push({ call, meant });
    else if (types && records.length === 0 && sideAt(code, call) !== 'host') {
      const isGeneric = (type: Type | undefined): boolean => {
        const inner = type && innermost(type);
        return inner?.kind === 'namedType' && isTemplateParameter(call.owner, inner.name.id);
      };
      if (!types.every(isGeneric) || functions.some((owner) => makesOtherCallable(code, owner))) return undefined;
      found.push({ call, meant: operators });
    }
  }
  return found;
}

function makesOtherCallable(code: Code, owner: FunctionDeclaration): boolean {
  const passesFunction = (call: Place<Call>): boolean =>
    call.node.arguments.values.some((value) =>
      meaningsOf(code, { ...call, node: bare(value), parent: call }).some(
        (found) => found.kind === 'function' && ['device', 'both'].includes(sideOf(code, found)),
      ),
    );
  return contains(owner, ({ kind }) => kind === 'lambda') || callsIn(owner).some(passesFunction);
}
