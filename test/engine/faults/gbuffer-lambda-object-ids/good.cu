#include <cstdio>
#include <vector>

struct GBuffer { cudaTextureObject_t depth, objectId; };

__global__ void pick(GBuffer g, float x, float y) {
  printf("object %u at depth %.2f\n", tex2D<unsigned>(g.objectId, x, y), tex2D<float>(g.depth, x, y));
}

int main() {
  constexpr int W = 8, H = 8;
  std::vector<cudaArray_t> storage;

  auto bind = [&]<class T>(const std::vector<T>& plane, bool interpolate = true) {
    const auto format = cudaCreateChannelDesc<T>();
    cudaArray_t array;
    cudaMallocArray(&array, &format, W, H);
    cudaMemcpy2DToArray(array, 0, 0, plane.data(), W * sizeof(T), W * sizeof(T), H, cudaMemcpyHostToDevice);
    storage.push_back(array);
    cudaResourceDesc res{.resType = cudaResourceTypeArray, .res = {.array = {array}}};
    cudaTextureDesc desc{.addressMode = {cudaAddressModeClamp, cudaAddressModeClamp},
                         .filterMode = interpolate ? cudaFilterModeLinear : cudaFilterModePoint};
    cudaTextureObject_t tex = 0;
    if (auto e = cudaCreateTextureObject(&tex, &res, &desc, nullptr)) puts(cudaGetErrorName(e));
    return tex;
  };

  std::vector<float> depths(W * H, 2.5f);
  std::vector<unsigned> ids(W * H, 70001u);
  GBuffer g;
  g.depth = bind(depths);
  g.objectId = bind(ids, false);
  pick<<<1, 1>>>(g, 3.3f, 4.8f);
  cudaDeviceSynchronize();
  cudaDestroyTextureObject(g.depth);
  cudaDestroyTextureObject(g.objectId);
  for (cudaArray_t a : storage) cudaFreeArray(a);
}
