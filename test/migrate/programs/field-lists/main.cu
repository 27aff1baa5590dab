// One list of fields, in a file of its own, makes the declarations, the readers and the binds.
#include "../kit.h"

#define FIELD(name, Type) texture<Type, 1> name##Tex;
#include "fields.def"
#undef FIELD

#define FIELD(name, Type) \
  __device__ Type get_##name(int i) { return tex1Dfetch(name##Tex, i); }
#include "fields.def"
#undef FIELD

__global__ void total(float* out) {
  float sum = get_density(0);
#define FIELD(name, Type) sum = 3 * sum + get_##name(threadIdx.x);
#include "fields.def"
#undef FIELD
  out[threadIdx.x] = sum;
}

int main() {
  float* out = table<float>(4, 0);
  int seed = 0;
#define FIELD(name, Type) cudaBindTexture(0, name##Tex, table<Type>(4, ++seed), 4 * sizeof(Type));
#include "fields.def"
#undef FIELD
  total<<<1, 4>>>(out);
  show("total", out);
}
