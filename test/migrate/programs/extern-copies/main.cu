// Without relocatable device code, each translation unit has its own copy of an extern reference.
#include "../kit.h"
#include "shared.h"

texture<int, 1> counts;

static __global__ void twice(float* out) { out[threadIdx.x] = 2 * tex1Dfetch(counts, threadIdx.x); }

int main() {
  float* out = table<float>(4, 0);
  cudaBindTexture(0, counts, table<int>(8, 1), 32);
  bindOther();
  twice<<<1, 4>>>(out);
  show("own", out);
  readOther(out);
  show("other", out);
}
