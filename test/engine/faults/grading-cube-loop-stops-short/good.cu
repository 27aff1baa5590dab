#include <cstdio>

template <int Dims>
struct ClampedLinear : cudaTextureDesc {
  ClampedLinear() : cudaTextureDesc{} {
    for (int axis = 0; axis < Dims; ++axis)
      addressMode[axis] = cudaAddressModeClamp;
    filterMode = cudaFilterModeLinear;
    normalizedCoords = 1;
  }
};

constexpr int N = 4;

__global__ void grade(cudaTextureObject_t cube, float3 rgb, float exposure) {
  auto coord = [=](float c) { return (c * exposure * (N - 1) + 0.5f) / N; };
  const float4 out = tex3D<float4>(cube, coord(rgb.x), coord(rgb.y), coord(rgb.z));
  printf("%.2f %.2f %.2f\n", out.x, out.y, out.z);
}

int main() {
  float4 identity[N * N * N];
  for (int i = 0; i < N * N * N; ++i) identity[i] = make_float4(i % N / 3.f, i / N % N / 3.f, i / (N * N) / 3.f, 1.f);
  const auto format = cudaCreateChannelDesc<float4>();
  cudaMemcpy3DParms copy{};
  copy.extent = make_cudaExtent(N, N, N);
  cudaArray_t array;
  cudaMalloc3DArray(&array, &format, copy.extent);
  copy.dstArray = array;
  copy.srcPtr = make_cudaPitchedPtr(identity, N * sizeof(float4), N, N);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);

  cudaResourceDesc res{};
  res.resType = cudaResourceTypeArray;
  res.res.array.array = array;
  const ClampedLinear<3> sampler;
  cudaTextureObject_t cube;
  cudaCreateTextureObject(&cube, &res, &sampler, nullptr);
  grade<<<1, 1>>>(cube, make_float3(1.f, 1.f, 1.f), 1.2f);
  cudaDeviceSynchronize();
  cudaDestroyTextureObject(cube);
  cudaFreeArray(array);
}
