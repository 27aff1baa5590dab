// Needs relocatable device code under CUDA 11.
#include "../kit.h"
#include "lut.h"

static __global__ void negate(float* out) { out[threadIdx.x] = -tex1Dfetch(lut, threadIdx.x); }

int main() {
  float* out = table<float>(4, 0);
  cudaBindTexture(0, lut, table<float>(16, 1), 16 * sizeof(float));
  apply(out);
  show("there", out);
  negate<<<1, 4>>>(out);
  show("here", out);
}
