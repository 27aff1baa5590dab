// Methods and functions that only a template's instantiation picks.
#include "../kit.h"

texture<float> dense;
texture<int2> packed;

namespace sources {
struct Dense { __device__ float load(int i) const { return tex1Dfetch(dense, i); } };
struct Packed {
  template <class T> __device__ T as(int i) const { return T(tex1Dfetch(packed, i).y); }
  __device__ float load(int i) const { return this->template as<float>(i); }
};
struct Raw {
  const float* data;
  __host__ __device__ float load(int i) const { return data[i]; }
};
__device__ inline float head(Dense) { return tex1Dfetch(dense, 0); }
__device__ inline float head(Packed) { return tex1Dfetch(packed, 0).x; }
__device__ inline float head(Raw raw) { return *raw.data; }
}

template <class Derived> struct Doubling {
  __device__ float twice(int i) const { return 2 * static_cast<const Derived*>(this)->once(i); }
};
struct Doubled : Doubling<Doubled> { __device__ float once(int i) const { return tex1Dfetch(dense, i); } };

template <int N> struct Unrolled { static __device__ float sum() { return tex1Dfetch(dense, N) + Unrolled<N - 1>::sum(); } };
template <> struct Unrolled<0> { static __device__ float sum() { return 0; } };

__device__ float descend(int depth) { return depth ? tex1Dfetch(dense, depth) + descend(depth - 1) : 0; }

template <class Source> __global__ void __launch_bounds__(32) gather(float* out, Source source) {
  const int i = threadIdx.x;
  decltype(source.load(i)) value = source.load(i);
  out[i] = value + head(source) + Doubled().twice(i) + Unrolled<2>::sum() + descend(i);
}

int main() {
  float* out = table<float>(4, 0);
  cudaBindTexture(0, dense, table<float>(4, 1));
  cudaBindTexture(0, packed, table<int>(8, 2));
  cudaFuncSetCacheConfig(gather<sources::Dense>, cudaFuncCachePreferL1);
  gather<<<1, 4>>>(out, sources::Dense());
  show("dense", out);
  gather<<<1, 4>>>(out, sources::Packed());
  show("packed", out);
  gather<<<1, 4>>>(out, sources::Raw{table<float>(4, 3)});
  show("raw", out);
}
