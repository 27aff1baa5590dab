#include <cstdio>
#include <algorithm>
#include <array>

struct Level { float *mem; cudaTextureObject_t tex; };

__global__ void step(cudaTextureObject_t older, cudaTextureObject_t now, float *next) {
  const int i = threadIdx.x;
  next[i] = 2 * tex1Dfetch<float>(now, i) - tex1Dfetch<float>(older, i) + 1;
}

int main() {
  std::array<Level, 3> t;
  std::generate(t.begin(), t.end(), [] {
    float *mem;
    cudaMalloc(&mem, 8 * sizeof(float));
    cudaMemset(mem, 0, 8 * sizeof(float));
    cudaResourceDesc res{};
    res.resType = cudaResourceTypeLinear;
    res.res.linear.devPtr = mem;
    res.res.linear.desc = cudaCreateChannelDesc<float>();
    res.res.linear.sizeInBytes = 8 * sizeof(float);
    cudaTextureDesc td{};
    cudaTextureObject_t tex = 0;
    cudaCreateTextureObject(&tex, &res, &td, nullptr);
    return Level{mem, tex};
  });
  for (int n = 0; n < 100; ++n) {
    step<<<1, 8>>>(t[0].tex, t[1].tex, t[2].mem);
    std::rotate(t.begin(), t.begin() + 1, t.end());
  }
  float v;
  cudaMemcpy(&v, t[1].mem, sizeof v, cudaMemcpyDeviceToHost);
  printf("%g\n", v);
  std::for_each(t.begin(), t.end(), [](Level l) { cudaDestroyTextureObject(l.tex); cudaFree(l.mem); });
}
