// What someone without Texelscope rebuilds and runs after each edit: the benchmark's kernel in a whole program.
#include <cstdio>
#include <vector>

__global__ void k(cudaTextureObject_t t, float* out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * 1024 + x] = tex2D<float>(t, x * 0.9f + y * 0.1f, y + 0.5f);
}

int main() {
  const int side = 1024, rowBytes = side * sizeof(float);
  std::vector<float> image(side * side, 1);
  cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {};
  cudaMallocArray(&resource.res.array.array, &channels, side, side);
  cudaMemcpy2DToArray(resource.res.array.array, 0, 0, image.data(), rowBytes, rowBytes, side, cudaMemcpyHostToDevice);
  cudaTextureDesc sampler = {};
  sampler.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &sampler, nullptr);
  float* out;
  cudaMalloc(&out, side * rowBytes);
  k<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(texture, out);
  return cudaMemcpy(image.data(), out, side * rowBytes, cudaMemcpyDeviceToHost);
}
