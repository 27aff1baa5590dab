// What each kind of bind returns, and what a kernel then reads.
#include "../kit.h"

texture<float, 1> line;
texture<float, 2> plane;
surface<void, 2> canvas;
__device__ float resident[300];

__global__ void readLine(float* out, int last) { out[threadIdx.x] = tex1Dfetch(line, threadIdx.x * last / 3); }
__global__ void readPlane(float* out) { out[threadIdx.x] = tex2D(plane, threadIdx.x * 5.25f, 1.5f); }

static float* out;

static bool took(const char* label, cudaError_t status) {
  printf("%s: %s, then %s\n", label, cudaGetErrorName(status), cudaGetErrorName(cudaGetLastError()));
  return status == cudaSuccess;
}

static void linear(const char* label, cudaError_t status, int last = 3) {
  if (!took(label, status)) return;
  readLine<<<1, 4>>>(out, last);
  show(" reads", out);
}

static void pitched(const char* label, cudaError_t status) {
  if (!took(label, status)) return;
  readPlane<<<1, 4>>>(out);
  show(" reads", out);
}

int main() {
  out = table<float>(4, 0);
  float* data = table<float>(1000, 1);
  size_t offset = 7;
  took("offset before a bind", cudaGetTextureAlignmentOffset(&offset, line));
  took("unbind before a bind", cudaUnbindTexture(line));
  linear("no size", cudaBindTexture(0, line, data), 999);
  linear("no size, just past the end", cudaBindTexture(0, line, data), 1001);
  linear("no size, from the middle", cudaBindTexture(0, line, data + 128), 872);
  linear("size 0", cudaBindTexture(0, line, data, 0));
  linear("size 0 at an offset", cudaBindTexture(&offset, line, data + 3, 0));
  linear("part of an element", cudaBindTexture(0, line, data, 10));
  linear("less than an element", cudaBindTexture(0, line, data, 2));
  linear("too long", cudaBindTexture(0, line, data, 1 << 20), 1200);
  linear("far too long", cudaBindTexture(0, line, data, size_t(1) << 40), 999);
  linear("odd byte", cudaBindTexture(&offset, line, (char*)data + 2, 64));
  printf("offset %zu\n", offset);
  linear("no offset asked", cudaBindTexture(0, line, data + 8, 64));
  took("offset after a failure", cudaGetTextureAlignmentOffset(&offset, line));
  printf("offset %zu\n", offset);
  linear("null", cudaBindTexture(0, line, nullptr, 64));
  float onHost[4];
  linear("host memory", cudaBindTexture(&offset, line, onHost, 16));

  float *managed, *mapped, *symbol, *huge;
  cudaMallocManaged(&managed, 4000);
  cudaHostAlloc(&mapped, 4000, cudaHostAllocMapped);
  cudaGetSymbolAddress((void**)&symbol, resident);
  cudaMalloc(&huge, size_t(5) << 30);
  for (float* each : {managed, mapped, symbol, huge}) {
    cudaMemcpy(each, data, 1200, cudaMemcpyDefault);
    linear("other memory", cudaBindTexture(&offset, line, each), 299);
  }
  took("over the width limit", cudaBindTexture(0, line, huge, size_t(9) << 29));

  pitched("pitch 64", cudaBindTexture2D(0, plane, data, 16, 4, 64));
  pitched("pitch 40", cudaBindTexture2D(0, plane, data, 10, 4, 40));
  pitched("one row", cudaBindTexture2D(0, plane, data, 10, 1, 40));
  pitched("one row, pitch 0", cudaBindTexture2D(0, plane, data, 10, 1, 0));
  pitched("wider than its pitch", cudaBindTexture2D(0, plane, data, 20, 4, 64));
  pitched("no width", cudaBindTexture2D(0, plane, data, 0, 4, 64));
  pitched("no height", cudaBindTexture2D(0, plane, data, 16, 0, 64));
  pitched("taller than its memory", cudaBindTexture2D(0, plane, data, 16, 400, 64));
  pitched("too tall", cudaBindTexture2D(0, plane, huge, 16, 70000, 64));
  pitched("at an offset", cudaBindTexture2D(&offset, plane, data + 4, 8, 4, 64));
  pitched("full rows at an offset", cudaBindTexture2D(&offset, plane, data + 20, 16, 4, 64));
  pitched("no offset asked", cudaBindTexture2D(0, plane, data + 16, 16, 4, 64));

  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  pitched("array", cudaBindTextureToArray(plane, picture<float>(16, 4, 2)));
  offset = 7;
  took("offset of an array", cudaGetTextureAlignmentOffset(&offset, plane));
  printf("offset %zu\n", offset);
  pitched("array of one dimension", cudaBindTextureToArray(plane, picture<float>(16, 0, 3)));
  took("null array", cudaBindTextureToArray(plane, nullptr));
  took("null array with a format", cudaBindTextureToArray(&plane, nullptr, &format));
  took("surface without the flag", cudaBindSurfaceToArray(canvas, picture<float>(4, 4, 1)));
  took("surface", cudaBindSurfaceToArray(canvas, picture<float>(4, 4, 1, cudaArraySurfaceLoadStore)));
  took("surface of another format",
       cudaBindSurfaceToArray(canvas, picture<int>(4, 4, 1, cudaArraySurfaceLoadStore), format));
  printf("surface format %d %d\n", canvas.channelDesc.x, canvas.channelDesc.f);
}
