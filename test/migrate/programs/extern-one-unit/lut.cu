#include "../kit.h"
#include "lut.h"

static __global__ void lookUp(float* out) { out[threadIdx.x] = tex1Dfetch(lut, threadIdx.x * 2); }

texture<float, 1> lut;

void apply(float* out) {
  cudaBindTexture(0, lut, table<float>(16, 1), 16 * sizeof(float));
  lookUp<<<1, 4>>>(out);
}
