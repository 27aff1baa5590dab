// Chooses a kernel's template arguments, and the launch in the host code that goes with them.
import type { TemplateArgument } from '../../flow/cpp/templates';
import type { Inferred, LaunchFact } from '../../flow/facts';
import { type Bindings, builtInType, floatType } from '../../flow/types';
import type { FunctionDeclaration, TemplateParameter } from '../../syntax/ir';
import { qualifiedName } from '../kernels';
import type { DeviceTypes } from './device-types';
import { usualValue } from './guesses';

export interface Instantiation {
  /** The C++ expression that names the kernel. */
  readonly text: string;
  readonly choices: readonly string[];
  readonly bindings: Bindings;
  /** A launch of this instantiation, or else of another. */
  readonly launch?: LaunchFact;
  readonly isLaunched: boolean;
}

function isKnown(argument: TemplateArgument | undefined): argument is TemplateArgument {
  return typeof argument === 'number' || (argument !== undefined && argument.kind !== 'unknown');
}

function spellType(argument: TemplateArgument): string {
  if (typeof argument === 'number') return String(argument);
  if (argument.kind === 'pointer' && argument.name.endsWith('*')) return `${spellType(argument.to)}*`;
  if (argument.kind !== 'record' || !argument.declaration) return argument.name;
  const inner = argument.templateArguments.map(spellType).join(', ');
  return qualifiedName(argument.declaration) + (inner && `<${inner}>`);
}

function spellArgument(argument: TemplateArgument, { type }: TemplateParameter, types: DeviceTypes): string {
  if (typeof argument !== 'number' || type?.kind !== 'namedType') return spellType(argument);
  if (type.name.id === 'bool') return String(argument !== 0);
  if (builtInType(type.name.id)) return String(argument);
  const enumeration = types.enumeration(type);
  return `(${enumeration ? qualifiedName(enumeration) : type.span.text()})${argument}`;
}

/** The arguments of `name<a, b<c, d>>` as text. */
function splitArguments(instantiation: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of /<(.*)>/s.exec(instantiation)?.[1] ?? '') {
    depth += Number('<('.includes(character)) - Number('>)'.includes(character));
    if (character === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

function readArgument(text: string, types: DeviceTypes): TemplateArgument {
  if (text === 'true' || text === 'false') return Number(text === 'true');
  const number = /(?:^|\))(-?\d+)[uUlL]*$/.exec(text)?.[1];
  return number === undefined ? types.named(text) : Number(number);
}

/** How much of a launch the source fixes. */
function knowledgeOf(launch: LaunchFact): number {
  const count = (inferred: Inferred): number => {
    if (inferred.kind === 'fields') return Math.max(0, ...[...inferred.fields.values()].map(count));
    return inferred.kind === 'texture' ? 10 : Number(inferred.kind === 'pointer' && !!inferred.pointer.memory);
  };
  const values = [...launch.arguments(), ...launch.globals().values()];
  return values.reduce((sum, value) => sum + count(value), launch.call ? 100 : 0);
}

export function chooseInstantiation(
  kernel: FunctionDeclaration,
  launches: readonly LaunchFact[],
  wanted: string | undefined,
  types: DeviceTypes,
): Instantiation {
  const name = qualifiedName(kernel);
  const parameters = kernel.templateParameters ?? [];
  const ranked = launches
    .map((launch) => ({ launch, knowledge: knowledgeOf(launch) }))
    .sort((a, b) => b.knowledge - a.knowledge)
    .map(({ launch }) => launch);
  if (parameters.length === 0) {
    const fixed = kernel.name.templateArguments?.map((argument) => argument.span.text()).join(', ');
    const text = fixed ? `${name}<${fixed}>` : name;
    return { text, choices: [], bindings: types.bindings([]), launch: ranked[0], isLaunched: true };
  }

  const complete = (given: readonly (TemplateArgument | undefined)[]): TemplateArgument[] => {
    const defaults = types.bindings([]);
    return parameters.map(({ id, type }, index) => {
      // A function is known only by its name.
      const named = type && type.kind !== 'namedType' ? given[index] : undefined;
      return named ?? [given[index], defaults.get(id)].find(isKnown) ?? (type ? usualValue(id, true) || 1 : floatType);
    });
  };
  const spell = (given: readonly TemplateArgument[]): string =>
    `${name}<${given.map((argument, index) => spellArgument(argument, parameters[index]!, types)).join(', ')}>`;
  const spellLaunch = (launch: LaunchFact | undefined): string => spell(complete(launch?.templateArguments ?? []));

  const asked = wanted === undefined ? undefined : splitArguments(wanted);
  const launched = wanted === undefined ? ranked[0] : ranked.find((launch) => spellLaunch(launch) === wanted);
  const chosen = complete(launched?.templateArguments ?? asked?.map((text) => readArgument(text, types)) ?? []);
  const text = asked ? `${name}<${asked.join(', ')}>` : spell(chosen);
  const launch = launched ?? ranked.find((other) => spellLaunch(other) === spell(chosen));
  const choices = new Set([...ranked.filter(({ call }) => call).map(spellLaunch), text]);
  return {
    text,
    choices: [...choices],
    bindings: types.bindings(chosen),
    launch: launch ?? ranked[0],
    isLaunched: !!launch?.call,
  };
}
