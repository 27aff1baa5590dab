#include "../kit.h"
#include "binder.h"

texture<float, 2> left, right;

Binder::Binder(const textureReference& target, cudaArray_t array) : target_(const_cast<textureReference*>(&target)) {
  cudaBindTextureToArray(target_, array, &target_->channelDesc);
}
Binder::~Binder() { cudaUnbindTexture(target_); }
void Binder::smooth(bool isOn) {
  if (isOn) target_->filterMode = cudaFilterModeLinear;
  else target_->filterMode = cudaFilterModePoint;
}

struct Row {
  float y;
  __device__ float operator[](int x) const { return tex2D(right, x + 0.8f, y); }
};

__global__ void difference(float* out, Row row) { out[threadIdx.x] = tex2D(left, threadIdx.x + 0.8f, 0.5f) - 1000 * row[threadIdx.x]; }

int main() {
  float* out = table<float>(4, 0);
  textureReference* both[] = {&left, &right};
  for (int seed = 1; seed < 3; seed++) {
    Binder first(*both[0], picture<float>(8, 8, seed)), second(right, picture<float>(8, 8, seed + 5));
    difference<<<1, 4>>>(out, Row{1.5f});
    show("as bound", out);
    first.smooth(seed == 1);
    second.smooth(seed == 1);
    difference<<<1, 4>>>(out, Row{1.5f});
    show("toggled", out);
    for (int axis = 0; axis < 2; axis++) right.addressMode[axis] = cudaAddressModeBorder;
    difference<<<1, 4>>>(out, Row{8.25f});
    show("border", out);
  }
}
