// Binds before main, unbinds after it, and works from several threads that each pick their device.
#include <mutex>
#include <thread>
#include "../kit.h"

texture<float> direct, pointed;

__global__ void readDirect(float* out) { out[threadIdx.x] = tex1Dfetch(direct, threadIdx.x); }
__global__ void readPointed(float* out) { out[threadIdx.x] += tex1Dfetch(pointed, threadIdx.x); }

static struct Setup {
  Setup() { cudaBindTexture(0, direct, table<float>(4, 1)), cudaBindTexture(0, pointed, table<float>(4, 2)); }
  ~Setup() { cudaUnbindTexture(direct), cudaUnbindTexture(pointed); }
} setup;

static std::mutex turn;

static void work(float* out, int seed) {
  cudaSetDevice(0);
  for (int round = 0; round < 200; round++) {
    std::lock_guard<std::mutex> lock(turn);
    if (seed) cudaBindTexture(0, direct, table<float>(4, seed + round));
    readDirect<<<1, 4, 0, cudaStreamPerThread>>>(out);
    (*&readPointed)<<<1, 4, 0, cudaStreamPerThread>>>(out);
  }
  void* arguments[] = {&out};
  cudaLaunchKernel((void*)readPointed, dim3(1), dim3(4), arguments, 0, cudaStreamPerThread);
  cudaStreamSynchronize(cudaStreamPerThread);
}

int main() {
  float* out = table<float>(16, 0);
  work(out, 0);
  std::thread workers[3];
  for (int i = 1; i < 4; i++) workers[i - 1] = std::thread(work, out + 4 * i, i);
  for (auto& worker : workers) worker.join();
  show("all", out, 16);
}
