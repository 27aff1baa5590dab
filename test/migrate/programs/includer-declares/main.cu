#include "../kit.h"

texture<int> values;
#include "sum.cuh"

void sumBytes(float* out);

int main() {
  float* out = table<float>(4, 0);
  cudaBindTexture(0, values, table<int>(8, 1));
  sumBytes(out);
  show("bytes", out);
  sums<<<1, 4>>>(out);
  show("ints", out);
}
