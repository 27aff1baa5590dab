// Puts a whole launch together from the facts about one in the host code, or from the kernel alone.
import type { Launch, NamedValue, Value } from '../../../model/launch';
import type { Inferred, LaunchFact, MemoryFact, TextureFact } from '../../flow/facts';
import { pointerTo, type ResolvedType, sizeOf } from '../../flow/types';
import type { FunctionDeclaration, Type, Variable } from '../../syntax/ir';
import { handleNameOf, isReference, livesOnDevice } from '../cut/host-only';
import type { Needs } from '../cut/needs';
import { qualifiedName } from '../kernels';
import type { LinkedSizes } from '../plan';
import { inferBuffer } from './buffers';
import type { DeviceTypes } from './device-types';
import { inferGeometry } from './geometry';
import { isNamedAsLength, isNamedAsPitch } from './guesses';
import type { Instantiation } from './instantiation';
import { habitsOf } from './kernel-habits';
import { linkSizes } from './linked-sizes';
import type { Origins } from './origins';
import { needOf, retyped } from './texture-needs';
import { inferTexture } from './textures';
import { isWhollyKnown, ValueBuilder } from './values';

/** What every GPU gives a block without being asked for more. */
const usualSharedBytes = 48 * 1024;

/** Has no bytes, so a variable keeps its initial value, and an argument is zeros. */
const untouched: Value = { kind: 'array', items: [] };

export interface InferredLaunch {
  readonly launch: Launch;
  readonly linkedSizes: readonly LinkedSizes[];
  /** How the host made each texture, by name, where that is known. */
  readonly textureFacts: ReadonlyMap<string, TextureFact>;
}

function symbolName(variable: Variable): string {
  const { parent, name } = variable;
  return qualifiedName(parent ? { ...parent, name: { ...name, id: handleNameOf(variable) } } : variable);
}

function deviceVariables({ declarations, unit }: Needs): Variable[] {
  const variables = [...declarations].filter((declaration) => declaration.kind === 'variable');
  const onDevice = variables.filter((each) =>
    each.parent
      ? each.specifiers.has('static') && isReference(each, unit)
      : livesOnDevice(each) || isReference(each, unit),
  );
  // A definition takes the place of an earlier `extern` declaration.
  const ordered = onDevice.sort((a, b) => Number(b.specifiers.has('extern')) - Number(a.specifiers.has('extern')));
  const writable = ordered.filter(({ specifiers }) => !specifiers.has('__shared__') && !specifiers.has('constexpr'));
  return [...new Map(writable.map((variable) => [symbolName(variable), variable])).values()];
}

/** What a reference parameter is really given. */
function addressOf(value: Inferred | undefined): Inferred | undefined {
  if (!value) return undefined;
  const { type } = value;
  const content: Inferred = {
    kind: 'fields',
    type: { kind: 'array', name: '', of: type },
    fields: new Map([['0', value]]),
  };
  return { kind: 'pointer', type: pointerTo(type), pointer: { element: type, isHost: false }, content };
}

function widestElement(types: readonly ResolvedType[]): number {
  return Math.max(
    1,
    ...types.map((type) => (type.kind === 'pointer' ? (sizeOf(type.to) ?? (type.to.kind === 'record' ? 16 : 1)) : 1)),
  );
}

function symbolsOf(needs: Needs, fact: LaunchFact | undefined, types: DeviceTypes, values: ValueBuilder): NamedValue[] {
  const globals = fact?.globals();
  return deviceVariables(needs).flatMap((variable) => {
    const name = symbolName(variable);
    const inferred = globals?.get(name) ?? globals?.get(variable.name.id);
    const keepsInitialValue = variable.value && (variable.specifiers.has('const') || !isWhollyKnown(inferred));
    if (keepsInitialValue && inferred?.kind !== 'texture' && inferred?.kind !== 'pointer') {
      return variable.specifiers.has('const') ? [] : { name, value: untouched };
    }
    const slot = { group: 'symbols', name, type: types.ofVariable(variable), inferred, at: fact?.call?.span, depth: 0 };
    return { name, value: values.value(slot) };
  });
}

export function inferLaunch(
  kernel: FunctionDeclaration,
  { launch: fact, bindings, isLaunched }: Instantiation,
  needs: Needs,
  types: DeviceTypes,
  origins: Origins,
): InferredLaunch {
  const habits = habitsOf(needs.declarations);
  const parameterTypes = kernel.parameters.map((parameter) => types.ofParameter(parameter, bindings));
  const pitchUnits = new Map([...habits.byteOffsets].map((name) => [name, widestElement(parameterTypes)]));
  const geometry = inferGeometry(fact, habits, pitchUnits);
  const { grid, block, assumptions } = geometry;
  const stores = fact?.stores ?? [];
  const isWritten = (name: string, memory: MemoryFact | undefined): boolean =>
    habits.written.has(name.split('.').at(-1)!) || (!!memory && stores.some(({ target }) => target.memory === memory));
  const values = new ValueBuilder(types, needs.standIns, isWritten, assumptions, origins);

  const kernelArguments = kernel.parameters.map((parameter, index) => {
    const name = parameter.name.id || `argument${index + 1}`;
    if (values.isOpaque(parameterTypes[index]!)) {
      origins.notes.add(`${name} is all zeros: its type is not in the project.`);
      return { name, value: untouched };
    }
    const at = (fact?.call?.launch && fact.call.arguments.values[index]?.span) ?? fact?.call?.span;
    const given = fact?.arguments()[index];
    // What another instantiation was given for its `T` does not suit this one.
    const isForeign = !isLaunched && given?.kind === 'pointer' && given.type.name !== parameterTypes[index]!.name;
    const inferred = isForeign ? undefined : parameter.type.kind === 'referenceType' ? addressOf(given) : given;
    const slot = { group: 'arguments', name, type: parameterTypes[index]!, inferred, at, depth: 0 };
    // Only the first element of an array is sure to exist.
    const picksElement = habits.selectors.has(name) && !isNamedAsLength(name) && !isWhollyKnown(inferred);
    return { name, value: values.value(picksElement ? { ...slot, inferred: undefined, filler: () => 0 } : slot) };
  });
  const symbols = symbolsOf(needs, fact, types, values);
  const pitches = kernelArguments.flatMap(({ name, value }) =>
    value.kind === 'scalar' && isNamedAsPitch(name) ? { length: value.value, isInBytes: pitchUnits.has(name) } : [],
  );
  const buffers = values.buffers.map((need) => inferBuffer(need, stores, pitches, geometry, origins));
  const resolve = (type: Type): ResolvedType => types.inKernel(type, bindings);
  const fetches = (fact?.fetches ?? []).map((fetch) => (isLaunched ? fetch : retyped(fetch, habits, resolve)));
  const textureNeeds = values.handles.map((handle) => needOf(handle, fetches, habits, resolve));
  const textures = textureNeeds.map((need) => inferTexture(need, geometry, origins));

  const shared = fact?.call ? fact.sharedBytes : undefined;
  const sharedBytes =
    assumptions.settledCount(shared) ?? shared?.value ?? (habits.hasDynamicShared ? usualSharedBytes : 0);
  for (const [index, [path, amounts]] of Object.entries({
    grid: fact?.grid,
    block: fact?.block,
    sharedBytes: [shared],
  }).entries()) {
    const isKnown = !!fact?.call && !!amounts?.every((amount) => amount?.value !== undefined);
    origins.record(path, isKnown, fact?.call?.launch?.values[index]?.span ?? fact?.call?.span);
  }
  if (!fact?.call) origins.notes.add(`No launch of ${kernel.name.id} was found, so every value is a default.`);

  const launch = {
    grid,
    block,
    sharedBytes,
    arguments: kernelArguments,
    symbols,
    buffers,
    textures,
    origins: origins.byPath,
  };
  const textureFacts = new Map(textureNeeds.flatMap(({ name, fact: made }) => (made ? [[name, made] as const] : [])));
  return { launch, linkedSizes: linkSizes(launch, geometry), textureFacts };
}
