#include "../kit.h"
#include "lut.h"

int main() {
  float* out = table<float>(4, 0);
  apply(out);
  show("lut", out);
}
