#pragma once
#include <cuda_runtime.h>

static __device__ void to_unit(float *c, const int *size, int n)
{
    while (n-- > 0) {
        *c = (*c + 0.5f) / *size++;
        c++;
    }
}
