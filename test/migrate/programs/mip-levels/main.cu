#include "../kit.h"

texture<float, 2> pyramid;
surface<void, 2> level;

__global__ void fill(int seed) { surf2Dwrite(float(seed * 50 + threadIdx.x * 3 + threadIdx.y), level, threadIdx.x * 4, threadIdx.y); }
__global__ void read(float* out) { out[threadIdx.x] = tex2DLod(pyramid, 0.3f, 1.2f, threadIdx.x * 0.7f); }

int main() {
  float* out = table<float>(4, 0);
  cudaMipmappedArray_t levels;
  cudaArray_t each;
  cudaMallocMipmappedArray(&levels, &pyramid.channelDesc, make_cudaExtent(8, 8, 0), 4, cudaArraySurfaceLoadStore);
  for (int index = 0; index < 4; index++) {
    cudaGetMipmappedArrayLevel(&each, levels, index);
    cudaBindSurfaceToArray(level, each);
    fill<<<1, dim3(8 >> index, 8 >> index)>>>(index);
  }
  printf("%s\n", cudaGetErrorName(cudaBindTextureToMipmappedArray(pyramid, levels)));
  for (int step = 0; step < 9; step++) {
    if (step == 1) pyramid.maxMipmapLevelClamp = 3;
    if (step == 2) pyramid.normalized = 1;
    if (step == 3) pyramid.mipmapFilterMode = cudaFilterModeLinear;
    if (step == 4) pyramid.filterMode = cudaFilterModeLinear;
    if (step == 5) pyramid.mipmapLevelBias = 0.4f;
    if (step == 6) pyramid.minMipmapLevelClamp = 1;
    if (step == 7) pyramid.maxAnisotropy = 8, pyramid.disableTrilinearOptimization = 1;
    if (step == 8) cudaBindTextureToArray(pyramid, each);
    read<<<1, 4>>>(out);
    show("levels", out);
  }
}
