#include "lut.h"

texture<float, 1> lut;

static __global__ void lookUp(float* out) { out[threadIdx.x] = tex1Dfetch(lut, threadIdx.x * 2); }

void apply(float* out) { lookUp<<<1, 4>>>(out); }
