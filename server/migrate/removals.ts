// What else CUDA 12 and 13 removed: mechanical replacements, and notes for the rest.
import type { Location, TextEdit } from '../syntax/location';
import type { Code } from './code';
import type { Companions } from './companions';
import { devicePropertyRemovals } from './device-properties';
import { localAt } from './lookup';
import type { Note } from './migration';
import { callOf, is, placesNamed } from './places';
import { tokenOf } from './spelling';
import { sideAt } from './uses';

export interface Removals {
  readonly edits: readonly TextEdit[];
  readonly notes: readonly Note[];
}

const renamed = new Map([
  ['cudaThreadSynchronize', 'cudaDeviceSynchronize'],
  ['cudaThreadExit', 'cudaDeviceReset'],
  ['cudaThreadGetLimit', 'cudaDeviceGetLimit'],
  ['cudaThreadSetLimit', 'cudaDeviceSetLimit'],
  ['cudaThreadGetCacheConfig', 'cudaDeviceGetCacheConfig'],
  ['cudaThreadSetCacheConfig', 'cudaDeviceSetCacheConfig'],
]);

/** Device functions that only called the intrinsic of the same name. */
const intrinsicAliases = new Map([
  ['saturate', '__saturatef'],
  ...['mul24', 'umul24', 'float_as_int', 'float_as_uint', 'int_as_float', 'uint_as_float', 'syncthreads', 'trap'].map(
    (id) => [id, `__${id}`] as const,
  ),
]);

const removedHeaders = new Set([
  'cuda_texture_types.h',
  'cuda_surface_types.h',
  'texture_fetch_functions.h',
  'texture_fetch_functions.hpp',
  'surface_functions.h',
  'surface_functions.hpp',
]);

const warpIntrinsics = ['__shfl', '__shfl_up', '__shfl_down', '__shfl_xor', '__ballot', '__any', '__all'];
const driverLookups = [
  'cuModuleGetTexRef',
  'cuModuleGetSurfRef',
  'cuTexRefSetArray',
  'cuTexRefSetAddress',
  'cuTexRefSetAddress2D',
  'cuSurfRefSetArray',
];

const advice = new Map([
  ...warpIntrinsics.map(
    (id) =>
      [id, `\`${id}\` is gone from sm_70 on. Use \`${id}_sync\` with the mask of the threads that take part.`] as const,
  ),
  ...driverLookups.map(
    (id) =>
      [
        id,
        `\`${id}\` needs a reference in the kernel, which nvcc 12 cannot compile. Create an object with the driver API and pass it as an argument.`,
      ] as const,
  ),
  ...['cudaSetDoubleForDevice', 'cudaSetDoubleForHost'].map(
    (id) => [id, `CUDA 13 removed \`${id}\`. It did nothing from sm_13 on.`] as const,
  ),
  ['cudaLaunchCooperativeKernelMultiDevice', 'CUDA 13 removed multi-device launches. Launch on each device.'],
]);

/** Whether the file declares or defines the name itself, as a shim does: a type or `#define` stands before it. */
function defines(code: Code, file: string, id: string): boolean {
  const text = code.text(file);
  return text.indexesOf(id).some((index) => {
    const previous = text.tokens[index - 1];
    if (!previous || text.isDirective(previous.at.start)) return previous?.text === 'define';
    return /^\w+$/.test(previous.text) && !['return', 'else', 'do'].includes(previous.text);
  });
}

function isDefinedAmong(code: Code, files: ReadonlySet<string>, id: string): boolean {
  return code.mentioning(id).some((file) => files.has(file) && defines(code, file, id));
}

/** The places of a name; in a `#define` that pastes it, as `cuda(ThreadSynchronize())` does, its tail. */
function renames(code: Code, file: string, id: string, replacement: string): TextEdit[] {
  const text = code.text(file);
  const whole = text.indexesOf(id).map((index) => ({ ...text.tokens[index]!.at, text: replacement }));
  const prefix = 'cuda'.length;
  const tails = text
    .indexesOf(id.slice(prefix))
    .filter((index) => text.word(index - 2) === 'cuda' && text.word(index - 1) === '(');
  const edits = [...whole, ...tails.map((index) => ({ ...text.tokens[index]!.at, text: replacement.slice(prefix) }))];
  return edits.length > 0 && isDefinedAmong(code, code.included(file), id) ? [] : edits;
}

/** These are common words, so each must be a call in device code of something that the project never declares. */
function intrinsicRenames(code: Code, file: string, id: string, replacement: string): TextEdit[] {
  if (code.text(file).indexesOf(id).length === 0 || isDefinedAmong(code, code.related(file), id)) return [];
  if (code.declaredIn(file, id, 'related').length > 0) return [];
  return code.places(file, id).flatMap((place) => {
    const isCall = is(place, 'name') && place.node.name.qualifiers.length === 0 && callOf(place) && !localAt(place, id);
    const token = isCall && ['kernel', 'device'].includes(sideAt(code, place)) && tokenOf(code, place.node.name);
    return token && token.file === file ? [{ ...token, text: replacement }] : [];
  });
}

function headerRemovals(code: Code, file: string): TextEdit[] {
  const directives = code.sources.source(file)!.includeDirectives();
  const removed = directives.filter(({ header, resolved }) => removedHeaders.has(header) && !resolved);
  const hasRuntime = file.endsWith('.cu') || directives.some(({ header }) => header === 'cuda_runtime.h');
  return removed.map(({ at }, index) => {
    if (!hasRuntime && index === 0) return { ...at, text: '#include <cuda_runtime.h>' };
    const text = code.text(file);
    const isAlone = text.source.text.slice(at.end, text.lineStop(at.end)).trim() === '';
    return isAlone
      ? { file, start: text.lineStart(at.start), end: text.nextLineStart(at.end), text: '' }
      : { ...at, text: '' };
  });
}

/** Calls that a current compiler meets; those in other `#if` arms do not stop a build. */
function liveCalls(code: Code, file: string, id: string): Location[] {
  if (isDefinedAmong(code, code.included(file), id)) return [];
  return code.sources
    .source(file)!
    .functionsMentioning(new Set([id]))
    .flatMap((owner) => placesNamed(owner, id))
    .filter(({ parent }) => is(parent, 'call'))
    .map(({ node }) => node.span.shown());
}

export function otherRemovals(code: Code, files: ReadonlySet<string>, companions: Companions): Removals {
  const mentioning = (...ids: string[]): string[] => code.mentioning(...ids).filter((file) => files.has(file));
  const manual = (at: Location, message: string): Note => ({ kind: 'manual', at, message });
  const properties = devicePropertyRemovals(code, mentioning);
  return {
    edits: [
      ...[...renamed].flatMap(([id, replacement]) =>
        mentioning(id, id.slice('cuda'.length)).flatMap((file) => renames(code, file, id, replacement)),
      ),
      ...mentioning(...[...removedHeaders].map((header) => header.split('.')[0]!)).flatMap((file) =>
        headerRemovals(code, file),
      ),
      ...[...intrinsicAliases].flatMap(([id, replacement]) =>
        mentioning(id).flatMap((file) => intrinsicRenames(code, file, id, replacement)),
      ),
      ...properties.edits,
    ],
    notes: [
      ...properties.notes,
      ...[...advice].flatMap(([id, message]) =>
        mentioning(id).flatMap((file) => liveCalls(code, file, id).map((at) => manual(at, message))),
      ),
      ...companions.pythonBinds.map(({ name, at }) =>
        manual(at, `Python binds the reference \`${name}\`. Create a texture object there and pass it to the kernel.`),
      ),
      ...companions.oldArchitectures.map(({ name, at }) =>
        manual(at, `nvcc 13 refuses \`${name}\`: the oldest that it builds for is sm_75.`),
      ),
    ],
  };
}
