// Times a loop that rebinds before each launch, and a kernel that is all fetches. Written for CUDA 11.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

texture<float, 1> line;
texture<float, 2> plane;

__global__ void stepLine(float* next) { next[threadIdx.x] = tex1Dfetch(line, threadIdx.x) + 1; }
__global__ void stepPlane(float* next) { next[threadIdx.x] = tex2D(plane, threadIdx.x, 0) + 1; }

__global__ void blur(float* out, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int dy = -4; dy <= 4; dy++)
    for (int dx = -4; dx <= 4; dx++) sum += tex2D(plane, x + dx, y + dy);
  out[y * side + x] = sum;
}

template <class Turn> void time(const char* name, int turns, Turn turn) {
  std::vector<double> rounds;
  for (int round = 0; round < 7; round++) {
    const auto start = std::chrono::steady_clock::now();
    for (int index = 0; index < turns; index++) turn(index % 2);
    if (cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess) exit(1);
    rounds.push_back(std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(rounds.begin(), rounds.end());
  printf("%s\t%.3f\n", name, rounds[rounds.size() / 2] / turns);
}

int main() {
  const int side = 2048;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  float* buffers[2];
  cudaArray_t arrays[2];
  for (int index = 0; index < 2; index++) {
    cudaMalloc(&buffers[index], side * side * sizeof(float));
    cudaMallocArray(&arrays[index], &format, side, side);
  }
  time("rebind linear memory and launch", 10000, [&](int from) {
    cudaBindTexture(0, line, buffers[from], side * sizeof(float));
    stepLine<<<1, 256>>>(buffers[!from]);
  });
  time("rebind pitched memory and launch", 10000, [&](int from) {
    cudaBindTexture2D(0, plane, buffers[from], side, side, side * sizeof(float));
    stepPlane<<<1, 256>>>(buffers[!from]);
  });
  time("rebind an array and launch", 10000, [&](int from) {
    cudaBindTextureToArray(plane, arrays[from]);
    stepPlane<<<1, 256>>>(buffers[0]);
  });
  time("9x9 blur of 2048x2048", 50, [&](int) { blur<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(buffers[0], side); });
}
