// The reference's type picks the helper, and the kernel's type picks the reference.
#include "../kit.h"
#include "fetch.cuh"

FloatLine floats;
DoubleLine doubles;
texture<unsigned char, 2, cudaReadModeNormalizedFloat> shades;
texture<float, 2> heights;

template <class Real, bool IsCached> __device__ Real load(const Real* data, int i) { return data[i]; }
template <> __device__ float load<float, true>(const float*, int i) { return fetch(floats, i); }
template <> __device__ double load<double, true>(const double*, int i) { return fetch(doubles, i); }

inline cudaError_t cache(const float* data) { return cudaBindTexture(0, floats, data); }
inline cudaError_t cache(const double* data) { return cudaBindTexture(0, doubles, (const int2*)data); }

template <class Real, bool IsCached> __global__ void scale(float* out, const Real* data) {
  out[threadIdx.x] = load<Real, IsCached>(data, threadIdx.x) + cubic(shades, threadIdx.x) + cubic(heights, 1);
}
template __global__ void scale<float, false>(float*, const float*);

template <class Real> void run(float* out, int seed) {
  const Real* data = table<Real>(4, seed);
  scale<Real, false><<<1, 4>>>(out, data);
  show("plain", out);
  cache(data);
  scale<Real, true><<<1, 4>>>(out, nullptr);
  show("cached", out);
}

int main() {
  float* out = table<float>(4, 0);
  cudaBindTextureToArray(shades, picture<unsigned char>(4, 4, 1));
  cudaBindTextureToArray(heights, picture<float>(4, 4, 2));
  run<float>(out, 3);
  run<double>(out, 4);
}
