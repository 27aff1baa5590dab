#include "../kit.h"

texture<float> first;
texture<short, 1, cudaReadModeNormalizedFloat> second;

extern "C" __global__ void plain(float* out) { out[threadIdx.x] = tex1Dfetch(first, threadIdx.x); }

namespace filters {
__global__ void scaled(float* out, float by) { out[threadIdx.x] = by * tex1Dfetch(second, threadIdx.x); }
__global__ void scaled(float* out) { out[threadIdx.x] = tex1Dfetch(first, threadIdx.x) + tex1Dfetch(second, 0); }
}

extern "C" void load(int seed) {
  cudaBindTexture(0, first, table<float>(4, seed));
  cudaBindTexture(0, second, table<short>(4, seed + 1));
}
