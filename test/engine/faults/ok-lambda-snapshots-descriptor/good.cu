#include <cstdio>

__global__ void show(cudaTextureObject_t nearest, cudaTextureObject_t smooth) {
  const int x = threadIdx.x + 1;
  printf("%g %g\n", tex2D<float>(nearest, x, 2), tex2D<float>(smooth, x + 0.75f, 2.5f));
}

int main() {
  float px[16];
  for (int i = 0; i < 16; ++i) px[i] = float(i);
  cudaChannelFormatDesc arrFmt = cudaCreateChannelDesc<float>();
  cudaArray_t arr;
  cudaMallocArray(&arr, &arrFmt, 4, 4);
  cudaMemcpy2DToArray(arr, 0, 0, px, 4 * sizeof(float), 4 * sizeof(float), 4, cudaMemcpyHostToDevice);
  cudaResourceDesc res{};
  res.resType = cudaResourceTypeArray;
  res.res.array.array = arr;
  cudaTextureDesc td{};
  td.addressMode[0] = td.addressMode[1] = cudaAddressModeClamp;
  auto frozen = [&res, td] {
    cudaTextureObject_t t = 0;
    cudaCreateTextureObject(&t, &res, &td, nullptr);
    return t;
  };
  auto live = [&] {
    cudaTextureObject_t t = 0;
    cudaCreateTextureObject(&t, &res, &td, nullptr);
    return t;
  };
  td.filterMode = cudaFilterModeLinear;
  const auto smooth = live(), nearest = frozen();
  show<<<1, 1>>>(nearest, smooth);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  cudaDestroyTextureObject(nearest);
  cudaDestroyTextureObject(smooth);
  cudaFreeArray(arr);
}
