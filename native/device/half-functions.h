// Pairs, arithmetic and conversions for a 16-bit float. Arithmetic is done in float and rounded.

struct __align__(4) __half2 {
  __half x, y;
  __half2() = default;
  __device__ __half2(__half x, __half y) : x(x), y(y) {}
};

#define TEXELSCOPE_HALF(op, name)                                                                  \
  __device__ inline __half operator op(__half a, __half b) { return float(a) op float(b); }        \
  __device__ inline __half2 operator op(__half2 a, __half2 b) { return {a.x op b.x, a.y op b.y}; } \
  __device__ inline __half& operator op##=(__half& a, __half b) { return a = a op b; }             \
  __device__ inline __half2& operator op##=(__half2& a, __half2 b) { return a = a op b; }          \
  __device__ inline __half name(__half a, __half b) { return a op b; }                             \
  __device__ inline __half2 name##2(__half2 a, __half2 b) { return a op b; }
TEXELSCOPE_HALF(+, __hadd)
TEXELSCOPE_HALF(-, __hsub)
TEXELSCOPE_HALF(*, __hmul)
TEXELSCOPE_HALF(/, __hdiv)

#define TEXELSCOPE_HALF_TEST(op, name) \
  __device__ inline bool name(__half a, __half b) { return float(a) op float(b); }
TEXELSCOPE_HALF_TEST(==, __heq)
TEXELSCOPE_HALF_TEST(!=, __hne)
TEXELSCOPE_HALF_TEST(<, __hlt)
TEXELSCOPE_HALF_TEST(<=, __hle)
TEXELSCOPE_HALF_TEST(>, __hgt)
TEXELSCOPE_HALF_TEST(>=, __hge)

#define TEXELSCOPE_HALF_MATH(name, pairName, result)         \
  __device__ inline __half name(__half a) { return result; } \
  __device__ inline __half2 pairName(__half2 a) { return {name(a.x), name(a.y)}; }
TEXELSCOPE_HALF_MATH(hexp, h2exp, expf(a))
TEXELSCOPE_HALF_MATH(hexp2, h2exp2, exp2f(a))
TEXELSCOPE_HALF_MATH(hlog, h2log, logf(a))
TEXELSCOPE_HALF_MATH(hlog2, h2log2, log2f(a))
TEXELSCOPE_HALF_MATH(hsin, h2sin, sinf(a))
TEXELSCOPE_HALF_MATH(hcos, h2cos, cosf(a))
TEXELSCOPE_HALF_MATH(hsqrt, h2sqrt, sqrtf(a))
TEXELSCOPE_HALF_MATH(hrsqrt, h2rsqrt, rsqrtf(float(a)))
TEXELSCOPE_HALF_MATH(hrcp, h2rcp, 1 / float(a))
TEXELSCOPE_HALF_MATH(hfloor, h2floor, floorf(a))
TEXELSCOPE_HALF_MATH(hceil, h2ceil, ceilf(a))
TEXELSCOPE_HALF_MATH(hrint, h2rint, rintf(a))
TEXELSCOPE_HALF_MATH(htrunc, h2trunc, truncf(a))
TEXELSCOPE_HALF_MATH(__hneg, __hneg2, -float(a))
TEXELSCOPE_HALF_MATH(__habs, __habs2, fabsf(a))

__device__ inline __half __hmin(__half a, __half b) { return fminf(a, b); }
__device__ inline __half __hmax(__half a, __half b) { return fmaxf(a, b); }
__device__ inline __half2 __hmin2(__half2 a, __half2 b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }
__device__ inline __half2 __hmax2(__half2 a, __half2 b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }
__device__ inline bool __hisnan(__half a) { return float(a) != float(a); }
__device__ inline __half __hfma(__half a, __half b, __half c) { return fmaf(a, b, c); }
__device__ inline __half2 __hfma2(__half2 a, __half2 b, __half2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
__device__ inline __half __float2half(float value) { return value; }
__device__ inline __half __float2half_rn(float value) { return value; }
__device__ inline __half __int2half_rn(int value) { return float(value); }
__device__ inline int __half2int_rn(__half value) { return __float2int_rn(value); }
__device__ inline int __half2int_rz(__half value) { return __float2int_rz(value); }
__device__ inline float __half2float(__half value) { return value; }
__device__ inline unsigned short __half_as_ushort(__half value) { return value.bits; }
__device__ inline short __half_as_short(__half value) { return value.bits; }
__device__ inline __half __ushort_as_half(unsigned short bits) {
  __half value;
  value.bits = bits;
  return value;
}
__device__ inline __half __short_as_half(short bits) { return __ushort_as_half(bits); }
__device__ inline __half2 make_half2(__half x, __half y) { return {x, y}; }
__device__ inline __half2 __halves2half2(__half x, __half y) { return {x, y}; }
__device__ inline __half2 __half2half2(__half value) { return {value, value}; }
__device__ inline __half2 __lowhigh2highlow(__half2 value) { return {value.y, value.x}; }
__device__ inline __half2 __floats2half2_rn(float x, float y) { return {x, y}; }
__device__ inline __half2 __float2half2_rn(float value) { return {value, value}; }
__device__ inline __half2 __float22half2_rn(float2 value) { return {value.x, value.y}; }
__device__ inline float2 __half22float2(__half2 value) { return make_float2(value.x, value.y); }
__device__ inline __half __low2half(__half2 value) { return value.x; }
__device__ inline __half __high2half(__half2 value) { return value.y; }
__device__ inline float __low2float(__half2 value) { return value.x; }
__device__ inline float __high2float(__half2 value) { return value.y; }

#undef TEXELSCOPE_HALF
#undef TEXELSCOPE_HALF_TEST
#undef TEXELSCOPE_HALF_MATH
