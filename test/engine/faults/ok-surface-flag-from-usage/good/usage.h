#pragma once
#include <cuda_runtime.h>
#include <map>
#include <vector>

enum class Usage { Sampled, Storage };
inline unsigned arrayFlags(const std::vector<Usage> &uses) {
  static const std::map<Usage, unsigned> bits{{Usage::Sampled, cudaArrayDefault}, {Usage::Storage, cudaArraySurfaceLoadStore}};
  unsigned flags = 0;
  for (Usage u : uses) flags |= bits.at(u);
  return flags;
}
