#include <stdio.h>
#include "lut.h"

__global__ void show(cudaTextureObject_t t) { printf("%g\n", tex1Dfetch<float>(t, 2)); }

int main(void)
{
    float values[4] = {1, 2, 4, 8};
    lut *mine = lut_new(values, 4), *theirs = lut_retain(mine);
    lut_release(mine);
    show<<<1, 1>>>(lut_texture(theirs));
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    lut_release(theirs);
    return 0;
}
