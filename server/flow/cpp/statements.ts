import type { Declaration, Expression, Statement } from '../../syntax/ir';
import { truthOf, under } from '../choices';
import { type Guard, never, always } from '../logic';
import type { Machine } from '../machine';
import { doubt } from '../reach';
import { addressOf, read } from '../store';
import { boolType, intType } from '../types';
import type { Place, Value } from '../values';
import { binary } from './arithmetic';
import { convert } from './conversion';
import { argumentsOf, evaluate, operandOf } from './expressions';
import { runForEach, runLoop } from './loops';
import { destroy, materialize } from './objects';
import { recordType, resolveType } from './type-resolution';
import { destroyUniquePointer, isUniquePointer } from './unique-pointers';
import { declareLocal, enumeratorValue, findLocal } from './variables';

export function conditionOf(machine: Machine, test: Expression): Guard {
  return truthOf(machine, convert(machine, argumentsOf(machine, [test])[0]!, boolType));
}

/** Ends the current path for good. */
export function abandon(machine: Machine): void {
  machine.alive = machine.logic.without(machine.alive, machine.path);
  machine.path = never;
}

function jump(machine: Machine, to: string): void {
  const { jumps } = machine.frame;
  jumps.set(to, machine.logic.or(jumps.get(to) ?? never, machine.path));
  machine.path = never;
}

/** Runs `work`, and then takes up the paths that jumped to `target` within it. */
export function catching(machine: Machine, target: 'break' | 'continue', work: () => void): void {
  const { jumps } = machine.frame;
  const outer = jumps.get(target) ?? never;
  jumps.set(target, never);
  work();
  machine.path = machine.logic.or(machine.path, jumps.get(target) ?? never);
  jumps.set(target, outer);
}

/** Every path that made an object destroys it, whichever way it leaves. */
function destroyAll(machine: Machine, places: readonly Place[]): void {
  const { path } = machine;
  for (const place of places.toReversed()) {
    machine.path = machine.logic.and(place.cell.born, machine.alive);
    if (machine.path === never) continue;
    if (isUniquePointer(place.type)) destroyUniquePointer(machine, place);
    else destroy(machine, place);
  }
  machine.path = path;
}

export function inScope(machine: Machine, work: () => void): void {
  const { frame, locals } = machine;
  const { scope, context } = frame;
  frame.scope = { variables: new Map(), outer: scope };
  machine.locals = [];
  work();
  const own = machine.locals;
  machine.locals = locals;
  destroyAll(
    machine,
    own.filter((place) => !machine.returnedLocals.has(place.cell)),
  );
  frame.scope = scope;
  frame.context = context;
}

export function executeAll(machine: Machine, statements: readonly Statement[]): void {
  for (const statement of statements) {
    machine.frame.blockEnd = statements.at(-1)?.span;
    execute(machine, statement);
  }
}

export function execute(machine: Machine, statement: Statement): void {
  const { frame, logic, temporaries } = machine;
  if (statement.kind === 'label')
    machine.path = logic.or(machine.path, frame.jumps.get(`:${statement.label}`) ?? never);
  if (machine.path === never) return;
  machine.step();
  frame.statement = statement.span;
  machine.temporaries = [];
  perform(machine, statement);
  const own = machine.temporaries;
  machine.temporaries = temporaries;
  destroyAll(machine, own);
}

function perform(machine: Machine, statement: Statement): void {
  switch (statement.kind) {
    case 'block':
      return inScope(machine, () => executeAll(machine, statement.statements));
    case 'evaluate':
      return void operandOf(machine, statement.expression);
    case 'declare':
      return statement.declarations.forEach((declaration) => declare(machine, declaration));
    case 'if':
      return statement.setup ? inScope(machine, () => branch(machine, statement)) : branch(machine, statement);
    case 'loop':
      return inScope(machine, () => runLoop(machine, statement));
    case 'forEach':
      return inScope(machine, () => runForEach(machine, statement));
    case 'switch':
      return inScope(machine, () => catching(machine, 'break', () => select(machine, statement)));
    case 'try':
      return execute(machine, statement.body);
    case 'return':
      return leave(machine, statement);
    case 'goto':
      return jump(machine, `:${statement.label}`);
    case 'break':
    case 'continue':
      return jump(machine, statement.kind);
    case 'throw':
      return abandon(machine);
    case 'unreadable':
      machine.hasSkippedCode = true;
      for (const id of statement.mentions) {
        const place = findLocal(machine.frame.scope, id);
        if (place) doubt(machine, place, id, true);
      }
      return;
    case 'label':
      return;
  }
}

function declare(machine: Machine, declaration: Declaration): void {
  if (declaration.kind === 'variable') return declareLocal(machine, declaration);
  const { frame } = machine;
  const bindings = new Map(frame.context.bindings);
  const { id } = declaration.name;
  if (declaration.kind === 'alias') bindings.set(id, resolveType(machine, declaration.type));
  if (declaration.kind === 'record') bindings.set(id, recordType(machine, declaration, frame.context.bindings, []));
  if (declaration.kind === 'enum') {
    bindings.set(id, intType);
    for (const { id: name } of declaration.enumerators) {
      const value = enumeratorValue(machine, declaration, name, { ...frame.context, bindings });
      if (value !== undefined) bindings.set(name, value);
    }
  }
  frame.context = { ...frame.context, bindings };
}

function branch(machine: Machine, { setup, test, ifTrue, ifFalse, isConstexpr }: Statement & { kind: 'if' }): void {
  if (setup) execute(machine, setup);
  const truth = conditionOf(machine, test);
  const isUndecided = isConstexpr && truth !== always && truth !== never && !machine.logic.mayBeImpossible(truth);
  const condition = isUndecided ? machine.logic.fresh('constant') : truth;
  const { path, alive, logic } = machine;
  under(machine, condition, () => execute(machine, ifTrue));
  // An exit on a guess would make a guess of all that follows.
  const exitsOnGuess =
    logic.isGuess(condition) &&
    machine.alive !== alive &&
    machine.alive === logic.without(alive, logic.and(path, condition));
  if (exitsOnGuess && !ifFalse) [machine.path, machine.alive] = [path, alive];
  if (ifFalse) under(machine, machine.logic.not(condition), () => execute(machine, ifFalse));
}

function select(machine: Machine, { value, cases }: Statement & { kind: 'switch' }): void {
  const { logic } = machine;
  const selector = evaluate(machine, value);
  let unmatched = machine.path;
  const entries = cases.map(({ label }) => {
    if (!label) return undefined;
    const matched = logic.and(unmatched, truthOf(machine, binary(machine, '==', selector, evaluate(machine, label))));
    unmatched = logic.without(unmatched, matched);
    return matched;
  });
  machine.path = never;
  cases.forEach(({ statements }, index) => {
    machine.path = logic.or(machine.path, entries[index] ?? unmatched);
    executeAll(machine, statements);
  });
  if (!entries.includes(undefined)) machine.path = logic.or(machine.path, unmatched);
}

function leave(machine: Machine, { value: expression, span }: Statement & { kind: 'return' }): void {
  const { returnType, returns, scope } = machine.frame;
  let value: Value | undefined;
  if (expression) {
    const operand = operandOf(machine, expression);
    const local = expression.kind === 'name' ? findLocal(scope, expression.name.id) : undefined;
    if (local) local.cell.isMovedFrom = true;
    if (returnType === 'reference') value = addressOf(materialize(machine, operand));
    else if (
      local?.cell.owner === machine.frame &&
      (returnType?.kind === 'unknown' ||
        returnType === local.type ||
        (local.type.kind === 'array' && local.type.container))
    ) {
      // A returned local becomes the result, so it is neither copied nor destroyed.
      machine.returnedLocals.add(local.cell);
      value = read(machine, local);
    } else if (returnType) value = convert(machine, { operand, expression }, returnType);
  }
  if (machine.path !== never) returns.push({ guard: machine.path, value, at: span });
  machine.path = never;
}
