// The user's own #include lines mostly bring host code, so headers are chosen by the names that the cut code uses.
import { isSystemHeader } from '../../project/header-search';
import type { IncludeDirective } from '../../syntax/ir';
import { libraryTypes } from './library-names';

const headers: readonly (readonly [header: string, names: RegExp])[] = [
  ['cooperative_groups.h', /^(cooperative_groups|this_thread_block|this_grid|tiled_partition|coalesced_threads)$/],
  ['cuda_fp16.h', /^(__)?half2?$|^__\w*2half2?(_r[nzdu])?$|^__half2?2\w+$/],
  ['cuda_bf16.h', /bfloat16/],
  ['cuComplex.h', /^make_cu(Float|Double)?Complex$|^cuC(real|imag|add|sub|mul|div|abs|onj)f?$/],
  ['math_constants.h', /^CUDART_(?!VERSION)\w+$/],
  ['curand_kernel.h', /^curand(State\w*|_\w+)?$/],
  ['cub/cub.cuh', /^cub$/],
  ['type_traits', /^(enable_if|conditional|is_(same|integral|floating_point|signed)|remove_(cv|const)|decay)(_[tv])?$/],
  ['mma.h', /^nvcuda$/],
  ['limits', /^numeric_limits$/],
];

const standardHeaders = ['cmath', 'cstddef', 'cstdint', 'cstdio', 'cstring', 'algorithm', 'array', 'utility'];

/** Types that both executors declare unasked. */
const runtimeTypes =
  /^cuda(Extent|PitchedPtr|Pos|ChannelFormatDesc|Array|Stream_t|Texture(Read|Filter|Address)Mode|SurfaceBoundaryMode)$/;

export function isToolkitName(id: string): boolean {
  return runtimeTypes.test(id) || libraryTypes.has(id) || headers.some(([, names]) => names.test(id));
}

/** `ids` are the names that the code uses and the project does not declare. */
export function headersFor(ids: readonly string[]): string[] {
  const wanted = headers.filter(([, names]) => ids.some((id) => names.test(id))).map(([header]) => header);
  return ids.includes('std') ? [...standardHeaders, ...wanted] : wanted;
}

/** Whether the name of a library's header shows in the code: `<array>`, `<glm/vec3.hpp>` or `<npp.h>`. */
function isNamedIn(header: string, ids: ReadonlySet<string>): boolean {
  const [first = '', ...inner] = header.replace(/\.\w+$/, '').split('/');
  if (first === 'cooperative_groups') return inner.some((part) => ids.has(part));
  if (inner.length > 0) return ids.has(first);
  if (first === header) return ids.has('std') && ids.has(header);
  return ids.values().some((id) => id.toLowerCase().startsWith(first) && /^[A-Z]/.test(id.slice(first.length)));
}

/** `outside` are the project's includes of files that are not in it. */
export function includeLines(ids: readonly string[], outside: readonly IncludeDirective[]): string[] {
  const names = new Set(ids.filter((id) => !libraryTypes.has(id)));
  const named = outside.filter(({ header, isAngled }) => isAngled && isNamedIn(header, names));
  return [
    ...headersFor(ids).map((header) => `#include <${header}>\n`),
    // A variable may happen to have a library's name.
    ...new Set(named.map(({ header }) => `#if __has_include(<${header}>)\n#include <${header}>\n#endif\n`)),
  ];
}

/** Those of `outside` that come neither with a compiler nor with CUDA. */
export function missingHeaders(outside: readonly IncludeDirective[]): string[] {
  const comesWithCuda =
    /^(cu(da|b|rand|fft|blas|Complex)|thrust|npp|nv|cooperative_groups|(device|vector|math|texture|driver)_)/;
  const missing = outside.filter(
    (include) => !isSystemHeader({ ...include, isAngled: true }) && !comesWithCuda.test(include.header),
  );
  return [...new Set(missing.map(({ header }) => header))];
}
