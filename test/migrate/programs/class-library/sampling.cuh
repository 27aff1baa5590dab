#pragma once

namespace scan {
namespace detail {

static texture<float, cudaTextureType2D> slices;

template <class Weight> struct Sampler {
  Weight weight;
  __device__ float operator()(float x) const;
  __host__ __device__ float scale() const { return weight; }
};

template <class Weight> __device__ float Sampler<Weight>::operator()(float x) const {
  return scale() * tex2D(slices, x, 1.0f);
}

}  // namespace detail
}  // namespace scan
