#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform.h>
#include "../kit.h"

texture<float, 1> curve;

__device__ float sample(float x) { return tex1D(curve, x); }
struct Grade { __device__ float operator()(int i) const { return sample(i * 1.3f); } };
__global__ void direct(float* out) { out[threadIdx.x] = sample(threadIdx.x * 0.7f); }

int main() {
  float* out = table<float>(4, 0);
  const thrust::counting_iterator<int> first(0);
  for (int turn = 0; turn < 3; turn++) {
    if (turn != 1) cudaBindTextureToArray(curve, picture<float>(4, 0, turn));
    else curve.filterMode = cudaFilterModeLinear;
    thrust::transform(thrust::device, first, first + 4, out, Grade());
    show("library", out);
    direct<<<1, 4>>>(out);
    show("direct", out);
  }
}
