#include <cstdio>
#include "arena.h"

__global__ void show(cudaTextureObject_t tex) { printf("%g\n", tex1Dfetch<float>(tex, 6)); }

int main() {
  Arena arena(1 << 16);
  cudaMemset(arena.take<char>(37), 0, 37);
  float *values = arena.take<float>(7);
  float host[7];
  for (int i = 0; i < 7; ++i) host[i] = static_cast<float>(i);
  cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
  cudaResourceDesc res{};
  res.resType = cudaResourceTypeLinear;
  res.res.linear.devPtr = values;
  res.res.linear.desc = cudaCreateChannelDesc<float>();
  res.res.linear.sizeInBytes = sizeof host;
  cudaTextureDesc td{};
  cudaTextureObject_t tex = 0;
  cudaCreateTextureObject(&tex, &res, &td, nullptr);
  show<<<1, 1>>>(tex);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  cudaDestroyTextureObject(tex);
}
