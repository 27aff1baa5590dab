#include <thrust/device_vector.h>
#include <thrust/transform.h>
#include <cstdio>

template <class Texel>
struct RedOf {
  cudaTextureObject_t palette;
  __device__ float operator()(int index) const {
    return tex1Dfetch<Texel>(palette, index).x;
  }
};

int main() {
  thrust::device_vector<uchar4> colours(4, make_uchar4(51, 102, 153, 255));
  thrust::device_vector<int> indices(3, 2);
  thrust::device_vector<float> red(3);

  cudaResourceDesc res{};
  res.resType = cudaResourceTypeLinear;
  res.res.linear.devPtr = thrust::raw_pointer_cast(colours.data());
  res.res.linear.desc = cudaCreateChannelDesc<uchar4>();
  res.res.linear.sizeInBytes = colours.size() * sizeof(uchar4);
  cudaTextureDesc desc{};
  desc.readMode = cudaReadModeNormalizedFloat;
  cudaTextureObject_t palette;
  cudaCreateTextureObject(&palette, &res, &desc, nullptr);

  thrust::transform(indices.begin(), indices.end(), red.begin(), RedOf<uchar4>{palette});
  cudaDeviceSynchronize();
  printf("red %.3f\n", float(red[0]));
  cudaDestroyTextureObject(palette);
}
