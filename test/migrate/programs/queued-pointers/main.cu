// Slow kernels behind pointers keep the binding of their launch, on streams that do not wait for one another.
#include "../kit.h"

texture<float> rates;

__global__ void slow(float* out) {
  for (const long long start = clock64(); clock64() - start < 20000000;) {}
  *out = tex1Dfetch(rates, int(*out) % 2);
}

int main() {
  float* out = table<float>(4, 0);
  float* tables[] = {table<float>(2, 1), table<float>(2, 2), table<float>(2, 3), table<float>(2, 4)};
  void (*const kernels[])(float*) = {slow};
  for (int job = 0; job < 4; job++) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaBindTexture(0, rates, tables[job], 8);
    kernels[0]<<<1, 1, 0, stream>>>(out + job);
    cudaUnbindTexture(rates);
  }
  show("queued", out);
}
