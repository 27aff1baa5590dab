// Launches kernels of another file, which it declares itself, and has a reference with one of their names.
#include "../kit.h"

extern "C" {
__global__ void plain(float*);
void load(int);
}
namespace filters {
extern __global__ void scaled(float*, float);
extern __global__ void scaled(float*);
}

texture<float> first;
static __global__ void own(float* out) { out[threadIdx.x] = tex1Dfetch(first, threadIdx.x); }

int main() {
  using namespace filters;
  float* out = table<float>(4, 0);
  cudaBindTexture(0, first, table<float>(4, 9));
  for (int seed = 1; seed < 3; seed++) {
    load(seed);
    plain<<<1, 4>>>(out);
    show("plain", out);
    scaled<<<1, 4>>>(out, 2);
    show("scaled", out);
    filters::scaled<<<1, 4>>>(out);
    show("overload", out);
    own<<<1, 4>>>(out);
    show("own", out);
  }
}
