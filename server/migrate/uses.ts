// What a piece of code does with a reference.
import { type FetchFunction, fetchFunctions } from '../../model/fetch-functions';
import { legacyFunctions } from '../../model/reference-names';
import type { Call, Declaration, FunctionDeclaration } from '../syntax/ir';
import type { Code } from './code';
import { lookUp, meaningsOf, membersOf, recordsOf } from './lookup';
import { argumentOf, calleeOf, functionAround, is, outward, type Place, upFrom } from './places';

export interface Use {
  /** The reference's name, with its object or its index where it is a member or an element. */
  readonly place: Place;
  /** `api` is a bind or its kin; `launch` and `argument` hand it to a kernel and to any other function. */
  readonly role: 'fetch' | 'api' | 'field' | 'launch' | 'argument' | 'other';
  readonly call?: Place<Call>;
  readonly argumentIndex?: number;
  readonly onDevice: boolean;
}

/** Whether the use hands the reference on, so that its own name no longer shows where it goes. */
export function escapes({ role }: Use): boolean {
  return role === 'argument' || role === 'launch' || role === 'other';
}

export type Side = 'kernel' | 'device' | 'both' | 'host';

function declaredSide({ specifiers }: Declaration): Side | undefined {
  if (specifiers.has('__global__')) return 'kernel';
  if (specifiers.has('__device__')) return specifiers.has('__host__') ? 'both' : 'device';
  return specifiers.has('__host__') ? 'host' : undefined;
}

/** Where a function runs. A method defined outside its class may say so only inside. */
export function sideOf(code: Code, declaration: FunctionDeclaration): Side {
  const twins = declaration.parent ? [] : membersOf(code, recordsOf(code, declaration), declaration.name.id);
  const declared = [declaration, ...twins].map(declaredSide).find((side) => side !== undefined);
  if (declared) return declared;
  // A qualifier can hide in a macro from a missing header.
  return [...fetchFunctions.keys()].some((id) => declaration.mentions.has(id)) ? 'both' : 'host';
}

export function sideAt(code: Code, place: Place): Side {
  const around = functionAround(place);
  const side = around ? sideOf(code, around) : 'host';
  const isInDeviceLambda = (at: Place): boolean => is(at, 'lambda') && isDeviceLambda(code, at);
  return side === 'host' && upFrom(place).some(isInDeviceLambda) ? 'both' : side;
}

function isDeviceLambda(code: Code, { node }: Place): boolean {
  const at = node.span.shown();
  return code
    .text(at.file)
    .source.tokens(at.start, at.end)
    .some(({ text }) => text === '__device__');
}

export function fetchOf(call: Call): FetchFunction | undefined {
  return call.callee.kind === 'name' ? fetchFunctions.get(call.callee.name.id) : undefined;
}

export function calleesOf(code: Code, call: Place<Call>): FunctionDeclaration[] {
  const callee = meaningsOf(code, { node: call.node.callee, parent: call, owner: call.owner });
  return callee.filter((found) => found.kind === 'function');
}

/** Whether the project defines a function or a macro of this name itself. */
export function isUsersOwn(code: Code, place: Place, id: string): boolean {
  return lookUp(code, { qualifiers: [], id }, place).some((found) => found.kind === 'function' && found.hasBody);
}

function roleOf(place: Place): Omit<Use, 'place' | 'onDevice'> {
  const direct = argumentOf(outward(place));
  const fetch = direct && fetchOf(direct.call.node);
  if (direct && (fetch || direct.call.node.launch)) {
    return { role: fetch ? 'fetch' : 'launch', call: direct.call, argumentIndex: direct.index };
  }
  const outer = outward(place, true);
  if (is(outer.parent, 'member')) return { role: 'field' };
  const passed = argumentOf(outer);
  if (!passed) return { role: 'other' };
  const api = legacyFunctions.get(calleeOf(passed.call.node)?.id ?? '');
  const role = api?.argument === passed.index ? 'api' : 'argument';
  return { role, call: passed.call, argumentIndex: passed.index };
}

export function useAt(code: Code, place: Place): Use {
  const role = roleOf(place);
  const side = sideAt(code, place);
  const reachesDevice = (call: Place<Call>): boolean =>
    calleesOf(code, call).some((callee) => sideOf(code, callee) !== 'host');
  const onDevice =
    role.role === 'fetch' ||
    side === 'kernel' ||
    side === 'device' ||
    (role.role === 'argument' && reachesDevice(role.call!));
  return { place, ...role, onDevice };
}
