// Whether a bind that fails keeps the binding before it.
#include "../kit.h"

texture<float, 2> plane;
texture<float> line;

__global__ void read(float* out) {
  out[threadIdx.x] = threadIdx.x < 2 ? tex2D(plane, threadIdx.x, 1) : tex1Dfetch(line, threadIdx.x);
}

int main() {
  float *out = table<float>(4, 0), *data = table<float>(256, 1), *other = table<float>(256, 2);
  for (int fault = 0; fault < 7; fault++) {
    cudaBindTexture2D(0, plane, data, 16, 4, 64);
    cudaBindTexture(0, line, data, 64);
    cudaError_t status = cudaSuccess;
    if (fault == 0) status = cudaBindTexture2D(0, plane, other, 10, 4, 40);
    if (fault == 1) status = cudaBindTexture2D(0, plane, other + 1, 16, 4, 64);
    if (fault == 2) status = cudaBindTextureToArray(plane, picture<int>(4, 4, 3));
    if (fault == 3) status = cudaBindTexture2D(0, plane, other, 20, 4, 64);
    if (fault == 4) status = cudaBindTexture(0, line, other, cudaCreateChannelDesc<int>(), 64);
    if (fault == 5) status = cudaBindTexture(0, line, other + 1, 64);
    if (fault == 6) status = cudaBindTexture2D(0, plane, other, 0, 4, 64);
    read<<<1, 4>>>(out);
    show(cudaGetErrorName(status), out);
  }
}
