#include "../kit.h"

texture<float, 2> heights;

struct Slope {
  __device__ float operator()(int x) const { return tex2D(heights, x + 1.5f, 0.5f) - tex2D(heights, x + 0.5f, 0.5f); }
};
struct Flat {
  __device__ float operator()(int) const { return 7; }
};
template <class Inner> struct Doubled {
  Inner inner;
  __device__ float operator()(int x) const { return 2 * inner(x); }
};

template <class Function> __global__ void tabulate(float* out, Function function) { out[threadIdx.x] = function(threadIdx.x); }

int main() {
  float* out = table<float>(4, 0);
  tabulate<<<1, 4>>>(out, Flat());
  show("flat", out);
  cudaBindTextureToArray(heights, picture<float>(32, 2, 6));
  tabulate<<<1, 4>>>(out, Doubled<Slope>());
  show("slope", out);
}
