// Sampler fields change while the reference is still bound to what has been freed.
#include "../kit.h"

texture<float, 2> indirect, direct;

__global__ void readIndirect(float* out) { out[threadIdx.x] = tex2D(indirect, threadIdx.x + 0.75f, 1); }
__global__ void readDirect(float* out, bool isOn) { out[threadIdx.x] = isOn ? tex2D(direct, threadIdx.x + 0.75f, 1) : 1; }

static void choose(int turn) {
  indirect.filterMode = direct.filterMode = turn % 2 ? cudaFilterModeLinear : cudaFilterModePoint;
}

int main() {
  float* out = table<float>(4, 0);
  void* arguments[] = {&out};
  for (int turn = 0; turn < 6; turn++) {
    choose(turn);
    readDirect<<<1, 4>>>(out, false);
    show("off", out);
    cudaArray_t array = picture<float>(8, 8, turn);
    float* memory = table<float>(64, turn + 9);
    for (const textureReference* each : {&indirect, &direct}) {
      if (turn < 3) cudaBindTextureToArray(each, array, &each->channelDesc);
      else cudaBindTexture2D(0, each, memory, &each->channelDesc, 8, 8, 32);
    }
    cudaLaunchKernel((const void*)readIndirect, 1, 4, arguments, 0, 0);
    show("indirect", out);
    readDirect<<<1, 4>>>(out, true);
    show("direct", out);
    cudaFreeArray(array);
    cudaFree(memory);
  }
}
