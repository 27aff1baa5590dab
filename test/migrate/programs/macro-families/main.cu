#include "../kit.h"

#define FETCH(t, i) tex1Dfetch(t, i)
#define RUN(kernel) kernel<<<1, 4>>>(out); show(#kernel, out)
#define NAME(n) tex_##n
#define cuda(call) do { if (cuda##call != cudaSuccess) printf("failed\n"); } while (0)

#define PER_TYPE(type)                                                                     \
  texture<type, 1> tex_##type;                                                             \
  struct Reader_##type {                                                                   \
    __device__ type read(int i) const { return tex1Dfetch(tex_##type, i); }                \
  };                                                                                       \
  void bind_##type(int seed) { cudaBindTexture(0, tex_##type, table<type>(8, seed), 8 * sizeof(type)); }
PER_TYPE(float)
PER_TYPE(short)

#define MODULE(name, seed)                                                                 \
  static texture<int, 1> name;                                                             \
  __global__ void name##_kernel(float* out) { out[threadIdx.x] = tex1Dfetch(name, threadIdx.x); } \
  void name##_run(float* out) {                                                            \
    cudaBindTexture(0, name, table<int>(8, seed), 32);                                     \
    name##_kernel<<<1, 4>>>(out);                                                          \
  }
MODULE(alpha, 3)
MODULE(beta, 4)

texture<int, 1> NAME(ids);
texture<float, 1> weights;
texture<unsigned, 1> masks;

template <class Reader> __global__ void copy(float* out) { out[threadIdx.x] = Reader().read(threadIdx.x); }
__global__ void weigh(float* out) { out[threadIdx.x] = FETCH(NAME(ids), threadIdx.x) * FETCH(weights, threadIdx.x); }
__global__ void clear(float* out) { out[threadIdx.x] = 0; }
template <int Shift> __global__ void mask(float* out) { out[threadIdx.x] = FETCH(masks, threadIdx.x) << Shift; }

#define RUN_MASK(shift) case shift: mask<shift><<<1, 4>>>(out); break;

int main() {
  float* out = table<float>(4, 0);
  bind_float(1);
  bind_short(2);
  RUN(copy<Reader_float>);
  RUN(copy<Reader_short>);
  alpha_run(out);
  show("alpha", out);
  beta_run(out);
  show("beta", out);
  cuda(BindTexture(0, NAME(ids), table<int>(8, 5), 32));
  cuda(BindTexture(0, weights, table<float>(8, 6), 32));
  cuda(BindTexture(0, masks, table<unsigned>(8, 7), 32));
  RUN(weigh);
  RUN(clear);
  for (int shift = 1; shift < 3; shift++) {
    switch (shift) { RUN_MASK(1) RUN_MASK(2) }
    show("mask", out);
  }
  cuda(UnbindTexture(weights));
}
