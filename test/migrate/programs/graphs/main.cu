// A launch that is captured in a graph.
#include "../kit.h"

texture<float> samples;

__global__ void add(float* out) { out[threadIdx.x] += tex1Dfetch(samples, threadIdx.x); }

int main() {
  setbuf(stdout, nullptr);
  float *out = table<float>(4, 0), *first = table<float>(4, 1), *second = table<float>(4, 2);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaBindTexture(0, samples, first, 16);
  for (int turn = 0; turn < 2; turn++) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    if (turn == 1) printf("bind: %s\n", cudaGetErrorName(cudaBindTexture(0, samples, second, 16)));
    add<<<1, 4, 0, stream>>>(out);
    printf("capture: %s\n", cudaGetErrorName(cudaStreamEndCapture(stream, &graph)));
    if (graph && cudaGraphInstantiateWithFlags(&ready, graph, 0) == cudaSuccess) cudaGraphLaunch(ready, stream);
    show("replayed", out);
  }
}
