// A lambda sees a new parameter of its function only if it captures it.
import type { Lambda } from '../syntax/ir';
import type { Obstacle } from './call-graph';
import type { Code } from './code';
import { distinct } from './collections';
import type { Holder } from './holders';
import { innermost } from './legacy-types';
import { isTemplateParameter } from './lookup';
import { argumentOf, callOf, is, outward, type Place, upFrom } from './places';
import type { Draft } from './plan';
import { calleesOf } from './uses';

/** A place in device code that names a threaded parameter. */
export interface Need {
  readonly place: Place;
  readonly holder: Holder;
  readonly name: string;
}

function closedLambdasAround(place: Place): Place<Lambda>[] {
  return upFrom(place).filter(
    (at): at is Place<Lambda> => is(at, 'lambda') && !/^\[\s*[&=]\s*[,\]]/.test(at.node.span.text()),
  );
}

function capturesNothing({ node }: Place<Lambda>): boolean {
  return /^\[\s*\]/.test(node.span.text());
}

/** Whether the lambda stays an object of its own type. One that captures nothing can also become a function pointer. */
function keepsItsType(code: Code, lambda: Place<Lambda>): boolean {
  const outer = outward(lambda);
  if (is(outer.parent, 'variable')) return outer.parent.node.type.span.text().includes('auto');
  const passed = argumentOf(outer);
  const callees = passed ? calleesOf(code, passed.call) : [];
  const isDeduced = callees.every((callee) => {
    const type = callee.parameters[passed!.index]?.type;
    const inner = type && innermost(type);
    return inner?.kind === 'namedType' && isTemplateParameter(callee, inner.name.id);
  });
  return callOf(lambda) !== undefined || (callees.length > 0 && isDeduced);
}

export function captureObstacle(code: Code, place: Place): Obstacle | undefined {
  const fixed = closedLambdasAround(place).find((lambda) => {
    const at = lambda.node.span.editable();
    return !at || !code.text(at.file).isPlain(at.start + 1) || (capturesNothing(lambda) && !keepsItsType(code, lambda));
  });
  return fixed && { at: fixed.node.span.shown(), reason: 'this lambda cannot capture it' };
}

export function addCaptures(draft: Draft, needs: readonly Need[]): void {
  const enclosed = needs.flatMap((need) => closedLambdasAround(need.place).map((lambda) => ({ ...need, lambda })));
  for (const [lambda, own] of Map.groupBy(enclosed, (need) => need.lambda)) {
    const at = lambda.node.span.shown();
    const names = distinct(own.map(({ name }) => name)).join(', ');
    const site = { file: at.file, start: at.start + 1, end: at.start + 1 };
    draft.write(own[0]!.holder, site, capturesNothing(lambda) ? names : `${names}, `, 'capture');
  }
}
