// Device code that picks one of several references as it runs.
#include "../kit.h"

typedef texture<float, 2> Image;
Image even, odd;
texture<int> low, high;

__device__ float corner(const Image image, int x) { return tex2D(image, x + 0.75f, 1.0f); }
template <class Reference> __device__ int second(Reference reference) { return tex1Dfetch(reference, 1); }

template <bool IsOdd> __global__ void pick(float* out, bool isHigh) {
  const int i = threadIdx.x;
  out[i] = corner(IsOdd ? odd : even, i) + 1000 * tex1Dfetch(isHigh ? high : low, i) + second(low);
}

int main() {
  float* out = table<float>(4, 0);
  odd.filterMode = cudaFilterModeLinear;
  for (int i = 0; i < 2; i++) {
    cudaBindTextureToArray(i ? odd : even, picture<float>(8, 8, i));
    cudaBindTexture(0, i ? &high : &low, table<int>(4, i + 2), &low.channelDesc, 16);
  }
  pick<true><<<1, 4>>>(out, false);
  show("odd, low", out);
  pick<false><<<1, 4>>>(out, true);
  show("even, high", out);
}
