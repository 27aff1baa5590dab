// Two units use the same inline binder and the same instances of a template kernel, and the linker keeps one of each.
#include "../kit.h"
#include "shared.cuh"

int main() {
  float* out = table<float>(4, 0);
  bindField(table<float>(4, 1));
  scale<2><<<1, 4>>>(out);
  show("main", out);
  bindAndScale<3>(out, table<float>(4, 2));
  show("main, together", out);
  runOther(out);
}
