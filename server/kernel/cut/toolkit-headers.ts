// The user's own #include lines mostly bring host code, so headers are chosen by the names that the cut code uses.

const headers: readonly (readonly [header: string, names: RegExp])[] = [
  ['cooperative_groups.h', /^(cooperative_groups|this_thread_block|this_grid|tiled_partition|coalesced_threads)$/],
  ['cuda_fp16.h', /^(__)?half2?$|^__\w*2half2?(_r[nzdu])?$|^__half2?2\w+$/],
  ['cuda_bf16.h', /bfloat16/],
  ['cuComplex.h', /^(make_)?cu(Float|Double)?Complex$|^cuC(real|imag|add|sub|mul|div|abs|onj)f?$/],
  ['math_constants.h', /^CUDART_(?!VERSION)\w+$/],
  ['curand_kernel.h', /^curand(State\w*|_\w+)?$/],
  ['cub/cub.cuh', /^cub$/],
  ['type_traits', /^(enable_if|conditional|is_(same|integral|floating_point|signed)|remove_(cv|const)|decay)(_[tv])?$/],
  ['limits', /^numeric_limits$/],
];

const standardHeaders = ['cmath', 'algorithm', 'utility'];

/** Types that both executors declare unasked. */
const runtimeTypes =
  /^cuda(Extent|PitchedPtr|Pos|ChannelFormatDesc|Array|Stream_t|Texture(Read|Filter|Address)Mode|SurfaceBoundaryMode)$/;

export function isToolkitName(id: string): boolean {
  return runtimeTypes.test(id) || headers.some(([, names]) => names.test(id));
}

/** `ids` are the names that the code uses and the project does not declare. */
export function headersFor(ids: readonly string[]): string[] {
  const wanted = headers.filter(([, names]) => ids.some((id) => names.test(id))).map(([header]) => header);
  return ids.includes('std') ? [...standardHeaders, ...wanted] : wanted;
}
