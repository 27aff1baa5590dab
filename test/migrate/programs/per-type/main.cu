#include "../kit.h"

texture<float, 1> floats;
texture<int, 1> ints;

template <class T> __device__ T fetch(int i);
template <> __device__ float fetch<float>(int i) { return tex1Dfetch(floats, i); }
template <> __device__ int fetch<int>(int i) { return tex1Dfetch(ints, i); }

template <class T> const textureReference* referenceFor();
template <> const textureReference* referenceFor<float>() { return &floats; }
template <> const textureReference* referenceFor<int>() { return &ints; }

template <class T> __global__ void halve(float* out) { out[threadIdx.x] = fetch<T>(threadIdx.x) / 2; }

template <class T> void run(float* out, int seed) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaBindTexture(0, referenceFor<T>(), table<T>(8, seed), &format, 8 * sizeof(T));
  halve<T><<<1, 4>>>(out);
  show("halved", out);
}

int main() {
  float* out = table<float>(4, 0);
  run<float>(out, 1);
  run<int>(out, 2);
}
