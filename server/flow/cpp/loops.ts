// Short host loops run turn by turn. In any other loop one turn stands for all, with its counters as symbols.
import type { Expression, Statement } from '../../syntax/ir';
import { walk } from '../../syntax/walk';
import { optionsOf } from '../choices';
import { constants } from '../cuda/declarations';
import { History } from '../facts';
import { always, never } from '../logic';
import type { Machine } from '../machine';
import { Polynomial } from '../polynomial';
import { loseTrack } from '../reach';
import { dereference, firstElement, read, write, load } from '../store';
import { intType, isIntegerType } from '../types';
import { type Place, type Value, constantOf, numberOf } from '../values';
import { binary } from './arithmetic';
import { lengthOf } from './containers';
import { convert } from './conversion';
import { evaluate, operandOf } from './expressions';
import { materialize } from './objects';
import { isSpan } from './spans';
import { catching, conditionOf, execute, inScope } from './statements';
import { resolveType } from './type-resolution';
import { localPlace, nameLocal } from './variables';

type Loop = Statement & { kind: 'loop' };

const maxCountedTurns = 12;
const maxTurns = 24;
const maxNesting = 2;

interface Change {
  readonly target: Expression;
  /** What each turn adds, where that is all that the loop does to the target. */
  step?: Expression | number;
  sign: number;
}

interface Summary {
  readonly changes: readonly Change[];
  readonly hasCalls: boolean;
  /** Whether it does more than fill arrays with numbers. */
  readonly movesValues: boolean;
}

const summaries = new WeakMap<Statement, Summary>();

function rootName(target: Expression): string | undefined {
  return target.kind === 'member' ? rootName(target.object) : target.kind === 'name' ? target.name.id : undefined;
}

function summarize(loop: Statement): Summary {
  let summary = summaries.get(loop);
  if (summary) return summary;
  const changes = new Map<string, Change>();
  const declared = new Set<string>();
  let [hasCalls, movesValues] = [false, false];
  const change = (target: Expression, step: Change['step'], sign = 1): void => {
    if (declared.has(rootName(target) ?? '') || rootName(target) === undefined) return;
    const key = target.span.text();
    changes.set(key, { target, step: changes.has(key) ? undefined : step, sign });
  };
  walk(loop, (node) => {
    if (loop.kind === 'loop' && node === loop.setup) return false;
    if (node.kind === 'variable') declared.add(node.name.id);
    if (
      node.kind === 'call' ||
      node.kind === 'new' ||
      node.kind === 'delete' ||
      (node.kind === 'variable' && node.constructorArguments)
    )
      hasCalls = true;
    if (node.kind === 'unary' && (node.operator === '++' || node.operator === '--'))
      change(node.operand, 1, node.operator === '++' ? 1 : -1);
    if (node.kind !== 'assignment') return true;
    const isStep = node.operator === '+=' || node.operator === '-=';
    const isConstant =
      node.value.kind === 'number' || (node.value.kind === 'name' && constants.has(node.value.name.id));
    if (node.operator !== '=' || !isConstant)
      change(node.target, isStep ? node.value : undefined, node.operator === '-=' ? -1 : 1);
    movesValues ||= node.value.kind !== 'binary' && node.value.kind !== 'number';
    return true;
  });
  summary = { changes: [...changes.values()], hasCalls, movesValues: movesValues || changes.size > 1 };
  summaries.set(loop, summary);
  return summary;
}

/** How far the test's two sides are apart: the turns left, for a loop that counts by one. */
function distanceOf(machine: Machine, test: Expression | undefined): number | undefined {
  const isPlain = (side: Expression): boolean =>
    side.kind !== 'assignment' && (side.kind !== 'unary' || side.operator === '-');
  if (
    test?.kind !== 'binary' ||
    !['<', '<=', '>', '>=', '!='].includes(test.operator) ||
    !isPlain(test.left) ||
    !isPlain(test.right)
  )
    return undefined;
  const difference = constantOf(binary(machine, '-', evaluate(machine, test.right), evaluate(machine, test.left)));
  return difference === undefined
    ? undefined
    : Math.abs(difference) + test.operator.length - 1 - Number(test.operator === '!=');
}

/** Gives what the loop changes a value that stands for every turn. */
function generalize(
  machine: Machine,
  changes: readonly Change[],
  turns: number | undefined,
  counter?: Expression,
): void {
  for (const { target, step, sign } of changes) {
    const place = operandOf(machine, target);
    if (place.kind !== 'place') continue;
    const old = read(machine, place);
    const name = target.span.text();
    const stride =
      typeof step === 'object'
        ? step.kind === 'number' || step.kind === 'sizeof'
          ? evaluate(machine, step)
          : undefined
        : step && numberOf(step);
    let value: Value | undefined;
    if (old.type.kind === 'pointer' && step) value = binary(machine, '+', old, machine.unknown(name, intType));
    else if (stride && old.type.kind === 'scalar') {
      const isCounter = counter?.span.text() === name && turns !== undefined;
      const max = isCounter ? Math.ceil(turns / (constantOf(stride) || 1)) - 1 : undefined;
      const turn = numberOf(machine.symbol({ name, isInteger: true, role: 'counter', min: 0, max }).times(sign));
      value = binary(machine, '+', old, binary(machine, '*', { ...turn, history: History.index }, stride));
    } else if (step && isIntegerType(old.type)) value = binary(machine, '+', old, machine.unknown(name, old.type));
    else if (old.type.kind === 'scalar' || old.type.kind === 'vector' || old.kind === 'number')
      value = machine.unknown(name, old.type);
    if (value) write(machine, place, convert(machine, { operand: value }, place.type));
  }
}

function runTurn(machine: Machine, body: Statement): void {
  machine.loopDepth++;
  catching(machine, 'continue', () =>
    body.kind === 'declare' ? inScope(machine, () => execute(machine, body)) : execute(machine, body),
  );
  machine.loopDepth--;
}

/** On the host a second turn shows what the first leaves behind: a destroyed handle, a changed descriptor. */
function runUncounted(machine: Machine, { hasCalls }: Summary, turn: () => void): void {
  const { uncountedTurn, stepped } = machine;
  const effects = (): number => machine.facts.creations.length + machine.facts.launches.length + machine.releases;
  const before = effects();
  const own: Place[] = [];
  [machine.uncountedTurn, machine.stepped] = [machine.path, machine.launch ? undefined : own];
  turn();
  if (hasCalls && !machine.launch && effects() > before && machine.loopDepth < maxNesting) turn();
  [machine.uncountedTurn, machine.stepped] = [uncountedTurn, stepped];
  for (const place of own) {
    const isConstant = optionsOf(machine, read(machine, place)).every(({ value }) => constantOf(value) !== undefined);
    if (isConstant && place.type.kind === 'scalar') write(machine, place, machine.lost('count', place.type));
  }
}

export function runLoop(machine: Machine, loop: Loop): void {
  const { setup, test, step, body, testsAfterBody } = loop;
  const summary = summarize(loop);
  const turn = (): void => {
    runTurn(machine, body);
    if (step && machine.path !== never) operandOf(machine, step);
  };
  let isUncounted = false;
  if (setup) execute(machine, setup);
  catching(machine, 'break', () => {
    if (testsAfterBody) turn();
    const counter =
      test?.kind === 'binary'
        ? summary.changes.find(({ target, step: by }) => by && target.span.text() === test.left.span.text())
        : undefined;
    const turns = counter && distanceOf(machine, test);
    const isShort = counter
      ? turns !== undefined && turns <= maxCountedTurns && (summary.hasCalls || summary.movesValues)
      : true;
    for (let taken = 0; machine.path !== never; taken++) {
      const condition = test ? conditionOf(machine, test) : always;
      if (condition === never) return;
      if (
        condition !== always ||
        !test ||
        !isShort ||
        machine.launch ||
        taken === maxTurns ||
        machine.loopDepth >= maxNesting
      )
        break;
      turn();
    }
    if (machine.path === never) return;
    runUncounted(machine, summary, () => {
      if (machine.path === never) return;
      generalize(machine, summary.changes, isUncounted ? undefined : turns, counter?.target);
      isUncounted = true;
      if (test) conditionOf(machine, test);
      turn();
    });
  });
  if (machine.path !== never && isUncounted) generalize(machine, summary.changes, undefined);
}

export function runForEach(machine: Machine, loop: Statement & { kind: 'forEach' }): void {
  const { variable, body } = loop;
  const range = operandOf(machine, loop.range);
  const turn = (element: Place): void =>
    inScope(machine, () => {
      const type = resolveType(machine, variable.type);
      const place =
        variable.type.kind === 'referenceType'
          ? element
          : localPlace(machine, convert(machine, { operand: element }, type), type, variable);
      nameLocal(machine, variable, place);
      runTurn(machine, body);
    });
  catching(machine, 'break', () => {
    if (range.kind === 'list')
      return range.items.slice(0, maxTurns).forEach(({ operand }) => turn(materialize(machine, operand)));
    if (isSpan(range.type)) loseTrack(load(machine, range));
    const array = materialize(machine, range);
    const element = (index: Polynomial): Place => dereference(machine, firstElement(array), index);
    const length = constantOf(lengthOf(machine, array));
    if (length !== undefined && length <= maxCountedTurns && !machine.launch) {
      for (let index = 0; index < length && machine.path !== never; index++) turn(element(Polynomial.of(index)));
      return;
    }
    const summary = summarize(loop);
    runUncounted(machine, summary, () => {
      generalize(machine, summary.changes, undefined);
      turn(element(machine.symbol({ name: 'index', isInteger: true })));
    });
    generalize(machine, summary.changes, undefined);
  });
}
