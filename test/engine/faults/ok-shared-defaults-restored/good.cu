#include <cstdio>
#include <utility>

static cudaTextureDesc defaults{.addressMode = {cudaAddressModeClamp, cudaAddressModeClamp}, .filterMode = cudaFilterModeLinear};

template <class T> struct Override {
  T &slot, saved;
  Override(T &s, T v) : slot(s), saved(std::exchange(s, v)) {}
  ~Override() { slot = saved; }
};
cudaTextureObject_t exact(cudaArray_t arr) {
  Override point(defaults.filterMode, cudaFilterModePoint);
  cudaResourceDesc res{};
  res.resType = cudaResourceTypeArray;
  res.res.array.array = arr;
  cudaTextureObject_t tex;
  cudaCreateTextureObject(&tex, &res, &defaults, nullptr);
  return tex;
}
__global__ void show(cudaTextureObject_t tex) { printf("%d\n", tex2D<int>(tex, 2, 2)); }

int main() {
  int arrHost[4 * 4];
  for (int i = 0; i < 4 * 4; ++i) arrHost[i] = static_cast<int>(i);
  const auto arrFmt = cudaCreateChannelDesc<int>();
  cudaArray_t arr;
  cudaMallocArray(&arr, &arrFmt, 4, 4);
  cudaMemcpy2DToArray(arr, 0, 0, arrHost, 4 * sizeof(int), 4 * sizeof(int), 4, cudaMemcpyHostToDevice);
  const auto tex = exact(arr);
  show<<<1, 1>>>(tex);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  cudaDestroyTextureObject(tex);
  cudaFreeArray(arr);
}
