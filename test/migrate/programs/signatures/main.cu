#include "../kit.h"

texture<float, 1> a, b, c, d;
__device__ float stash[4];

namespace lattice {
__device__ float pick(int i, float scale = 2);
__device__ float pick(int i, float scale) { return scale * tex1Dfetch(a, i); }
__device__ float pick(float x) { return x; }
}
using namespace lattice;

__device__ float first(void) { return pick(0) + pick(0.5f); }
__device__ float total(int n) { return n < 0 ? 0 : tex1Dfetch(a, n) + total(n - 1); }
template <class... Index> __device__ float sumOf(Index... i) {
  const float values[] = {tex1Dfetch(a, i)...};
  return values[0] + values[sizeof...(i) - 1];
}

struct Base { __device__ float base(int i) const { return tex1Dfetch(a, i); } };
template <class T> struct Derived : Base {
  __device__ T get(int i) const;
};
template <class T> __device__ T Derived<T>::get(int i) const { return this->base(i) + base(i + 1); }

struct Cell {
  float value;
  __device__ Cell(int i) : value(tex1Dfetch(b, i)) {}
};

__global__ void noArguments() { stash[threadIdx.x] = first(); }

template <class T>
__global__ void __launch_bounds__(32) gather(T* out,
                                             int a_count) {
  auto near = [&](int i) { return tex1Dfetch(a, i); };
  out[0] = stash[0] + near(1);
  out[1] = total(a_count);
  out[2] = sumOf(1, 2, 3);
  out[3] = Derived<float>().get(2) + Cell(3).value;
}
template __global__ void gather<float>(float*, int);

__global__ void byAddress(float* out) { out[threadIdx.x] = tex1Dfetch(c, threadIdx.x); }

__host__ __device__ float either(const float* host, int i) {
#ifdef __CUDA_ARCH__
  return tex1Dfetch(d, i);
#else
  return host[i];
#endif
}
__global__ void shadowed(float* out, int a) { out[threadIdx.x] = either(0, a) + pick(a); }

int main() {
  float* out = table<float>(4, 0);
  cudaBindTexture(0, a, table<float>(8, 1), 32);
  cudaBindTexture(0, b, table<float>(8, 2), 32);
  cudaBindTexture(0, c, table<float>(8, 3), 32);
  cudaBindTexture(0, d, table<float>(8, 4), 32);
  cudaFuncSetCacheConfig(gather<float>, cudaFuncCachePreferL1);
  noArguments<<<1, 4>>>();
  gather<<<1, 1>>>(out, 3);
  show("gather", out);
  void* arguments[] = {&out};
  cudaLaunchKernel((const void*)byAddress, 1, 4, arguments, 0, 0);
  show("by address", out);
  const float host[] = {2};
  shadowed<<<1, 4>>>(out, either(host, 0));
  show("shadowed", out);
}
