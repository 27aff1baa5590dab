#include <cstdio>
#include "usage.h"

__global__ void bump(cudaSurfaceObject_t s, int shift) {
  const int x = threadIdx.x << shift;
  const float v = surf2Dread<float>(s, x, 1) + 1;
  surf2Dwrite(v, s, x, 1);
  if (threadIdx.x == 3) printf("%g\n", v);
}

int main() {
  float arrHost[4 * 4];
  for (int i = 0; i < 4 * 4; ++i) arrHost[i] = static_cast<float>(i);
  const auto arrFmt = cudaCreateChannelDesc<float>();
  cudaArray_t arr;
  cudaMallocArray(&arr, &arrFmt, 4, 4, arrayFlags({Usage::Sampled, Usage::Storage}));
  cudaMemcpy2DToArray(arr, 0, 0, arrHost, 4 * sizeof(float), 4 * sizeof(float), 4, cudaMemcpyHostToDevice);
  cudaResourceDesc res{};
  res.resType = cudaResourceTypeArray;
  res.res.array.array = arr;
  cudaSurfaceObject_t surface = 0;
  cudaCreateSurfaceObject(&surface, &res);
  bump<<<1, 4>>>(surface, 2);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  cudaDestroySurfaceObject(surface);
  cudaFreeArray(arr);
}
