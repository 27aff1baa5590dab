// Macros that stand for a reference's name, its type, a bind, a fetch or a qualifier.
#include "../kit.h"

#define KERNEL extern "C" __global__ void
#define HELPER(Type) static __device__ __forceinline__ Type
#define IMAGE_TYPE texture<float, 2>
#define DECLARE_LINE(Type) static texture<Type, 1, cudaReadModeElementType>
#define CURRENT frames
#define BIND cudaBindTexture
#define READ tex1Dfetch
#define PIXEL(x, y) tex2D(image, (x) + 0.75f, (y) + 0.5f)
#define BLUR(x) (PIXEL(x, 1) + PIXEL(x + 1, 2))
#define FIRST READ(CURRENT, 0)
#define ARGUMENTS float* out, int gain
#define PASS out, gain
#define SMOOTH(t) do { (t).filterMode = cudaFilterModeLinear; (t).addressMode[0] = cudaAddressModeBorder; } while (0)
#define TWICE(expression) ((expression) + (expression))

IMAGE_TYPE image;
DECLARE_LINE(int) frames;
DECLARE_LINE(short) steps;

HELPER(float) blurred(int x) { return BLUR(x); }
HELPER(void) store(ARGUMENTS) { out[threadIdx.x] += gain * TWICE(READ(steps, threadIdx.x)); }

KERNEL filter(ARGUMENTS) {
  out[threadIdx.x] = TWICE(blurred(threadIdx.x)) + FIRST;
  store(PASS);
}

int main() {
  float* out = table<float>(4, 0);
  const int gain = 3;
  cudaBindTextureToArray(image, picture<float>(4, 4, 1));
  BIND(0, CURRENT, table<int>(4, 2));
  BIND(0, steps, table<short>(4, 3));
  filter<<<1, 4>>>(PASS);
  show("sharp", out);
  SMOOTH(image);
  filter<<<1, 4>>>(PASS);
  show("smooth", out);
}
