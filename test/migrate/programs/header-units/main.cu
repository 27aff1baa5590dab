// Each translation unit has its own copy of a header's reference, and a kernel reads that of its own unit.
#include "../kit.h"
#include "stencil.cuh"

int main() {
  float* out = table<float>(4, 0);
  bindField(table<float>(4, 1));
  bindOther(table<float>(4, 2));
  own<<<1, 4>>>(out);
  show("own", out);
  remote<<<1, 4>>>(out);
  show("remote", out);
  runCommon<2>(out, table<float>(4, 3));
  show("template here", out);
  runOther(out, table<float>(4, 4));
  show("template there", out);
  own<<<1, 4>>>(out);
  show("own again", out);
}
