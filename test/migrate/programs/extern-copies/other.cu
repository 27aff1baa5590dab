#include "../kit.h"
#include "shared.h"

extern texture<int, 1> counts;

static __global__ void read(float* out) { out[threadIdx.x] = tex1Dfetch(counts, threadIdx.x); }
void bindOther() { cudaBindTexture(0, counts, table<int>(8, 2), 32); }
void readOther(float* out) { read<<<1, 4>>>(out); }
