// A class whose methods are spread over plain C++ and CUDA files.
#include "volume.h"
#include "../kit.h"

scan::Volume::~Volume() { cudaFreeArray(array); }

int main() {
  float* out = table<float>(4, 0);
  for (int seed = 1; seed < 5; seed++) {
    const scan::Volume volume(seed);
    volume.smooth(seed % 2);
    volume.project(out);
    show("projection", out);
  }
}
