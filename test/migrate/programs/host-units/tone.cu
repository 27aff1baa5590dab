#include "tables.h"

static texture<float, 2> tone;

static __global__ void apply(float* out) { out[threadIdx.x] = tex2D(tone, threadIdx.x * 0.4f, 0.3f); }

const textureReference* toneReference() {
  const textureReference* found;
  cudaGetTextureReference(&found, &tone);
  return found;
}

void applyTone(float* out) { apply<<<1, 4>>>(out); }
