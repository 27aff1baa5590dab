#include "../kit.h"

#ifndef PRECISION
#define PRECISION 1
#endif

#if PRECISION == 2
typedef double Real;
texture<int2, 1> field;
__device__ Real at(int i) { int2 v = tex1Dfetch(field, i); return __hiloint2double(v.y, v.x); }
#else
typedef float Real;
texture<float, 1> field;
__device__ Real at(int i) { return tex1Dfetch(field, i); }
#endif

#ifdef CACHED
texture<int, 1> order;
#define ORDER(i) tex1Dfetch(order, i)
#define SET_ORDER(p) cudaBindTexture(0, order, p, 32)
#else
__device__ const int* order;
#define ORDER(i) order[i]
#define SET_ORDER(p) cudaMemcpyToSymbol(order, &p, sizeof p)
#endif

__device__ int slot() { return ORDER(threadIdx.x) % 8; }
__global__ void shuffle(float* out) { out[threadIdx.x] = at(slot()); }

int main() {
  float* out = table<float>(4, 0);
  int* indices = table<int>(8, 1);
  SET_ORDER(indices);
  cudaBindTexture(0, field, table<Real>(8, 2), 8 * sizeof(Real));
  shuffle<<<1, 4>>>(out);
  show("shuffle", out);
}
