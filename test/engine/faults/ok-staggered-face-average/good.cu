#include <cstdio>

constexpr int NX = 4, NY = 2;

// Cell i covers [i, i + 1), so its left face is at x = i.
__global__ void faceFlux(cudaTextureObject_t density, float speed) {
  const int face = threadIdx.x, j = threadIdx.y;
  const float centre = tex2D<float>(density, face + 0.5f, j + 0.5f);
  const float onFace = tex2D<float>(density, face, j + 0.5f);  // mean of the two cells that share the face
  printf("cell %.1f flux %.1f\n", centre, onFace * speed);
}

int main() {
  const float rho[NY][NX] = {{1, 3, 5, 7}, {1, 3, 5, 7}};
  const auto format = cudaCreateChannelDesc<float>();
  cudaArray_t cells;
  cudaMallocArray(&cells, &format, NX, NY);
  cudaMemcpy2DToArray(cells, 0, 0, rho, sizeof rho[0], sizeof rho[0], NY, cudaMemcpyHostToDevice);

  cudaResourceDesc res{};
  res.resType = cudaResourceTypeArray;
  res.res.array.array = cells;
  cudaTextureDesc desc{};
  desc.addressMode[0] = desc.addressMode[1] = cudaAddressModeClamp;
  desc.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t density;
  cudaCreateTextureObject(&density, &res, &desc, nullptr);

  faceFlux<<<1, dim3(NX, 1)>>>(density, 2.f);
  cudaDeviceSynchronize();
  cudaDestroyTextureObject(density);
  cudaFreeArray(cells);
}
