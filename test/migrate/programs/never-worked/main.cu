// References as members, elements and kernel arguments. No CUDA ran this; each line prints what its twin does.
#include "../kit.h"

texture<float, 2> plain;
texture<float, 2> levels[2];

class Image {
 public:
  explicit Image(cudaArray_t array) { cudaBindTextureToArray(pixels, array); }
  ~Image() { cudaUnbindTexture(pixels); }
  void smooth() { pixels.filterMode = cudaFilterModeLinear; }
  __device__ float at(float x) const { return tex2D(pixels, x, 1); }
  texture<float, 2> pixels;
};
struct Pair { texture<float, 2> sides[2]; };

__global__ void twin(float* out) { out[threadIdx.x] = tex2D(plain, threadIdx.x + 0.75f, 1); }
__global__ void member(float* out, Image image) { out[threadIdx.x] = image.at(threadIdx.x + 0.75f); }
__global__ void element(float* out, int i) { out[threadIdx.x] = tex2D(levels[i], threadIdx.x + 0.75f, 1); }
__global__ void both(float* out, Pair pair) { out[threadIdx.x] = tex2D(pair.sides[1], threadIdx.x + 0.75f, 1); }
__global__ void argument(float* out, texture<float, 2> source) { out[threadIdx.x] = tex2D(source, threadIdx.x + 0.75f, 1); }

int main() {
  float* out = table<float>(4, 0);
  const cudaArray_t array = picture<float>(4, 4, 1);
  Image image(array);
  Pair pair;
  texture<float, 2> local;
  cudaBindTextureToArray(plain, array);
  cudaBindTextureToArray(local, array);
  for (int i = 0; i < 2; i++) {
    cudaBindTextureToArray(levels[i], i ? array : picture<float>(4, 4, 2));
    cudaBindTextureToArray(pair.sides[i], i ? array : picture<float>(4, 4, 3));
  }
  for (int turn = 0; turn < 2; turn++) {
    twin<<<1, 4>>>(out);
    show("twin", out);
    member<<<1, 4>>>(out, image);
    show("member", out);
    element<<<1, 4>>>(out, 1);
    show("element", out);
    both<<<1, 4>>>(out, pair);
    show("element of a member", out);
    argument<<<1, 4>>>(out, local);
    show("argument", out);
    plain.filterMode = local.filterMode = levels[1].filterMode = pair.sides[1].filterMode = cudaFilterModeLinear;
    image.smooth();
  }
}
