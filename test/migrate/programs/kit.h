// What the programs share: small tables on the device, and a way to print what a kernel wrote.
#pragma once
#include <cstdio>
#include <vector>

template <class T> T* table(int count, int seed) {
  std::vector<T> host(count);
  for (int i = 0; i < count; i++) host[i] = T((i * 7 + seed * 13) % 101 + 1);
  T* device;
  cudaMalloc(&device, count * sizeof(T));
  cudaMemcpy(device, host.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

template <class T> cudaArray_t picture(int width, int height, int seed, unsigned flags = 0) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  const int rows = height ? height : 1;
  const size_t pitch = width * sizeof(T);
  cudaArray_t array;
  cudaMallocArray(&array, &format, width, height, flags);
  T* texels = table<T>(width * rows, seed);
  cudaMemcpy2DToArray(array, 0, 0, texels, pitch, pitch, rows, cudaMemcpyDeviceToDevice);
  cudaFree(texels);
  return array;
}

inline void show(const char* label, const float* results, int count = 4) {
  std::vector<float> host(count);
  const cudaError_t launch = cudaGetLastError();
  cudaDeviceSynchronize();
  cudaMemcpy(host.data(), results, count * sizeof(float), cudaMemcpyDeviceToHost);
  printf("%s: %s", label, cudaGetErrorName(launch));
  for (float value : host) printf(" %.9g", value);
  printf("\n");
}
