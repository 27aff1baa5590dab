import bfloat16 from './bfloat16.h?raw';
import complex from './complex.h?raw';
import cooperativeGroups from './cooperative-groups.h?raw';
import half from './half.h?raw';
import halfFunctions from './half-functions.h?raw';
import mathConstants from './math-constants.h?raw';

/** Headers whose device-side contents a prelude has already declared. */
export function emptyHeaders(names: string): Record<string, string> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, '']));
}

/** CUDA names the functions of both types by one rule. */
const bfloat16Functions = halfFunctions.replaceAll(/\b__half(2?)\b/g, '__nv_bfloat16$1').replaceAll('half', 'bfloat16');

/** Stand-ins for the toolkit's headers, by name, so that a kernel builds without one. */
export const cudaHeaders: Readonly<Record<string, string>> = {
  ...emptyHeaders(`cuda.h cuda_runtime.h cuda_runtime_api.h builtin_types.h channel_descriptor.h device_functions.h
    device_atomic_functions.h device_launch_parameters.h driver_functions.h driver_types.h math_functions.h
    surface_functions.h surface_indirect_functions.h surface_types.h texture_fetch_functions.h cuda_texture_types.h
    texture_indirect_functions.h texture_types.h vector_functions.h vector_types.h host_defines.h`),
  'cooperative_groups.h': cooperativeGroups,
  'cooperative_groups/reduce.h': '#include <cooperative_groups.h>\n',
  'cooperative_groups/scan.h': '#include <cooperative_groups.h>\n',
  'cuComplex.h': complex,
  'cuda_bf16.h': bfloat16 + bfloat16Functions,
  'cuda_fp16.h': half + halfFunctions,
  'math_constants.h': mathConstants,
};
