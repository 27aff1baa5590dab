// CUDA's device functions that the C library lacks. Approximate ones are given their exact meaning.

// Where one is a NaN, the other is returned. Concrete overloads win over a project's own templates, as CUDA's do.
#define TEXELSCOPE_MIN_MAX(A, B)                                                                        \
  inline auto min(A a, B b) { return b != b || a < b ? a : b; }                                         \
  inline auto max(A a, B b) { return b != b || a > b ? a : b; }
#define TEXELSCOPE_MIN_MAX_PAIR(A, B) \
  TEXELSCOPE_MIN_MAX(A, A) TEXELSCOPE_MIN_MAX(A, B) TEXELSCOPE_MIN_MAX(B, A) TEXELSCOPE_MIN_MAX(B, B)
TEXELSCOPE_MIN_MAX_PAIR(int, unsigned)
TEXELSCOPE_MIN_MAX_PAIR(long, unsigned long)
TEXELSCOPE_MIN_MAX_PAIR(long long, unsigned long long)
TEXELSCOPE_MIN_MAX_PAIR(float, double)
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }

inline float rsqrtf(float x) { return 1 / sqrt((double)x); }
inline float rsqrt(float x) { return rsqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float rcbrtf(float x) { return 1 / cbrt((double)x); }
inline float rhypotf(float x, float y) { return 1 / hypotf(x, y); }
inline float norm3df(float x, float y, float z) { return sqrt((double)x * x + (double)y * y + (double)z * z); }
inline float rnorm3df(float x, float y, float z) { return 1 / norm3df(x, y, z); }
inline float norm4df(float x, float y, float z, float w) { return hypot(hypot((double)x, y), hypot((double)z, w)); }
inline float rnorm4df(float x, float y, float z, float w) { return 1 / norm4df(x, y, z, w); }
inline float normcdff(float x) { return erfc(-x * M_SQRT1_2) / 2; }
inline float fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return x > 0 ? min(x, 1.0f) : 0; }
inline void sincos(float x, float* sine, float* cosine) { *sine = sinf(x), *cosine = cosf(x); }

// Macros, since some C libraries declare these names for their own use.
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __expf expf
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __exp10f(x) powf(10, x)
#define __sincosf(x, sine, cosine) sincos(float(x), sine, cosine)
#define sinpif(x) float(sin(M_PI * (x)))
#define cospif(x) float(cos(M_PI * (x)))
#define sinpi(x) sin(M_PI * (x))
#define cospi(x) cos(M_PI * (x))
#define sincospif(x, sine, cosine) void((*(sine) = sinpif(x), *(cosine) = cospif(x)))
#define __fdividef fdividef
#define __fsqrt_rn sqrtf
#define __frsqrt_rn rsqrtf
#define __fmaf_rn fmaf
#define __fma_rn fma

// These are never fused with their neighbours, which the volatile ensures.
#define TEXELSCOPE_ROUNDED(name, op)                                                          \
  inline float __f##name##_rn(float a, float b) { volatile float x = a, r = x op b; return r; } \
  inline double __d##name##_rn(double a, double b) { volatile double x = a, r = x op b; return r; }
TEXELSCOPE_ROUNDED(add, +)
TEXELSCOPE_ROUNDED(sub, -)
TEXELSCOPE_ROUNDED(mul, *)
TEXELSCOPE_ROUNDED(div, /)
inline float __frcp_rn(float x) { return 1 / x; }

#define TEXELSCOPE_DIRECTED(suffix, limit)                                                  \
  inline float __double2float_##suffix(double x) {                                          \
    const float nearest = x;                                                                \
    return (nearest - x) * (limit - x) < 0 ? nextafterf(nearest, limit) : nearest;          \
  }                                                                                         \
  inline float __int2float_##suffix(int x) { return __double2float_##suffix(x); }           \
  inline float __uint2float_##suffix(unsigned x) { return __double2float_##suffix(x); }     \
  inline float __fadd_##suffix(float a, float b) { return __double2float_##suffix((double)a + b); } \
  inline float __fsub_##suffix(float a, float b) { return __double2float_##suffix((double)a - b); } \
  inline float __fmul_##suffix(float a, float b) { return __double2float_##suffix((double)a * b); } \
  inline float __fdiv_##suffix(float a, float b) { return __double2float_##suffix((double)a / b); } \
  inline float __fmaf_##suffix(float a, float b, float c) { return __double2float_##suffix((double)a * b + c); }
TEXELSCOPE_DIRECTED(rz, 0.0f)
TEXELSCOPE_DIRECTED(ru, INFINITY)
TEXELSCOPE_DIRECTED(rd, -INFINITY)

// Conversions saturate, and turn a NaN into 0.
#define TEXELSCOPE_CONVERT(name, T, low, high)                                                   \
  inline T name##_rz(double x) { return x != x ? 0 : x <= low ? low : x >= (double)high ? high : (T)x; } \
  inline T name##_rn(double x) { return name##_rz(nearbyint(x)); }                               \
  inline T name##_rd(double x) { return name##_rz(floor(x)); }                                   \
  inline T name##_ru(double x) { return name##_rz(ceil(x)); }
TEXELSCOPE_CONVERT(__float2int, int, INT_MIN, INT_MAX)
TEXELSCOPE_CONVERT(__float2uint, unsigned, 0, UINT_MAX)
TEXELSCOPE_CONVERT(__float2ll, long long, LLONG_MIN, LLONG_MAX)
TEXELSCOPE_CONVERT(__double2int, int, INT_MIN, INT_MAX)
TEXELSCOPE_CONVERT(__double2uint, unsigned, 0, UINT_MAX)
inline float __int2float_rn(int x) { return x; }
inline float __uint2float_rn(unsigned x) { return x; }
inline double __int2double_rn(int x) { return x; }
inline float __double2float_rn(double x) { return x; }

inline int __float_as_int(float x) { return __float_as_uint(x); }
inline float __int_as_float(int x) { return __uint_as_float(x); }
inline long long __double_as_longlong(double x) { return texelscope::reinterpret<long long>(x); }
inline double __longlong_as_double(long long x) { return texelscope::reinterpret<double>(x); }
inline double __hiloint2double(int high, int low) { return __longlong_as_double((uint64_t)high << 32 | (unsigned)low); }
inline int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
inline int __double2loint(double x) { return __double_as_longlong(x); }

inline int __mul24(int a, int b) { return (a << 8 >> 8) * (b << 8 >> 8); }
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline int __mulhi(int a, int b) { return (int64_t)a * b >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return (uint64_t)a * b >> 32; }
inline uint64_t __umul64hi(uint64_t a, uint64_t b) { return (unsigned __int128)a * b >> 64; }
inline unsigned __sad(int a, int b, unsigned sum) { return sum + (a > b ? a - b : b - a); }
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (a > b ? a - b : b - a); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(uint64_t x) { return __builtin_popcountll(x); }
inline int __clz(unsigned x) { return __clzll(x) - 32; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) { return ((uint64_t)high << 32 | low) << (by & 31) >> 32; }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) { return ((uint64_t)high << 32 | low) >> (by & 31); }
inline unsigned __brev(unsigned x) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; bit++) reversed |= (x >> bit & 1) << (31 - bit);
  return reversed;
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned picks) {
  unsigned result = 0;
  for (int i = 0; i < 4; i++) result |= (((uint64_t)high << 32 | low) >> 8 * (picks >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

// The video instructions, on four bytes or two halves of a word. `a` and `b` are one lane of each operand.
#define TEXELSCOPE_LANES(name, Lane, result)                                       \
  inline unsigned name(unsigned first, unsigned second) {                          \
    const int bits = 8 * sizeof(Lane), high = (1 << (bits - (Lane(-1) < 0))) - 1;  \
    const int low = Lane(-1) < 0 ? -high - 1 : 0;                                  \
    unsigned word = 0;                                                             \
    for (int shift = 0; shift < 32; shift += bits) {                               \
      const int a = Lane(first >> shift), b = Lane(second >> shift);               \
      word |= ((result) & ((1u << bits) - 1)) << shift;                            \
    }                                                                              \
    return word;                                                                   \
  }
#define TEXELSCOPE_VIDEO(unsignedName, signedName, result)                                                    \
  TEXELSCOPE_LANES(unsignedName##4, uint8_t, result) TEXELSCOPE_LANES(unsignedName##2, uint16_t, result)      \
  TEXELSCOPE_LANES(signedName##4, int8_t, result) TEXELSCOPE_LANES(signedName##2, int16_t, result)
TEXELSCOPE_VIDEO(__vabsdiffu, __vabsdiffs, abs(a - b))
TEXELSCOPE_VIDEO(__vaddus, __vaddss, max(low, min(a + b, high)))
TEXELSCOPE_VIDEO(__vsubus, __vsubss, max(low, min(a - b, high)))
TEXELSCOPE_VIDEO(__vavgu, __vavgs, (a + b + (a + b >= 0)) >> 1)
TEXELSCOPE_VIDEO(__vminu, __vmins, min(a, b))
TEXELSCOPE_VIDEO(__vmaxu, __vmaxs, max(a, b))
TEXELSCOPE_VIDEO(__vcmpgtu, __vcmpgts, -(a > b))
TEXELSCOPE_VIDEO(__vcmpltu, __vcmplts, -(a < b))
inline unsigned __vsadu4(unsigned a, unsigned b) {
  unsigned sum = 0;
  for (int shift = 0; shift < 32; shift += 8) sum += __vabsdiffu4(a, b) >> shift & 0xff;
  return sum;
}

template <class T>
inline T __dp4a(T a, T b, T sum) {
  for (int shift = 0; shift < 32; shift += 8) sum += (a << shift >> 24) * (b << shift >> 24);
  return sum;
}

template <class T>
inline T __ldg(const T* address) { return *address; }
#define __ldca __ldg
#define __ldcg __ldg
#define __ldcs __ldg
template <class T>
inline void __stwb(T* address, std::common_type_t<T> value) { *address = value; }
#define __stcg __stwb
#define __stcs __stwb

inline long long clock64() { return clock(); }
