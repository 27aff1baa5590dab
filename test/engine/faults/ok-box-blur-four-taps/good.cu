#include <cstdio>

__global__ void binomial3x3(cudaTextureObject_t img) {
  const int x = threadIdx.x + 2, y = 3;
  float sum = 0.f;
  for (int dy = 0; dy <= 1; ++dy)
    for (int dx = 0; dx <= 1; ++dx)
      sum += tex2D<float>(img, x + dx, y + dy);  // each tap averages 2x2 texels
  printf("blurred %g\n", 0.25f * sum);
}

int main() {
  float pixels[64];
  for (int i = 0; i < 64; ++i) pixels[i] = i == 27 ? 16.f : 0.f;
  cudaChannelFormatDesc arrFmt = cudaCreateChannelDesc<float>();
  cudaArray_t arr;
  cudaMallocArray(&arr, &arrFmt, 8, 8);
  cudaMemcpy2DToArray(arr, 0, 0, pixels, 8 * sizeof(float), 8 * sizeof(float), 8, cudaMemcpyHostToDevice);
  cudaResourceDesc res{};
  res.resType = cudaResourceTypeArray;
  res.res.array.array = arr;
  cudaTextureDesc td{};
  td.addressMode[0] = td.addressMode[1] = cudaAddressModeClamp;
  td.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t img = 0;
  cudaCreateTextureObject(&img, &res, &td, nullptr);
  binomial3x3<<<1, 2>>>(img);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  cudaDestroyTextureObject(img);
  cudaFreeArray(arr);
}
