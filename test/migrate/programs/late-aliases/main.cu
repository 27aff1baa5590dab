// A kernel behind a pointer, whose sampler fields change by every indirect way.
#include "../kit.h"

texture<float, 2> relief;

__global__ void read(float* out) { out[threadIdx.x] = tex2D(relief, threadIdx.x * 0.4f - 0.1f, 0.7f); }
static void (*const kernel)(float*) = read;

template <class Sampler> void setFilter(Sampler& sampler, cudaTextureFilterMode mode) { sampler.filterMode = mode; }
template <class Sampler> void normalize(Sampler* sampler) { sampler->normalized = 1; }
static void toggle(cudaTextureFilterMode& mode) { mode = cudaTextureFilterMode(!mode); }
static texture<float, 2>& current() { return relief; }

static void run(const char* label, float* out) {
  kernel<<<1, 4>>>(out);
  show(label, out);
}

int main() {
  float* out = table<float>(4, 0);
  cudaBindTextureToArray(relief, picture<float>(4, 4, 1));
  run("as bound", out);
  setFilter(relief, cudaFilterModeLinear);
  run("template", out);
  normalize(&relief);
  run("template pointer", out);
  auto& alias = relief;
  alias.addressMode[0] = cudaAddressModeWrap;
  run("auto", out);
  toggle(relief.filterMode);
  run("lent field", out);
  current().addressMode[0] = cudaAddressModeMirror;
  run("returned", out);
  for (auto& mode : relief.addressMode) mode = cudaAddressModeBorder;
  run("loop", out);
  cudaTextureDesc unrelated = {};
  setFilter(unrelated, cudaFilterModeLinear);
  run("another type", out);
}
