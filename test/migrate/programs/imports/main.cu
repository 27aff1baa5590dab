// References that reach other namespaces through using declarations, directives and aliases.
#include "../kit.h"

namespace store { inline namespace v1 { texture<float> direct, pointed; } }
namespace deep { namespace er { texture<int> counts; } }
namespace shallow = deep::er;
using store::direct;
using store::pointed;

namespace kernels {
using namespace deep::er;
__global__ void add(float* out) { out[threadIdx.x] = tex1Dfetch(direct, threadIdx.x) + tex1Dfetch(counts, 1); }
__global__ void copy(float* out) { out[threadIdx.x] = tex1Dfetch(pointed, threadIdx.x); }
}

int main() {
  using shallow::counts;
  using kernels::add;
  float* out = table<float>(4, 0);
  cudaBindTexture(0, direct, table<float>(4, 1));
  cudaBindTexture(0, pointed, table<float>(4, 2));
  cudaBindTexture(0, counts, table<int>(4, 3));
  add<<<1, 4>>>(out);
  show("add", out);
  const auto kernel = kernels::copy;
  kernel<<<1, 4>>>(out);
  show("copy", out);
}
