// A launch that would filter an integer read fails, and its kernel does not run.
#include "../kit.h"

texture<int, 2> labels;
texture<unsigned char, 1> codes(0, cudaFilterModeLinear);

__global__ void addLabels(float* out) { out[threadIdx.x] += 1000 + tex2D(labels, threadIdx.x, 1); }
__global__ void addCodes(float* out) { out[threadIdx.x] += 1000 + tex1Dfetch(codes, threadIdx.x); }

int main() {
  float* out = table<float>(4, 0);
  labels.filterMode = cudaFilterModeLinear;
  printf("%s\n", cudaGetErrorName(cudaBindTextureToArray(labels, picture<int>(4, 4, 1))));
  addLabels<<<1, 4>>>(out);
  show("linear", out);
  labels.filterMode = cudaFilterModePoint;
  addLabels<<<1, 4>>>(out);
  show("point", out);
  labels.filterMode = cudaFilterModeLinear;
  if (out) addLabels<<<1, 4>>>(out);
  else puts("no memory");
  show("linear again", out);
  cudaUnbindTexture(labels);

  printf("%s\n", cudaGetErrorName(cudaBindTexture(0, codes, table<unsigned char>(4, 2), 4)));
  addCodes<<<1, 4>>>(out);
  show("memory", out);
}
