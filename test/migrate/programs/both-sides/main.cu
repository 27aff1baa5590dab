// One function serves the GPU through a texture and the CPU through a pointer.
#include "../kit.h"

texture<float> curve;
static float hostCurve[4] = {1, 2, 3, 4};

__host__ __device__ inline float lookUp(int i) {
#ifdef __CUDA_ARCH__
  return tex1Dfetch(curve, i);
#else
  return hostCurve[i];
#endif
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 350
#define LOAD(pointer, reference, i) __ldg(pointer + i)
#else
#define LOAD(pointer, reference, i) tex1Dfetch(reference, i)
#endif

texture<float> cached, older;

__host__ __device__ float graded(int i) { return 2 * lookUp(i); }

__device__ float ancient(const float* data, int i) {
#if __CUDA_ARCH__ < 200
  return tex1Dfetch(older, i);
#else
  return data[i];
#endif
}

__global__ void grade(float* out, const float* data) {
  out[threadIdx.x] = graded(threadIdx.x) + LOAD(data, cached, threadIdx.x) + ancient(data, 1);
}

int main() {
  float *out = table<float>(4, 0), *data = table<float>(4, 2);
  cudaBindTexture(0, curve, table<float>(4, 1), 16);
  cudaBindTexture(0, cached, data, 16);
  cudaBindTexture(0, older, data, 16);
  grade<<<1, 4>>>(out, data);
  show("device", out);
  printf("host: %g\n", graded(2));
}
