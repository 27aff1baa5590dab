#include "../kit.h"
#include "shared.cuh"

void runOther(float* out) {
  bindField(table<float>(4, 3));
  scale<2><<<1, 4>>>(out);
  show("other", out);
  bindAndScale<3>(out, table<float>(4, 4));
  show("other, together", out);
}
