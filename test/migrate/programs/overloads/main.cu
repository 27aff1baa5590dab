#include "../kit.h"

typedef unsigned char Pixel;
texture<Pixel, 2, cudaReadModeNormalizedFloat> gray;
texture<float, 2> depth;
texture<int2, 1> packed;
texture<float, 1> plain;

template <class T, enum cudaTextureReadMode Mode>
__device__ float centre(texture<T, 2, Mode> image, int x) { return tex2D(image, x + 0.5f, 0.5f); }

__device__ double load(texture<int2, 1> t, int i) { int2 v = tex1Dfetch(t, i); return v.x * 1000 + v.y; }
__device__ float load(texture<float, 1> t, int i) { return tex1Dfetch(t, i); }

template <class Source> __device__ float neighbours(Source source, int i) { return load(source, i) + load(source, i + 1); }

template <class T, int D, cudaTextureReadMode Mode> void attach(texture<T, D, Mode>* t, cudaArray_t array) {
  t->addressMode[0] = cudaAddressModeBorder;
  cudaBindTextureToArray(*t, array);
}

__global__ void probe(float* out) {
  out[0] = centre(gray, 2) + centre(gray, -1);
  out[1] = centre(depth, 3);
  out[2] = neighbours(packed, 1);
  out[3] = neighbours(plain, 1);
}

int main() {
  float* out = table<float>(4, 0);
  attach(&gray, picture<Pixel>(8, 8, 1));
  attach(&depth, picture<float>(8, 8, 2));
  cudaBindTexture(0, packed, table<int>(16, 3), 64);
  cudaBindTexture(0, plain, table<float>(16, 4), 64);
  probe<<<1, 1>>>(out);
  show("probe", out);
}
