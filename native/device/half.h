// The type of cuda_fp16.h, for the CPU and for an NVRTC that came without headers.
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

typedef __half half;
typedef struct __half2 half2;
