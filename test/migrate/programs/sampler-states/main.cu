// Every mix of sampler fields, set after the bind, on each kind of resource.
#include "../kit.h"

texture<float, 1> line;
texture<float, 2> plane;
texture<unsigned char, 2, cudaReadModeNormalizedFloat> shades;
texture<unsigned char, 1, cudaReadModeNormalizedFloat> bytes;

__global__ void read(float* out) {
  const float x = threadIdx.x * 0.83f - 1.2f;
  atomicAdd(out, (threadIdx.x + 1) * rintf(256 * tex1D(line, x)));
  atomicAdd(out + 1, (threadIdx.x + 1) * rintf(256 * tex2D(plane, x, 1.1f - x)));
  atomicAdd(out + 2, (threadIdx.x + 1) * rintf(65536 * tex2D(shades, x, 0.3f)));
  atomicAdd(out + 3, (threadIdx.x + 1) * rintf(65536 * tex1Dfetch(bytes, threadIdx.x - 2)));
}

template <class Texture> void set(Texture& target, int state) {
  target.normalized = state & 1 ? 2 : 0;
  target.filterMode = state & 2 ? cudaFilterModeLinear : cudaFilterModePoint;
  for (int axis = 0; axis < 3; axis++) target.addressMode[axis] = cudaTextureAddressMode(((state >> 2) + axis) % 4);
  target.sRGB = state >> 4;
}

int main() {
  float* out = table<float>(4, 0);
  cudaBindTextureToArray(line, picture<float>(8, 0, 1));
  cudaBindTexture2D(0, plane, table<float>(64, 2), 8, 8, 32);
  cudaBindTextureToArray(shades, picture<unsigned char>(8, 8, 3));
  cudaBindTexture(0, bytes, table<unsigned char>(8, 4), 8);
  for (int state = 0; state < 32; state++) {
    set(line, state), set(plane, state), set(shades, state), set(bytes, state);
    cudaMemset(out, 0, 16);
    read<<<1, 12>>>(out);
    show("sums", out);
  }
}
