// Host classes and traits that hold, return and take apart a reference's type.
#include <map>
#include <string>
#include <thread>
#include "../kit.h"

texture<float, 2> heights;
texture<uchar4, 2, cudaReadModeNormalizedFloat> colours;
texture<float> floats;
texture<int> ints;

template <class Reference> struct TexelOf;
template <class T, int D, enum cudaTextureReadMode M> struct TexelOf<texture<T, D, M> > { typedef T Type; };

template <class T, int D, cudaTextureReadMode M> class Scoped {
 public:
  Scoped(texture<T, D, M>& target, cudaArray_t array) : target_(target) { cudaBindTextureToArray(target_, array); }
  ~Scoped() { cudaUnbindTexture(target_); }
  texture<T, D, M>* operator->() { return &target_; }

 private:
  texture<T, D, M>& target_;
};

template <class T> texture<T>& lineOf();
template <> texture<float>& lineOf<float>() { return floats; }
template <> texture<int>& lineOf<int>() { return ints; }
template <class T> void upload(int seed) { cudaBindTexture(0, lineOf<T>(), table<T>(4, seed), 4 * sizeof(T)); }

template <texture<float>* Target> void refill(int seed) { cudaBindTexture(0, *Target, table<float>(4, seed)); }

__global__ void shade(float* out) {
  const float x = threadIdx.x + 0.75f;
  out[threadIdx.x] = tex2D(heights, x, 1) + tex2D(colours, x, 1).z + tex1Dfetch(floats, x) * tex1Dfetch(ints, x);
}

int main() {
  float* out = table<float>(4, 0);
  cudaArray_t painted;
  cudaMallocArray(&painted, &colours.channelDesc, 4, 4);
  cudaMemcpy2DToArray(painted, 0, 0, table<char>(64, 2), 16, 16, 4, cudaMemcpyDeviceToDevice);
  Scoped<float, 2, cudaReadModeElementType> first(heights, picture<TexelOf<decltype(heights)>::Type>(4, 4, 1));
  Scoped<uchar4, 2, cudaReadModeNormalizedFloat> second(colours, painted);
  std::thread(upload<float>, 3).join();
  upload<int>(4);
  std::map<std::string, textureReference*> byName = {{"heights", &heights}, {"colours", &colours}};
  shade<<<1, 4>>>(out);
  show("point", out);
  first->filterMode = cudaFilterModeLinear;
  byName["colours"]->filterMode = cudaFilterModeLinear;
  refill<&floats>(5);
  shade<<<1, 4>>>(out);
  show("linear", out);
}
