// The words that CUDA and its host compilers add to C++.
import type { Specifier } from './ir';

export const cudaSpecifiers: ReadonlyMap<string, Specifier> = new Map([
  ...(['__global__', '__device__', '__host__', '__constant__', '__shared__', '__managed__'] as const).map(
    (word) => [word, word] as const,
  ),
  ...['__forceinline__', '__inline__', '__inline', '__forceinline'].map((word) => [word, 'inline'] as const),
]);

/** Words that the grammar does not take everywhere that compilers do, and that mean nothing to analysis. */
export const ignoredWords: ReadonlySet<string> = new Set(
  `__restrict__ __restrict __noinline__ __grid_constant__ __device_builtin__ __builtin_align__ __extension__ register
   __cdecl __stdcall __fastcall CUDART_CB CUDA_CB CUDARTAPI CUDAAPI WINAPI APIENTRY CALLBACK`.split(/\s+/),
);

/** Words that take an argument list and only annotate a declaration. */
export const attributeWords: ReadonlySet<string> = new Set(
  `__launch_bounds__ __maxnreg__ __cluster_dims__ __align__ __attribute__ __attribute __declspec alignas _Pragma
   __pragma`.split(/\s+/),
);

/** Projects define these away for other compilers and for editors, which must not hide them from analysis. */
export const reservedWords: ReadonlySet<string> = new Set([
  ...cudaSpecifiers.keys(),
  '__launch_bounds__',
  '__FILE__',
  '__LINE__',
]);

/** What a current nvcc defines on Linux. `__CUDA_ARCH__` is among them, so that device code is read too. */
export const predefinedMacros: readonly string[] = [
  '__cplusplus=201703L',
  '__CUDACC__',
  '__NVCC__',
  '__CUDA_ARCH__=750',
  '__CUDACC_VER_MAJOR__=13',
  '__CUDACC_VER_MINOR__=0',
  'CUDART_VERSION=13000',
  'CUDA_VERSION=13000',
  '__GNUC__=12',
  '__linux__',
  '__x86_64__',
];

/** Names that are types in any CUDA program, so that `(name)*p` is a cast. */
export const wellKnownType =
  /^(?:void|bool|(?:un)?signed|float|double|u?(?:char|short|int|long|longlong)[1-4]?|(?:float|double)[1-4]|(?:__)?half2?|dim3|CUdeviceptr|\w+_t)$/;

/** How macros are named by custom. */
export const macroLike = /^(?:_*[A-Z][A-Z\d_]+|_\w+_)$/;
