#pragma once
#include <cuda_runtime.h>

class Arena {
  char *base_ = nullptr;
  size_t top_ = 0;
  int align_ = 1;
public:
  explicit Arena(size_t bytes) {
    cudaMalloc(&base_, bytes);
    cudaDeviceGetAttribute(&align_, cudaDevAttrTextureAlignment, 0);
  }
  ~Arena() { cudaFree(base_); }
  template <class T> T *take(size_t n) {
    if (size_t over = top_ % align_) top_ += align_ - over;
    top_ += n * sizeof(T);
    return reinterpret_cast<T *>(base_ + top_) - n;
  }
};
