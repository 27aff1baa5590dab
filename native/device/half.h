// cuda_fp16.h, for the CPU and for an NVRTC that came without headers. Arithmetic is done in float and rounded.
#pragma once

struct __half {
  unsigned short bits;
  __half() = default;
  __device__ __half(float value) {
    const unsigned sign = __float_as_uint(value) >> 16 & 0x8000, magnitude = __float_as_uint(value) & 0x7fffffff;
    if (magnitude > 0x7f800000) bits = 0x7fff;
    else if (magnitude >= 0x47800000) bits = sign | 0x7c00;
    // Adding one half leaves a subnormal's rounded bits at the bottom of the sum.
    else if (magnitude < 0x38800000) bits = sign | (__float_as_uint(__uint_as_float(magnitude) + 0.5f) & 0x7ff);
    else bits = sign | (magnitude - 0x38000000 + 0xfff + (magnitude >> 13 & 1)) >> 13;
  }
  __device__ operator float() const {
    const unsigned magnitude = bits & 0x7fff;
    const float value = magnitude < 0x400     ? magnitude / 16777216.0f
                        : magnitude >= 0x7c00 ? __uint_as_float(magnitude << 13 | 0x7f800000)
                                              : __uint_as_float((magnitude << 13) + 0x38000000);
    return bits & 0x8000 ? -value : value;
  }
};

struct __align__(4) __half2 {
  __half x, y;
  __half2() = default;
  __device__ __half2(__half x, __half y) : x(x), y(y) {}
};

typedef __half half;
typedef __half2 half2;

#define TEXELSCOPE_HALF(op, name)                                                            \
  __device__ inline half operator op(half a, half b) { return float(a) op float(b); }        \
  __device__ inline half2 operator op(half2 a, half2 b) { return {a.x op b.x, a.y op b.y}; } \
  __device__ inline half& operator op##=(half& a, half b) { return a = a op b; }             \
  __device__ inline half2& operator op##=(half2& a, half2 b) { return a = a op b; }          \
  __device__ inline half name(half a, half b) { return a op b; }                             \
  __device__ inline half2 name##2(half2 a, half2 b) { return a op b; }
TEXELSCOPE_HALF(+, __hadd)
TEXELSCOPE_HALF(-, __hsub)
TEXELSCOPE_HALF(*, __hmul)
TEXELSCOPE_HALF(/, __hdiv)

#define TEXELSCOPE_HALF_TEST(op, name) \
  __device__ inline bool name(half a, half b) { return float(a) op float(b); }
TEXELSCOPE_HALF_TEST(==, __heq)
TEXELSCOPE_HALF_TEST(<, __hlt)
TEXELSCOPE_HALF_TEST(<=, __hle)
TEXELSCOPE_HALF_TEST(>, __hgt)
TEXELSCOPE_HALF_TEST(>=, __hge)

__device__ inline half hexp(half a) { return expf(a); }
__device__ inline half hlog(half a) { return logf(a); }
__device__ inline half hfloor(half a) { return floorf(a); }
__device__ inline half __hfma(half a, half b, half c) { return fmaf(a, b, c); }
__device__ inline half2 __hfma2(half2 a, half2 b, half2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
__device__ inline half __hneg(half a) { return -float(a); }
__device__ inline half __habs(half a) { return fabsf(a); }
__device__ inline half __hmin(half a, half b) { return fminf(a, b); }
__device__ inline half __hmax(half a, half b) { return fmaxf(a, b); }
__device__ inline half hsqrt(half a) { return sqrtf(a); }
__device__ inline half __float2half(float value) { return value; }
__device__ inline half __float2half_rn(float value) { return value; }
__device__ inline half __int2half_rn(int value) { return float(value); }
__device__ inline float __half2float(half value) { return value; }
__device__ inline unsigned short __half_as_ushort(half value) { return value.bits; }
__device__ inline short __half_as_short(half value) { return value.bits; }
__device__ inline half __ushort_as_half(unsigned short bits) {
  half value;
  value.bits = bits;
  return value;
}
__device__ inline half __short_as_half(short bits) { return __ushort_as_half(bits); }
__device__ inline half2 make_half2(half x, half y) { return {x, y}; }
__device__ inline half2 __halves2half2(half x, half y) { return {x, y}; }
__device__ inline half2 __floats2half2_rn(float x, float y) { return {x, y}; }
__device__ inline half2 __float2half2_rn(float value) { return {value, value}; }
__device__ inline half2 __float22half2_rn(float2 value) { return {value.x, value.y}; }
__device__ inline float2 __half22float2(half2 value) { return make_float2(value.x, value.y); }
__device__ inline half __low2half(half2 value) { return value.x; }
__device__ inline half __high2half(half2 value) { return value.y; }
__device__ inline float __low2float(half2 value) { return value.x; }
__device__ inline float __high2float(half2 value) { return value.y; }
