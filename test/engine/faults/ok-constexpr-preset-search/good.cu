#include <cstdio>
#include <array>
#include <string_view>

struct Preset { std::string_view name; cudaTextureAddressMode mode; bool unit; };
constexpr std::array<Preset, 3> kPresets{{
  {"pixels", cudaAddressModeClamp, false}, {"tile", cudaAddressModeWrap, true}, {"fold", cudaAddressModeMirror, true}}};

constexpr Preset find(std::string_view name) {
  for (const auto &p : kPresets)
    if (p.name == name) return p;
  return kPresets.front();
}

static cudaTextureObject_t make(cudaArray_t arr, std::string_view name) {
  const auto [label, mode, unit] = find(name);
  cudaResourceDesc res{};
  res.resType = cudaResourceTypeArray;
  res.res.array.array = arr;
  cudaTextureDesc td{};
  for (auto &axis : td.addressMode) axis = mode;
  td.normalizedCoords = unit;
  cudaTextureObject_t tex = 0;
  cudaCreateTextureObject(&tex, &res, &td, nullptr);
  return tex;
}

__global__ void show(cudaTextureObject_t fold, cudaTextureObject_t pixels) {
  printf("%g %g\n", tex2D<float>(fold, 1.3f, -0.2f), tex2D<float>(pixels, threadIdx.x + 2, 3));
}

int main() {
  float px[16];
  for (int i = 0; i < 16; ++i) px[i] = float(i);
  cudaChannelFormatDesc arrFmt = cudaCreateChannelDesc<float>();
  cudaArray_t arr;
  cudaMallocArray(&arr, &arrFmt, 4, 4);
  cudaMemcpy2DToArray(arr, 0, 0, px, 4 * sizeof(float), 4 * sizeof(float), 4, cudaMemcpyHostToDevice);
  const auto fold = make(arr, "fold"), pixels = make(arr, "pixels");
  show<<<1, 1>>>(fold, pixels);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  cudaDestroyTextureObject(fold);
  cudaDestroyTextureObject(pixels);
  cudaFreeArray(arr);
}
