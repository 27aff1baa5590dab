// What nvcc gets from the host's headers and NVRTC lacks. Code that needs more of them goes to nvcc.
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef decltype((char*)0 - (char*)0) int64_t, intptr_t;
typedef decltype(sizeof 0) uint64_t, uintptr_t;
typedef unsigned int uint;
typedef unsigned short ushort;
typedef unsigned long long CUtexObject, CUsurfObject, CUdeviceptr;

#ifndef NULL
#define NULL 0
#endif
#define CHAR_BIT 8
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295u
#define UINT8_MAX UCHAR_MAX
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define FLT_MAX 3.402823466e+38f
#define FLT_MIN 1.175494351e-38f
#define FLT_EPSILON 1.192092896e-07f
#define DBL_MAX 1.7976931348623157e+308
#define DBL_MIN 2.2250738585072014e-308
#define DBL_EPSILON 2.2204460492503131e-16
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

namespace std {
using ::int8_t, ::uint8_t, ::int16_t, ::uint16_t, ::int32_t, ::uint32_t, ::int64_t, ::uint64_t;
using ::size_t, ::ptrdiff_t, ::intptr_t, ::uintptr_t, ::memcpy, ::memset, ::printf;
using ::abs, ::fabs, ::floor, ::ceil, ::round, ::trunc, ::rint, ::fmod, ::fmin, ::fmax, ::fma, ::copysign;
using ::sqrt, ::cbrt, ::hypot, ::pow, ::exp, ::exp2, ::log, ::log2, ::log10;
using ::sin, ::cos, ::tan, ::asin, ::acos, ::atan, ::atan2, ::tanh, ::isnan, ::isinf, ::isfinite;

template <class T> constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
template <class T> constexpr const T& clamp(const T& v, const T& low, const T& high) { return min(max(v, low), high); }
template <class T> constexpr void swap(T& a, T& b) { T kept = a; a = b; b = kept; }

template <class T> struct numeric_limits;
template <> struct numeric_limits<float> {
  static constexpr float min() { return FLT_MIN; }
  static constexpr float max() { return FLT_MAX; }
  static constexpr float lowest() { return -FLT_MAX; }
  static constexpr float epsilon() { return FLT_EPSILON; }
  static float infinity() { return INFINITY; }
};

template <class T, size_t length>
struct array {
  T items[length];
  constexpr T& operator[](size_t i) { return items[i]; }
  constexpr const T& operator[](size_t i) const { return items[i]; }
  constexpr const T* begin() const { return items; }
  constexpr const T* end() const { return items + length; }
  constexpr size_t size() const { return length; }
};
}  // namespace std
