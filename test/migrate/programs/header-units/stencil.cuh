#ifndef STENCIL_CUH
#define STENCIL_CUH

texture<float> field;

static __global__ void own(float* out) { out[threadIdx.x] = tex1Dfetch(field, threadIdx.x); }
static void bindField(const float* data) { cudaBindTexture(0, field, data, 16); }

template <int K> __global__ void common(float* out) { out[threadIdx.x] = K * tex1Dfetch(field, threadIdx.x); }
template <int K> void runCommon(float* out, const float* data) {
  cudaBindTexture(0, field, data, 16);
  common<K><<<1, 4>>>(out);
}

void bindOther(const float* data);
void runOther(float* out, const float* data);
__global__ void remote(float* out);

#endif
