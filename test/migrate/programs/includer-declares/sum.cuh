// Each file that includes this declares `values` first, with a type of its own.
static __device__ float pairSum(int i) { return tex1Dfetch(values, i) + tex1Dfetch(values, i + 1); }
static __global__ void sums(float* out) { out[threadIdx.x] = pairSum(threadIdx.x); }
