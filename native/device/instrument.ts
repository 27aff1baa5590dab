// Writes the C++ that stands between a kernel and CUDA's fetch functions.
import { type FetchFunction, isSurfaceAccess } from '../../model/fetch-functions';
import { type DeviceSource, lineMarker } from '../../model/launch';
import oldWarpIntrinsics from './old-warp-intrinsics.h?raw';
import { numberedFunctions, takesIntegers } from './structs';

/** The file name under which compilers report our own code. */
export const ownFile = '<texelscope>';

interface Parameter {
  readonly type: string;
  readonly name: string;
  readonly fallback?: string;
  /** The statement that keeps it in a `Fetch`. */
  readonly keep: string;
}

function parametersOf(fetch: FetchFunction): Parameter[] {
  const { shape, variant, axes } = fetch;
  const names = ['x', 'y', 'z'].slice(0, axes);
  const type = takesIntegers(fetch) ? 'int' : 'float';
  const parameters: Parameter[] = names.map((name, i) => ({ type, name, keep: `fetch.at[${i}] = bitsOf(${name});` }));
  if (shape.endsWith('Layered') || (shape === 'cubemap' && isSurfaceAccess(fetch))) {
    parameters.push({ type: 'int', name: 'layer', keep: 'fetch.layer = layer;' });
  }
  if (variant === 'lod') parameters.push({ type: 'float', name: 'level', keep: 'fetch.level = level;' });
  for (const name of variant === 'grad' ? ['dPdx', 'dPdy'] : []) {
    const keep = `memcpy(fetch.${name}, &${name}, ${4 * axes});`;
    parameters.push({ type: ['float', 'float2', 'float4'][axes - 1]!, name, keep });
  }
  const option = { name: 'option', keep: 'fetch.option = option;' };
  if (variant === 'gather') parameters.push({ ...option, type: 'int', fallback: '0' });
  if (isSurfaceAccess(fetch)) {
    parameters.push({ ...option, type: 'cudaSurfaceBoundaryMode', fallback: 'cudaBoundaryModeTrap' });
  }
  return parameters;
}

/** Every overload of a fetch function. `body` leaves the result in `value`. */
function overloads(fetch: FetchFunction, body: string): string {
  const parameters = parametersOf(fetch);
  const declared = parameters.map(({ type, name, fallback }) => `${type} ${name}${fallback ? ` = ${fallback}` : ''}`);
  const list = `unsigned long long handle, ${declared.join(', ')}`;
  const define = (returns: string, signature: string, statements: string): string =>
    `template <class T> __device__ __forceinline__ ${returns} ${fetch.name}(${signature}) { ${statements} }\n`;
  if (fetch.variant === 'surfaceWrite') return define('void', `T value, ${list}`, body);
  const call = `${fetch.name}<T>(handle, ${argumentsOf(fetch)})`;
  const sparse = parameters.some((parameter) => parameter.fallback)
    ? ''
    : define('T', `${list}, bool* isResident`, `*isResident = true; return ${call};`);
  return (
    define('T', list, `T value; ${body} return value;`) + define('void', `T* out, ${list}`, `*out = ${call};`) + sparse
  );
}

function argumentsOf(fetch: FetchFunction): string {
  return parametersOf(fetch)
    .map((parameter) => parameter.name)
    .join(', ');
}

function statementsToDescribe(fetch: FetchFunction): string {
  const { variant, axes, shape } = fetch;
  const kind = [numberedFunctions.indexOf(fetch), `${variant}Fetch`, axes, shape.startsWith('cubemap')];
  const keeps = parametersOf(fetch).map((parameter) => parameter.keep);
  return `Fetch fetch = {site, ${kind.join(', ')}}; ${keeps.join(' ')}`;
}

function siteStruct(methods: readonly string[]): string {
  return `namespace texelscope { struct Site { int site;\n${methods.join('')}}; }\n`;
}

/** A `Site` whose methods make the GPU's own fetch and then record it. */
export function gpuSites({ sites }: DeviceSource): string {
  const used = numberedFunctions.filter(({ name }) => sites.some((site) => site.fetch === name));
  const methods = used.map((fetch) => {
    const rest = `found.y, ${argumentsOf(fetch)}`;
    const perform =
      fetch.variant === 'surfaceWrite' ? `::${fetch.name}(value, ${rest})` : `value = ::${fetch.name}<T>(${rest})`;
    const find = `const ulonglong2 found = texelscope_find(handle, ${isSurfaceAccess(fetch)}); fetch.slot = found.x;`;
    return overloads(
      fetch,
      `${statementsToDescribe(fetch)} ${find} ${perform}; keepValue(fetch, value); texelscope_record(fetch);`,
    );
  });
  return siteStruct(methods);
}

/** A `Site` whose methods ask the texture unit, and CUDA's own names for calls that are not marked. */
export function cpuSites(): string {
  const methods = numberedFunctions.map((fetch) =>
    overloads(fetch, `${statementsToDescribe(fetch)} perform(fetch, handle, value);`),
  );
  const unmarked = numberedFunctions.map((fetch) => {
    const call = `texelscope::Site{-1}.${fetch.name}<T>`;
    const rest = `handle, ${argumentsOf(fetch)}`;
    return overloads(
      fetch,
      fetch.variant === 'surfaceWrite' ? `${call}(value, ${rest});` : `value = ${call}(${rest});`,
    );
  });
  return siteStruct(methods) + unmarked.join('');
}

/** The user's code, with its site markers given a meaning. Its defines come last, where they cannot touch our code. */
export function userCode({ text, defines }: DeviceSource, traced: boolean): string {
  const marker = `#define TEXELSCOPE_SITE(site) ${traced ? '::texelscope::Site{site}.' : ''}\n`;
  const definitions = defines.map(
    (define) => `#define ${define.includes('=') ? define.replace('=', ' ') : `${define} 1`}\n`,
  );
  // Only where they are called, since the toolkit's own headers declare these names.
  const old = /\b__(any|all|ballot|shfl(_up|_down|_xor)?)\s*\(/.test(text) ? oldWarpIntrinsics : '';
  // The host never looks at a managed variable, and a plain one has a constant address.
  const unmanaged = '#undef __managed__\n#define __managed__ __device__\n';
  return `${marker}${unmanaged}${old}${definitions.join('')}${text}\n${lineMarker(ownFile, 1)}`;
}
