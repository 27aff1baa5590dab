#include <cstdio>

constexpr int kStops = 8, kMaps = 4;

struct Atlas {
  cudaTextureObject_t tex;
  float invRows;
};

__global__ void colourise(Atlas atlas, int map, float value) {
  const float u = (value * (kStops - 1) + 0.5f) / kStops;
  const float v = (map + 0.5f) * atlas.invRows;
  const float4 c = tex2D<float4>(atlas.tex, u, v);
  printf("map %d: %.2f %.2f\n", map, c.x, c.y);
}

static void openAtlas(cudaArray_const_t array, Atlas* atlas) {
  cudaResourceDesc res = {cudaResourceTypeArray};
  res.res.array.array = const_cast<cudaArray_t>(array);
  cudaTextureDesc desc = {};
  desc.normalizedCoords = true;
  desc.filterMode = cudaFilterModeLinear;
  desc.addressMode[0] = cudaAddressModeClamp;
  desc.addressMode[1] = cudaAddressModeClamp;
  cudaCreateTextureObject(&atlas->tex, &res, &desc, nullptr);
  atlas->invRows = 1.0f / kMaps;
}

int main() {
  float4 stops[kMaps][kStops];
  for (int m = 0; m < kMaps; ++m)
    for (int s = 0; s < kStops; ++s) stops[m][s] = make_float4(m % 2, s / 7.f, 0, 1);
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
  cudaArray_t array;
  cudaMallocArray(&array, &format, kStops, kMaps);
  cudaMemcpy2DToArray(array, 0, 0, stops, sizeof stops[0], sizeof stops[0], kMaps, cudaMemcpyHostToDevice);
  Atlas atlas;
  openAtlas(array, &atlas);
  for (int map = 1; map < 3; ++map) colourise<<<1, 1>>>(atlas, map, 0.3f);
  cudaDeviceSynchronize();
  cudaDestroyTextureObject(atlas.tex);
  cudaFreeArray(array);
}
