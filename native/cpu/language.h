// CUDA's keywords, types and built-in variables, for the host's C++ compiler.
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <type_traits>
#include <utility>

#define __CUDACC__ 1
#define __CUDA_ARCH__ 900
#define __host__
#define __global__
#define __constant__
#define __device_builtin__
#define __grid_constant__
#define __noinline__
#define __launch_bounds__(...)
#define __builtin_assume(condition) void()
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
// One block runs at a time, on one processor thread. Unlike `static`, this may stand beside `static` and `extern`.
#define __shared__ thread_local
#define asm _Pragma("GCC error \"unsupported: inline PTX\"")

typedef unsigned int uint;
typedef unsigned short ushort;
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t, CUtexObject, CUsurfObject, CUdeviceptr;
typedef struct cudaArray* cudaArray_t;
typedef struct cudaMipmappedArray* cudaMipmappedArray_t;
typedef struct CUstream_st* cudaStream_t;
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
enum cudaTextureAddressMode { cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder };
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaChannelFormatKind { cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat };
struct cudaChannelFormatDesc { int x, y, z, w; cudaChannelFormatKind f; };
struct cudaExtent { size_t width, height, depth; };
struct cudaPos { size_t x, y, z; };
struct cudaPitchedPtr { void* ptr; size_t pitch, xsize, ysize; };

#define TEXELSCOPE_VECTORS(name, T)                                                  \
  struct name##1 { T x; };                                                           \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                 \
  struct name##3 { T x, y, z; };                                                     \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };      \
  inline name##1 make_##name##1(T x) { return {x}; }                                 \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                         \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                 \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
TEXELSCOPE_VECTORS(char, signed char)
TEXELSCOPE_VECTORS(uchar, unsigned char)
TEXELSCOPE_VECTORS(short, short)
TEXELSCOPE_VECTORS(ushort, unsigned short)
TEXELSCOPE_VECTORS(int, int)
TEXELSCOPE_VECTORS(uint, unsigned)
TEXELSCOPE_VECTORS(long, long)
TEXELSCOPE_VECTORS(ulong, unsigned long)
TEXELSCOPE_VECTORS(longlong, long long)
TEXELSCOPE_VECTORS(ulonglong, unsigned long long)
TEXELSCOPE_VECTORS(float, float)
TEXELSCOPE_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

inline uint3 threadIdx, blockIdx;
inline dim3 blockDim, gridDim;
const int warpSize = 32;

namespace texelscope {

inline Services services;
// The most that any GPU gives a block.
alignas(16) inline char dynamicShared[227 * 1024];

// What an `extern __shared__` array, rewritten as a reference, is bound to.
struct DynamicShared {
  template <class T>
  operator T&() const { return *reinterpret_cast<T*>(dynamicShared); }
};

template <class T>
inline void perform(Fetch& fetch, u64 handle, T& value) {
  static_assert(sizeof(T) <= sizeof fetch.value && sizeof(T) % 3 != 0, "a fetch has 1, 2 or 4 components");
  keepValue(fetch, fetch.variant == surfaceWriteFetch ? value : T());
  services.fetch(fetch, handle);
  memcpy(&value, fetch.value, sizeof(T));
}

// A reference is passed as an address.
template <class T>
struct Passed { T value; };

template <auto kernel>
struct EntryPoint;

template <class... Parameters, void (*kernel)(Parameters...)>
struct EntryPoint<kernel> {
  static constexpr size_t sizes[] = {sizeof(Passed<Parameters>)..., 0};
  template <size_t... i>
  static void unpack(void** arguments, std::index_sequence<i...>) { kernel(((Passed<Parameters>*)arguments[i])->value...); }
  static void call(void** arguments) { unpack(arguments, std::index_sequence_for<Parameters...>()); }
  static Kernel* describe() {
    static Kernel described = {call, &services, &threadIdx.x, &blockIdx.x, &blockDim.x, &gridDim.x};
    return &described;
  }
};

// The compiler has folded a constant's value into the code, so there is nothing to set.
template <class T>
Variable variable(T& value) { return {std::is_const<T>::value ? nullptr : (void*)&value, sizeof(T)}; }

}  // namespace texelscope

#define TEXELSCOPE_TEXT(text) #text
#define TEXELSCOPE_LINE(line) TEXELSCOPE_TEXT(line)
#define TEXELSCOPE_FAIL(what) texelscope::services.fail(what " at " __FILE__ ":" TEXELSCOPE_LINE(__LINE__))
#define __trap() TEXELSCOPE_FAIL("trapped")
