// The kernels of a file that fetch, themselves or through helpers.
import { basename } from 'node:path';
import { fetchFunctions } from '../../model/fetch-functions';
import { Names } from '../flow/names';
import type { FunctionDeclaration, Sources } from '../syntax/ir';
import { runsOnDevice } from './cut/host-only';
import { isKernel, Needs } from './cut/needs';
import { Unit } from './cut/unit';
import type { KernelEntry } from './plan';

export interface Kernel extends KernelEntry {
  readonly declaration: FunctionDeclaration;
}

export function qualifiedName({ namespaces, name }: Pick<FunctionDeclaration, 'namespaces' | 'name'>): string {
  return [...namespaces, ...name.qualifiers.map((part) => part.id), name.id].filter(Boolean).join('::');
}

function kernelsOf(sources: Sources, path: string): Kernel[] {
  const counts = new Map<string, number>();
  const definitions = sources.source(path)?.functionsMentioning(new Set(['__global__'])) ?? [];
  return definitions.filter(isKernel).map((declaration) => {
    const name = qualifiedName(declaration);
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return { name: count > 1 ? `${name}#${count}` : name, at: declaration.name.span.shown(), declaration };
  });
}

function namesFetch(ids: ReadonlySet<string>): boolean {
  return [...fetchFunctions.keys()].some((name) => ids.has(name));
}

/** The usual case, which is found without following types, operators and other translation units. */
function callsFetchingHelper(kernel: FunctionDeclaration, unit: Unit): boolean {
  const ids = new Set(kernel.mentions);
  for (const id of ids) {
    for (const helper of unit.declaring(id)) {
      if (helper.kind !== 'function' || !runsOnDevice(helper)) continue;
      if (namesFetch(helper.mentions)) return true;
      for (const inner of helper.mentions) ids.add(inner);
    }
  }
  return false;
}

/** A template may be handed the functor that fetches, so the types that its launchers name count too. */
function typesNearLaunches(kernel: FunctionDeclaration, unit: Unit): string[] {
  if (!kernel.templateParameters?.some((parameter) => !parameter.type)) return [];
  return [...unit.files.values()]
    .flatMap((file) => file.functionsMentioning(new Set([kernel.name.id])))
    .flatMap((launcher) => [...launcher.mentions])
    .filter((id) => unit.declaring(id).some(({ kind }) => kind === 'record'));
}

function fetchingKernels(names: Names, path: string): Kernel[] {
  let unit: Unit | undefined;
  return kernelsOf(names.sources, path).filter(({ declaration }) => {
    if (namesFetch(declaration.mentions)) return true;
    unit ??= new Unit(names, path);
    return (
      callsFetchingHelper(declaration, unit) ||
      namesFetch(new Needs(unit, declaration, typesNearLaunches(declaration, unit)).ids)
    );
  });
}

export function listKernels(sources: Sources, path: string): KernelEntry[] {
  return fetchingKernels(new Names(sources), path).map(({ name, at }) => ({ name, at }));
}

function switchedOffHint(sources: Sources, path: string): string {
  const file = sources.source(path);
  const arm = file
    ?.arms()
    .find(({ isActive, at }) => !isActive && file.text.slice(at.start, at.end).includes('__global__'));
  const condition = arm?.conditions[0];
  if (!condition) return '';
  return ` Some of its code depends on \`#${condition.directive} ${condition.text.trim()}\`: see "defines" in texelscope.json.`;
}

/** Looks in the file, and failing that in what it includes. Throws an error that lists the choices. */
export function findKernel(names: Names, path: string, wanted: string | undefined): Kernel {
  const [file, included] = [basename(path), names.closure(path).slice(1)];
  const isWanted = ({ name }: Kernel): boolean => `::${name}`.endsWith(`::${wanted}`);
  if (wanted !== undefined) {
    for (const place of [path, ...included]) {
      const matches = kernelsOf(names.sources, place).filter(isWanted);
      const found = matches.length === 1 ? matches[0] : matches.find(({ name }) => name === wanted);
      if (found) return found;
    }
  }
  const own = fetchingKernels(names, path);
  const choices = own.length > 0 ? own : included.flatMap((header) => fetchingKernels(names, header));
  if (choices.length === 0) {
    throw new Error(`${file} has no kernel that reads a texture or a surface.${switchedOffHint(names.sources, path)}`);
  }
  if (wanted === undefined && choices.length === 1) return choices[0]!;
  const list = choices.map(({ name }) => name).join(', ');
  const problem = wanted === undefined ? 'has several kernels' : `has no single kernel called ${wanted}`;
  throw new Error(`${file} ${problem}. Choose one of: ${list}.`);
}
