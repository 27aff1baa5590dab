// Values that depend on the path taken.
import { History, type Possible } from './facts';
import { type Guard, always, never } from './logic';
import type { Machine } from './machine';
import { commonForm } from './polynomial';
import { boolType, unknownType } from './types';
import { type Definite, type NumberValue, type Option, type Value, constantOf, numberOf } from './values';

const maxFormulas = 4;
const maxOptions = 24;
const maxVariants = 48;

/** The options of a value that the current path allows. */
export function optionsOf(machine: Machine, value: Value): readonly Option<Definite>[] {
  if (value.kind !== 'choice') return [{ guard: always, value }];
  return value.options.filter(({ guard }) => machine.logic.overlaps(guard, machine.path));
}

/** Drops the options that the current path rules out. */
export function narrow(machine: Machine, value: Value): Value {
  if (value.kind !== 'choice') return value;
  const { logic, path } = machine;
  const options = optionsOf(machine, value);
  const [first] = options;
  if (!first) return machine.unknown('value', value.type);
  const staysAGuess = logic.isGuess(first.guard) && !logic.implies(path, first.guard);
  if (options.length === 1 && !staysAGuess) return first.value;
  return options.length === value.options.length ? value : { kind: 'choice', type: first.value.type, options };
}

function isSame(a: Definite, b: Definite): boolean {
  if (a === b) return true;
  if (a.kind === 'texture' && b.kind === 'texture') return a.object === b.object;
  return a.kind === 'number' && b.kind === 'number' && a.amount.key === b.amount.key;
}

export function choose(machine: Machine, alternatives: readonly Option<Value>[]): Value {
  const { logic } = machine;
  const options: Option<Definite>[] = [];
  const add = (guard: Guard, value: Definite): void => {
    if (guard === never) return;
    const index = options.findIndex((option) => isSame(option.value, value));
    if (index < 0) options.push({ guard, value });
    else options[index] = { guard: logic.or(options[index]!.guard, guard), value: options[index]!.value };
  };
  for (const { guard, value } of alternatives) {
    if (value.kind !== 'choice') add(guard, value);
    else for (const inner of value.options) add(logic.and(guard, inner.guard), inner.value);
  }
  const [first] = options;
  if (!first) return machine.unknown('value', unknownType);
  if (options.length === 1 && !logic.isGuess(first.guard)) return first.value;
  const numbers = options.map(({ value }) => value).filter((value) => value.kind === 'number');
  const isFormula = numbers.length === options.length && numbers.some(({ amount }) => amount.value === undefined);
  const isPerThread =
    numbers.length === options.length &&
    first.value.type !== boolType &&
    options.some(({ guard }) => logic.differsByThread(guard));
  if ((isFormula && (options.length > maxFormulas || isPerThread)) || (isPerThread && options.length > 2))
    return blend(machine, numbers);
  if (options.length > maxOptions) return machine.lost('value', first.value.type);
  return { kind: 'choice', type: first.value.type, options };
}

/** One number that keeps what several have in common: the grid of values that they lie on. */
function blend(machine: Machine, numbers: readonly NumberValue[]): NumberValue {
  const amounts = numbers.map(({ amount }) => amount);
  const form = commonForm(amounts);
  const role = amounts.every((amount) => amount.varyingTerms.length === 0) ? undefined : 'thread';
  const symbol = machine.symbol({ name: 'value', isInteger: !!form, role: form && role, isLocal: !!machine.launch });
  const amount = form ? symbol.times(form.step).plus(form.offset) : symbol;
  const history = numbers.reduce<number>((all, number) => all | number.history, History.confined);
  return {
    kind: 'number',
    amount,
    type: numbers[0]!.type,
    history,
    division: numbers.find(({ division }) => division)?.division,
  };
}

export function mapOptions(machine: Machine, value: Value, change: (option: Definite) => Value): Value {
  if (value.kind !== 'choice') return change(value);
  const changed = optionsOf(machine, value).map(({ guard, value: option }) => ({ guard, value: change(option) }));
  return choose(machine, changed);
}

/** Runs `work` only where `guard` holds; the other paths go on untouched. */
export function under<T>(machine: Machine, guard: Guard, work: () => T): T | undefined {
  const { logic, path } = machine;
  const inside = logic.and(path, guard);
  if (inside === never) return undefined;
  machine.path = inside;
  const result = work();
  machine.path = machine.path === inside ? path : logic.or(machine.path, logic.without(path, guard));
  return result;
}

export function truthValue(machine: Machine, guard: Guard): Value {
  return choose(machine, [
    { guard, value: numberOf(1, boolType) },
    { guard: machine.logic.not(guard), value: numberOf(0, boolType) },
  ]);
}

/** The condition under which a value is not zero. */
export function truthOf(machine: Machine, value: Value): Guard {
  const { logic } = machine;
  if (value.kind === 'choice') {
    const options = optionsOf(machine, value);
    const truths = options.map((option) => truthOf(machine, option.value));
    if (truths.every((truth) => truth === always)) return always;
    return options.reduce((all, { guard }, index) => logic.or(all, logic.and(guard, truths[index]!)), never);
  }
  if (constantOf(value) === 0) return never;
  const isNumeric = value.kind === 'number' || value.kind === 'unknown' || value.kind === 'blank';
  if (isNumeric) return logic.not(logic.isZero(asNumber(machine, value).amount));
  return value.kind === 'fields' ? logic.fresh('guess') : always;
}

export function asNumber(machine: Machine, value: Definite): NumberValue {
  if (value.kind === 'number') return value;
  if (value.kind === 'blank' && value.isZero) return numberOf(0, value.type);
  if (value.kind === 'texture') value.object.isUntracked = true;
  const name = value.kind === 'unknown' ? value.name : 'value';
  const isInteger = value.type.kind === 'scalar' && value.type.numeric !== 'float';
  const make = (): NumberValue =>
    numberOf(machine.symbol({ name, isInteger, isLost: value.kind === 'unknown' && value.isLost }), value.type);
  return value.kind === 'unknown' ? machine.remember(`${value.id}#`, make) : make();
}

/** Settles choices, each in keeping with those settled before. */
export interface Picker {
  value(value: Value): Definite;
  /** Undefined where there are too many ways to follow. */
  among<T>(options: readonly Option<T>[]): T | undefined;
}

/** Calls `build` once for each consistent way to settle the choices that it meets. */
export function variantsOf<T>(machine: Machine, build: (pick: Picker) => T): Option<T>[] {
  const { logic, path } = machine;
  const results: Option<T>[] = [];
  const scripts: number[][] = [[]];
  for (const script of scripts) {
    const taken: number[] = [];
    let guard = always;
    const pick: Picker = {
      value: (value) =>
        value.kind === 'choice' ? (pick.among(value.options) ?? machine.opaque('value', value.type)) : value,
      among(all) {
        const options = all.filter((option) => logic.overlaps(option.guard, machine.path));
        let index = script[taken.length];
        if (index === undefined) {
          index = options.length > 1 && scripts.length + options.length > maxVariants ? -1 : 0;
          for (let other = 1; index === 0 && other < options.length; other++) scripts.push([...taken, other]);
        }
        taken.push(index);
        guard = logic.and(guard, options[index]?.guard ?? always);
        machine.path = logic.and(path, guard);
        return options[index]?.value;
      },
    };
    const value = build(pick);
    machine.path = path;
    results.push({ guard, value });
  }
  return results;
}

export function asPossible<T>(machine: Machine, variants: readonly Option<T>[]): Possible<T>[] {
  return variants.map(({ guard, value }) => ({
    fact: value,
    isGuess: machine.logic.isGuess(guard),
    mayBeDead: machine.logic.mayBeImpossible(machine.path),
    isCallersChoice: !machine.isWholeProgram && variants.length > 1,
  }));
}
