// Parameter and argument lists in every layout.
#include "../kit.h"

texture<float> a;
texture<float, 2> b(0, cudaFilterModeLinear, cudaAddressModeClamp, cudaCreateChannelDesc<float>());
__device__ float results[4];

__device__ auto trailing(int i) -> float { return tex1Dfetch(a, i); }
template <class... Indexes> __device__ float all(Indexes... each) {
  const float parts[] = {trailing(each)...};
  return parts[0] + parts[sizeof...(each) - 1];
}
__device__ float defaulted(int i = 1, float by = 2);
__device__ float defaulted(int i, float by) { return by * tex2D(b, i + 0.25f, 1); }
__device__ float norm(int i) { return tex1Dfetch(a, i); }

__global__ void nothing(void) { results[threadIdx.x] = defaulted() + defaulted(threadIdx.x) + all(0, 1, 2); }

#ifdef WIDE
__global__ void armed(double* out
#else
__global__ void armed(float* out  // where the results go
#endif
#ifndef NO_GAIN
                      , int gain /* at least 1 */
#endif
) {
  struct Local { __device__ float at(int i) const { return tex2D(b, i, 2); } };
  const double legs[] = {3, 4};
  out[threadIdx.x] = gain * results[threadIdx.x] + Local().at(threadIdx.x) + norm(1) + norm(2, legs);
}

__global__ void optional(float* out, int index = 2) { out[0] = trailing(index); }

int main() {
  float* out = table<float>(4, 0);
  cudaBindTexture(0, a, table<float>(4, 1));
  cudaBindTextureToArray(b, picture<float>(4, 4, 2));
  if (out) nothing << <1, 4 >> > ( );
  else nothing<<<1, 1>>>(/* nothing */);
  armed<<<dim3(1), dim3(4)>>>(out,  // results
                              3     // gain
  );
  show("armed", out);
  for (int i = 0; i < 2; i++) optional<<<1, 1>>>(out + i), optional<<<1, 1>>>(out + 2 + i, i);
  show("optional", out);
}
