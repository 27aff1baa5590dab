#include <algorithm>
#include "../kit.h"

texture<float> open, closed, member;
texture<float, 2> image;

template <class F> __device__ float twice(F f) { return f(0) + 2 * f(1); }

struct Probe {
  int base;
  __device__ float run() const { return twice([this](int i) { return tex1Dfetch(member, base + i); }); }
};

__global__ void apply(float* out) {
  const int i = threadIdx.x;
  const auto byValue = [=](int k) { return tex1Dfetch(open, i + k); };
  const auto byNothing = [](int k) -> float { return tex1Dfetch(closed, k); };
  out[i] = twice(byValue) + 100 * twice(byNothing) + Probe{i}.run() + [i] { return tex2D(image, i + 0.75f, 1); }();
}

int main() {
  float* out = table<float>(4, 0);
  const auto bind = [](texture<float>& target, int seed) { cudaBindTexture(0, target, table<float>(8, seed), 32); };
  const auto launch = [out](const char* label) {
    apply<<<1, 4>>>(out);
    show(label, out);
  };
  bind(open, 1), bind(closed, 2), bind(member, 3);
  cudaBindTextureToArray(image, picture<float>(8, 8, 4));
  launch("first");
  [] { image.filterMode = cudaFilterModeLinear; }();
  bind(closed, 5);
  launch("second");
}
