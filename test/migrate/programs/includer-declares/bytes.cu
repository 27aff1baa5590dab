#include "../kit.h"

texture<unsigned char, 1, cudaReadModeNormalizedFloat> values;
#include "sum.cuh"

void sumBytes(float* out) {
  cudaBindTexture(0, values, table<unsigned char>(8, 2));
  sums<<<1, 4>>>(out);
}
