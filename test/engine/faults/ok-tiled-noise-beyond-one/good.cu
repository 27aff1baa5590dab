#include <cstdio>

struct Sampling {
  cudaTextureDesc desc{};
  Sampling with(cudaTextureAddressMode mode) const {
    Sampling next = *this;
    next.desc.addressMode[0] = next.desc.addressMode[1] = mode;
    return next;
  }
  Sampling unit() const { Sampling next = *this; next.desc.normalizedCoords = 1; return next; }
  Sampling linear() const { Sampling next = *this; next.desc.filterMode = cudaFilterModeLinear; return next; }
  Sampling repeat() const { return with(cudaAddressModeWrap).unit(); }
};

__global__ void fbm(cudaTextureObject_t noise) {
  const float x = (threadIdx.x + 0.5f) * 0.37f, y = 5.3f;
  float sum = 0;
  for (int octave = 1; octave <= 8; octave *= 2) sum += tex2D<float>(noise, x * octave, y * octave) / octave;
  printf("%.3f\n", sum);
}

int main() {
  const float lattice[] = {0.1f, 0.9f, 0.6f, 0.3f};
  const auto format = cudaCreateChannelDesc<float>();
  cudaArray_t array;
  cudaMallocArray(&array, &format, 2, 2);
  cudaMemcpy2DToArray(array, 0, 0, lattice, 2 * sizeof(float), 2 * sizeof(float), 2, cudaMemcpyHostToDevice);
  cudaResourceDesc res{};
  res.resType = cudaResourceTypeArray;
  res.res.array.array = array;
  const Sampling sampling = Sampling().repeat().linear();
  cudaTextureObject_t noise;
  cudaCreateTextureObject(&noise, &res, &sampling.desc, nullptr);
  fbm<<<1, 4>>>(noise);
  cudaDeviceSynchronize();
  cudaDestroyTextureObject(noise);
  cudaFreeArray(array);
}
