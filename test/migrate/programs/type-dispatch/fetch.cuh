#pragma once

typedef texture<float, 1> FloatLine;
typedef texture<int2, 1> DoubleLine;

static __device__ __forceinline__ float fetch(FloatLine line, int i) { return tex1Dfetch(line, i); }
static __device__ __forceinline__ double fetch(DoubleLine line, int i) {
  const int2 halves = tex1Dfetch(line, i);
  return __hiloint2double(halves.y, halves.x);
}

template <class T, cudaTextureReadMode Mode>
__device__ float cubic(texture<T, 2, Mode> image, float x) { return tex2D(image, x, 1) - tex2D(image, x + 1, 1) / 2; }
