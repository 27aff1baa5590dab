#pragma once
#include <cuda_runtime.h>

namespace scan {

class Volume {
 public:
  explicit Volume(int seed);
  ~Volume();
  void smooth(bool isOn) const;
  void project(float* out) const;
  cudaArray_t array;
};

}  // namespace scan
