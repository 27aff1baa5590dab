#include "../kit.h"
#include "sampling.cuh"
#include "volume.h"

namespace scan {

template <class Sampler> __global__ void projection(float* out, const Sampler sampler) {
  out[threadIdx.x] = sampler(threadIdx.x + 0.25f) + sampler.operator()(1.25f);
}

Volume::Volume(int seed) : array(picture<float>(4, 4, seed)) {}
void Volume::smooth(bool isOn) const { detail::slices.filterMode = isOn ? cudaFilterModeLinear : cudaFilterModePoint; }
void Volume::project(float* out) const {
  if (cudaBindTextureToArray(detail::slices, array) != cudaSuccess) return;
  projection<<<1, 4>>>(out, detail::Sampler<int>{2});
}

}  // namespace scan
