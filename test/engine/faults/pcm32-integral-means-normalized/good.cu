#include <cstdint>
#include <cstdio>
#include <span>
#include <type_traits>

template <class S>
constexpr bool kHardwareScaled = std::is_integral_v<S> && sizeof(S) <= 2;

template <class S>
__global__ void level(cudaTextureObject_t pcm, int i) {
  if constexpr (kHardwareScaled<S>) printf("%.3f\n", tex1Dfetch<float>(pcm, i));
  else if constexpr (std::is_integral_v<S>) printf("%.3f\n", tex1Dfetch<S>(pcm, i) / 2147483648.f);
  else printf("%.3f\n", tex1Dfetch<S>(pcm, i));
}

template <class S>
void meter(std::span<const S> samples) {
  S* device;
  cudaMalloc(&device, samples.size_bytes());
  cudaMemcpy(device, samples.data(), samples.size_bytes(), cudaMemcpyHostToDevice);
  cudaResourceDesc res{};
  res.resType = cudaResourceTypeLinear;
  res.res.linear = {device, cudaCreateChannelDesc<S>(), samples.size_bytes()};
  cudaTextureDesc desc{};
  if constexpr (kHardwareScaled<S>) desc.readMode = cudaReadModeNormalizedFloat;
  cudaTextureObject_t pcm{};
  if (cudaError_t e = cudaCreateTextureObject(&pcm, &res, &desc, nullptr); e != cudaSuccess) {
    puts(cudaGetErrorName(e));
  } else {
    level<S><<<1, 1>>>(pcm, 1);
    cudaDeviceSynchronize();
    cudaDestroyTextureObject(pcm);
  }
  cudaFree(device);
}

int main() {
  const int16_t cd[] = {0, 16384};
  const int32_t studio[] = {0, 1 << 30};
  meter<int16_t>(cd);
  meter<int32_t>(studio);
}
