#include "stencil.cuh"

__global__ void remote(float* out) { out[threadIdx.x] = -tex1Dfetch(field, threadIdx.x); }
void bindOther(const float* data) { bindField(data); }
void runOther(float* out, const float* data) { runCommon<3>(out, data); }
