#include <thrust/device_vector.h>
#include <thrust/transform.h>
#include <cstdio>
#include <vector>

struct RateAt {
  cudaTextureObject_t curve;
  __device__ float operator()(float years) const {
    const int i = int(years);
    const float lo = tex1Dfetch<float>(curve, i), hi = tex1Dfetch<float>(curve, i + 1);
    return lo + (years - i) * (hi - lo);
  }
};

template <class T>
cudaTextureObject_t textureOver(thrust::device_vector<T>& v, cudaTextureFilterMode filter) {
  cudaResourceDesc res{};
  res.resType = cudaResourceTypeLinear;
  res.res.linear.devPtr = v.data().get();
  res.res.linear.desc = cudaCreateChannelDesc<T>();
  res.res.linear.sizeInBytes = v.size() * sizeof(T);
  cudaTextureDesc desc{};
  desc.filterMode = filter;
  cudaTextureObject_t tex = 0;
  cudaCreateTextureObject(&tex, &res, &desc, nullptr);
  return tex;
}

int main() {
  thrust::device_vector<float> rates = std::vector<float>{1.f, 2.f, 2.5f, 2.8f};
  thrust::device_vector<float> terms = std::vector<float>{0.25f, 0.75f, 1.5f};
  const RateAt rateAt{textureOver(rates, cudaFilterModePoint)};
  thrust::transform(terms.begin(), terms.end(), terms.begin(), rateAt);
  cudaDeviceSynchronize();
  for (float rate : terms) printf("%.3f\n", rate);
  cudaDestroyTextureObject(rateAt.curve);
}
