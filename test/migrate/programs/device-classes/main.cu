// Fetches in constructors, virtual methods, operators and behind device function pointers.
#include "../kit.h"

texture<float> weights, biases, gains, offsets, scales;

struct Sample {
  float value;
  __device__ explicit Sample(int i) : value(tex1Dfetch(weights, i)) {}
};
struct Term { __device__ virtual float at(int i) const = 0; };
struct Bias : Term { __device__ float at(int i) const override { return tex1Dfetch(biases, i); } };
struct Gain {
  int index;
  __device__ operator float() const { return tex1Dfetch(gains, index); }
};
__device__ float operator*(Sample sample, int i) { return sample.value * tex1Dfetch(scales, i); }

__device__ float shifted(int i) { return tex1Dfetch(offsets, i); }
__device__ float plain(int i) { return i; }
__device__ float (*choices[])(int) = {shifted, plain};

__global__ void mix(float* out) {
  const int i = threadIdx.x;
  const Bias bias;
  const Term& term = bias;
  out[i] = Sample(i) * i + term.at(i) + Gain{i} + choices[i % 2](i);
}

int main() {
  float* out = table<float>(4, 0);
  int seed = 0;
  for (int turn = 0; turn < 2; turn++) {
    for (auto* each : {&weights, &biases, &gains, &offsets, &scales}) cudaBindTexture(0, *each, table<float>(4, ++seed));
    mix<<<1, 4>>>(out);
    show("mix", out);
  }
}
