texture<TEXEL, 1> NAME(source);

__global__ void NAME(scale)(float* out) { out[threadIdx.x] = 2 * tex1Dfetch(NAME(source), threadIdx.x); }

static void NAME(run)(float* out, int seed) {
  cudaBindTexture(0, NAME(source), table<TEXEL>(4, seed), 4 * sizeof(TEXEL));
  NAME(scale)<<<1, 4>>>(out);
}
