// Static members that are reached through an object, a base class and a specialisation.
#include "../kit.h"

template <class T> struct Store { static texture<T, 1> cells; };
template <class T> texture<T, 1> Store<T>::cells;

template <class T> struct Palette {
  static texture<T, 2> colours;
  void load(int seed) { cudaBindTextureToArray(colours, picture<float>(4, 4, seed)); }
  __device__ float at(float x) const { return tex2D(colours, x, 1); }
};
template <class T> texture<T, 2> Palette<T>::colours;

template <class T> struct Reader : Store<T> {
  __device__ T operator()(int i) const { return tex1Dfetch(Store<T>::cells, i); }
};

template <class T> __global__ void paint(float* out, Reader<T> reader, Palette<float> palette) {
  out[threadIdx.x] = 1000 * reader(threadIdx.x) + palette.at(threadIdx.x + 0.75f);
}

template <class T> void run(float* out, int seed) {
  Palette<float> palette;
  palette.load(seed);
  palette.colours.filterMode = seed % 2 ? cudaFilterModeLinear : cudaFilterModePoint;
  cudaBindTexture(0, &Store<T>::cells, table<T>(4, seed), &Store<T>::cells.channelDesc, 4 * sizeof(T));
  paint<<<1, 4>>>(out, Reader<T>(), palette);
  show("paint", out);
  cudaUnbindTexture(palette.colours);
}

int main() {
  float* out = table<float>(4, 0);
  run<float>(out, 1);
  run<unsigned char>(out, 2);
}
