#include "../kit.h"

template <class T> struct Column {
  typedef texture<T, cudaTextureType1D> Reference;
  static Reference ref;
  static void use(const T* data, int count) { cudaBindTexture(0, ref, data, count * sizeof(T)); }
  static __device__ T at(int i) { return tex1Dfetch(ref, i); }
};
template <class T> typename Column<T>::Reference Column<T>::ref;

template <class T> struct Plane { static texture<T, 2> image; };
template <class T> texture<T, 2> Plane<T>::image(0, cudaFilterModeLinear);

template <class T> __global__ void sum(float* out) {
  out[threadIdx.x] = Column<T>::at(threadIdx.x) + 1000 * Column<short>::at(threadIdx.x);
}

__global__ void blend(float* out) { out[threadIdx.x] = tex2D(Plane<float>::image, threadIdx.x + 0.75f, 1.25f); }

int main() {
  float* out = table<float>(4, 0);
  Column<float>::use(table<float>(8, 1), 8);
  Column<int>::use(table<int>(8, 2), 3);
  Column<short>::use(table<short>(8, 3), 8);
  sum<float><<<1, 4>>>(out);
  show("float", out);
  sum<int><<<1, 4>>>(out);
  show("int", out);
  cudaBindTextureToArray(Plane<float>::image, picture<float>(8, 8, 4));
  blend<<<1, 4>>>(out);
  show("smooth", out);
  Plane<float>::image.filterMode = cudaFilterModePoint;
  blend<<<1, 4>>>(out);
  show("sharp", out);
}
