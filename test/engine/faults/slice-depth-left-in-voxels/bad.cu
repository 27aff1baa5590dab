#include <cstdio>
#include <vector>

struct ViewerParams {
  cudaTextureObject_t volume;
  int3 dims;
};
__constant__ ViewerParams viewer;

__global__ void drawSlice(int pixels) {
  const int slice = blockIdx.x;
  const float u = (threadIdx.x + 0.5f) / pixels;
  const float v = (threadIdx.y + 0.5f) / pixels;
  const float w = slice + 0.5f;
  const float density = tex3D<float>(viewer.volume, u, v, w);
  if (threadIdx.x == 0 && threadIdx.y == 0) printf("slice %d: %.0f\n", slice, density);
}

int main() {
  const cudaExtent extent{4, 4, 4};
  std::vector<float> voxels(64);
  for (int i = 0; i < 64; ++i) voxels[i] = 100.f * (i / 16);
  const auto format = cudaCreateChannelDesc<float>();
  cudaArray_t array;
  cudaMalloc3DArray(&array, &format, extent);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(voxels.data(), 4 * sizeof(float), 4, 4);
  copy.dstArray = array;
  copy.extent = extent;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);

  const cudaResourceDesc res{.resType = cudaResourceTypeArray, .res{.array{array}}};
  const cudaTextureDesc desc{
      .addressMode{cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp},
      .filterMode = cudaFilterModeLinear,
      .normalizedCoords = 1,
  };
  ViewerParams params{0, {4, 4, 4}};
  cudaCreateTextureObject(&params.volume, &res, &desc, nullptr);
  cudaMemcpyToSymbol(viewer, &params, sizeof params);
  drawSlice<<<4, dim3(6, 6)>>>(6);
  cudaDeviceSynchronize();
  cudaDestroyTextureObject(params.volume);
  cudaFreeArray(array);
}
