// cuComplex.h, for the CPU and for an NVRTC that came without headers.
#pragma once

#define TEXELSCOPE_COMPLEX(Name, T, f)                                                                        \
  typedef T##2 Name;                                                                                          \
  __device__ inline Name make_##Name(T x, T y) { return {x, y}; }                                             \
  __device__ inline T cuCreal##f(Name a) { return a.x; }                                                      \
  __device__ inline T cuCimag##f(Name a) { return a.y; }                                                      \
  __device__ inline T cuCabs##f(Name a) { return hypot##f(a.x, a.y); }                                        \
  __device__ inline Name cuConj##f(Name a) { return {a.x, -a.y}; }                                            \
  __device__ inline Name cuCadd##f(Name a, Name b) { return {a.x + b.x, a.y + b.y}; }                         \
  __device__ inline Name cuCsub##f(Name a, Name b) { return {a.x - b.x, a.y - b.y}; }                         \
  __device__ inline Name cuCmul##f(Name a, Name b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
  __device__ inline Name cuCdiv##f(Name a, Name b) {                                                          \
    const T square = b.x * b.x + b.y * b.y;                                                                   \
    return cuCmul##f(a, {b.x / square, -b.y / square});                                                       \
  }
TEXELSCOPE_COMPLEX(cuFloatComplex, float, f)
TEXELSCOPE_COMPLEX(cuDoubleComplex, double, )

typedef cuFloatComplex cuComplex;
__device__ inline cuComplex make_cuComplex(float x, float y) { return {x, y}; }
