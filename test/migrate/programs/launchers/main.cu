// Kernels that are launched through macros, templates and tables.
#include "../kit.h"

texture<float> a, b, c, d, e;

__global__ void byVariadicMacro(float* out, int k) { out[threadIdx.x] = k * tex1Dfetch(a, threadIdx.x); }
__global__ void byListMacro(float* out) { out[threadIdx.x] = tex1Dfetch(b, threadIdx.x); }
__global__ void byTemplate(float* out, int k) { out[threadIdx.x] = k + tex1Dfetch(c, threadIdx.x); }
__global__ void byTemplateArgument(float* out) { out[threadIdx.x] = tex1Dfetch(d, threadIdx.x); }
template <int K> __global__ void bySwitch(float* out) { out[threadIdx.x] = K * tex1Dfetch(e, threadIdx.x); }
__global__ void untextured(float* out, int k) { out[threadIdx.x] = k; }

#define LAUNCH(kernel, ...) do { kernel<<<1, 4>>>(__VA_ARGS__); show(#kernel, out); } while (0)
#define RUN(kernel, arguments) kernel<<<1, 4>>> arguments; show(#kernel, out)
#define CONFIG(n) <<<1, n>>>
#define CASE(k) case k: bySwitch<k> CONFIG(4)(out); break;

template <class Kernel, class... Arguments> void launch(Kernel kernel, Arguments... all) { kernel<<<1, 4>>>(all...); }
template <void (*Kernel)(float*)> void launchFixed(float* out) { Kernel<<<1, 4>>>(out); }

int main() {
  float* out = table<float>(4, 0);
  for (int turn = 1; turn < 3; turn++) {
    cudaBindTexture(0, a, table<float>(4, turn));
    cudaBindTexture(0, b, table<float>(4, turn + 2));
    cudaBindTexture(0, c, table<float>(4, turn + 4));
    cudaBindTexture(0, d, table<float>(4, turn + 6));
    cudaBindTexture(0, e, table<float>(4, turn + 8));
    LAUNCH(byVariadicMacro, out, 2);
    LAUNCH(untextured, out, 3);
    RUN(byListMacro, (out));
    RUN(untextured, (out, 4));
    launch(byTemplate, out, 5);
    show("template", out);
    launchFixed<byTemplateArgument>(out);
    show("template argument", out);
    switch (turn) { CASE(1) CASE(2) }
    show("switch", out);
  }
}
