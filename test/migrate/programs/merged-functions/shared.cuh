#pragma once

texture<float> field;

inline void bindField(const float* data) { cudaBindTexture(0, field, data, 16); }
template <int K> __global__ void scale(float* out) { out[threadIdx.x] = K * tex1Dfetch(field, threadIdx.x); }
template <int K> void bindAndScale(float* out, const float* data) {
  cudaBindTexture(0, field, data, 16);
  scale<K><<<1, 4>>>(out);
}

void runOther(float* out);
