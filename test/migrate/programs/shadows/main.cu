// Other things that have a reference's name, at the fetch and at the launch.
#include "../kit.h"

__global__ void early(float* out);
static void launchEarly(float* out) { early<<<1, 4>>>(out); }

texture<float> input;
namespace lut { texture<float> gamma; }
namespace { texture<float> hidden; }

__device__ float helper(int i) { return tex1Dfetch(input, i) + tex1Dfetch(hidden, i); }
__global__ void early(float* out) { out[threadIdx.x] = tex1Dfetch(input, threadIdx.x); }
__global__ void shadowed(float* out, const float* input) { out[threadIdx.x] = input[0] + helper(threadIdx.x); }
__global__ void rooted(float* out, float gamma) {
  const int hidden = 2;
  out[threadIdx.x] = gamma * tex1Dfetch(lut::gamma, threadIdx.x) + hidden * helper(0);
}
__global__ void imported(float* out) {
  using lut::gamma;
  out[threadIdx.x] = tex1Dfetch(gamma, threadIdx.x);
}

struct Stage {
  float *input, hidden;
  void run(float* out) { shadowed<<<1, 4>>>(out, input); }
};
struct Later : Stage { void again(float* out) { shadowed<<<1, 4>>>(out, input + 1); } };

int main() {
  float* out = table<float>(4, 0);
  cudaBindTexture(0, input, table<float>(4, 1));
  cudaBindTexture(0, lut::gamma, table<float>(4, 2));
  cudaBindTexture(0, hidden, table<float>(4, 3));
  float* input = table<float>(4, 4);
  launchEarly(out);
  show("early", out);
  shadowed<<<1, 4>>>(out, input);
  show("local", out);
  Later stage;
  stage.input = input;
  stage.run(out);
  show("member", out);
  stage.again(out);
  show("inherited", out);
  const float lut = 3;
  rooted<<<1, 4>>>(out, lut);
  show("rooted", out);
  imported<<<1, 4>>>(out);
  show("imported", out);
}
