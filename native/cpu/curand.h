// The default generator of curand_kernel.h, XORWOW, which draws the same integers here as on a GPU.
#pragma once

typedef struct curandStateXORWOW {
  unsigned d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateXORWOW_t, curandState_t, curandState;

namespace texelscope {

// A step is linear in the 160 bits of `v`. Row i is what becomes of bit i.
struct XorwowJump {
  unsigned rows[160][5];

  void apply(unsigned (&v)[5]) const {
    unsigned sum[5] = {};
    for (int bit = 0; bit < 160; bit++) {
      for (int word = 0; v[bit / 32] >> bit % 32 & 1 && word < 5; word++) sum[word] ^= rows[bit][word];
    }
    memcpy(v, sum, sizeof sum);
  }
};

inline void xorwowStep(unsigned (&v)[5]) {
  const unsigned mixed = v[0] ^ v[0] >> 2;
  memmove(v, v + 1, 4 * sizeof *v);
  v[4] ^= v[4] << 4 ^ mixed ^ mixed << 1;
}

const int subsequenceBits = 67;

// Takes `count` times 2^`power` steps.
inline void xorwowSkip(unsigned (&v)[5], u64 count, int power) {
  static XorwowJump jumps[subsequenceBits + 64];
  static int known = 0;
  for (; count; count >>= 1, power++) {
    for (; known <= power; known++) {
      for (int bit = 0; bit < 160; bit++) {
        unsigned (&row)[5] = jumps[known].rows[bit];
        row[bit / 32] = 1u << bit % 32;
        if (known == 0) xorwowStep(row);
        else jumps[known - 1].apply(row), jumps[known - 1].apply(row);
      }
    }
    if (count & 1) jumps[power].apply(v);
  }
}

}  // namespace texelscope

inline void curand_init(uint64_t seed, uint64_t subsequence, uint64_t offset, curandState* state) {
  const unsigned low = 1099087573u * (unsigned(seed) ^ 0xaad26b49u), high = 2591861531u * (unsigned(seed >> 32) ^ 0xf7dcefddu);
  *state = {6615241 + high + low + 362437 * unsigned(offset),
            {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
  texelscope::xorwowSkip(state->v, subsequence, texelscope::subsequenceBits);
  texelscope::xorwowSkip(state->v, offset, 0);
}

inline unsigned curand(curandState* state) {
  texelscope::xorwowStep(state->v);
  return state->v[4] + (state->d += 362437);
}

inline float curand_uniform(curandState* state) { return curand(state) * 0x1p-32f + 0x1p-33f; }

inline float curand_normal(curandState* state) {
  state->boxmuller_flag = !state->boxmuller_flag;
  if (!state->boxmuller_flag) return state->boxmuller_extra;
  const float radius = sqrtf(-2 * logf(curand_uniform(state))), angle = float(2 * M_PI) * curand_uniform(state);
  state->boxmuller_extra = radius * cosf(angle);
  return radius * sinf(angle);
}
