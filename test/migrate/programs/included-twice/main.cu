// A file that is included once for each type, as C programs do in place of templates.
#include "../kit.h"

#define TEXEL float
#define NAME(base) base##Float
#include "stage.inl"
#undef TEXEL
#undef NAME

#define TEXEL short
#define NAME(base) base##Short
#include "stage.inl"

int main() {
  float* out = table<float>(4, 0);
  runFloat(out, 1);
  show("float", out);
  runShort(out, 2);
  show("short", out);
}
