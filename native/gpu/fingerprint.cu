// Tells whether a kernel changed a buffer, without copying the buffer anywhere.
__device__ unsigned long long sum;

__global__ void fingerprint(const unsigned long long* words, unsigned long long count) {
  unsigned long long mine = 0;
  for (unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    if (words[i]) mine += texelscope::mix(words[i] + texelscope::mix(i));
  }
  for (int by = 16; by > 0; by /= 2) mine += __shfl_down_sync(~0u, mine, by);
  if (threadIdx.x % 32 == 0) atomicAdd(&sum, mine);
}
