#include "../kit.h"

#define CHECK(call) do { if ((call) != cudaSuccess) return 1; } while (0)

texture<float> data;
__global__ void copy(float* out) { out[threadIdx.x] = tex1Dfetch(data, threadIdx.x); }

int main() {
  int device = 0;
  cudaDeviceProp properties;
  CHECK(cudaGetDeviceProperties(&properties, device));
  printf("clock %d, overlap %d, mode %d\n", properties.clockRate > 0, properties.deviceOverlap, properties.computeMode);
  cudaDeviceProp again;
  if (cudaGetDeviceProperties(&again, 0) != cudaSuccess) return 1;
  printf("wide %d\n", again.maxTexture1DLinear > 1 << 20);

  float* out = table<float>(4, 0);
  cudaBindTexture(0, data, table<float>(8, 1));
  copy<<<1, 4>>>(out);
  CHECK(cudaThreadSynchronize());
  show("copy", out);
  cudaThreadExit();
}
