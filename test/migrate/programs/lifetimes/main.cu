#include <thread>
#include "../kit.h"

texture<float, 2> frame;
texture<float, 1> line(0, cudaFilterModeLinear, cudaAddressModeBorder);
texture<float, 1> memory;

__global__ void readFrame(float* out) { out[threadIdx.x] = tex2D(frame, threadIdx.x + 0.5f, 1.5f); }
__global__ void readLine(float* out) { out[threadIdx.x] = tex1D(line, threadIdx.x * 2.75f); }
__global__ void readMemory(float* out) { out[threadIdx.x] = tex1Dfetch(memory, threadIdx.x); }

int main() {
  float* out = table<float>(4, 0);
  for (int turn = 0; turn < 5000; turn++) {
    cudaArray_t array = picture<float>(8 + turn % 3 * 300, 4, turn);
    cudaBindTextureToArray(frame, array);
    readFrame<<<1, 4>>>(out);
    if (turn % 1249 == 0) show("fresh array", out);
    cudaFreeArray(array);
  }
  cudaBindTextureToArray(line, picture<float>(8, 0, 1));
  readLine<<<1, 4>>>(out);
  show("border in one dimension", out);

  std::thread([] { cudaBindTexture(0, memory, table<float>(8, 2), 32); }).join();
  std::thread([=] { readMemory<<<1, 4>>>(out); }).join();
  show("bound by another thread", out);

  for (int life = 0; life < 2; life++) {
    cudaDeviceReset();
    out = table<float>(4, 0);
    cudaBindTexture(0, memory, table<float>(8, 3 + life), 32);
    readMemory<<<1, 4>>>(out);
    show("after a reset", out);
  }
}
