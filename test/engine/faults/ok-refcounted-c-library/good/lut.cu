#include <stdlib.h>
#include <string.h>
#include "lut.h"

struct lut { int refs; float *mem; cudaTextureObject_t tex; };

lut *lut_new(const float *values, int n)
{
    lut *l = (lut *)calloc(1, sizeof *l);
    cudaMalloc((void **)&l->mem, n * sizeof *values);
    cudaMemcpy(l->mem, values, n * sizeof *values, cudaMemcpyHostToDevice);
    cudaResourceDesc res;
    memset(&res, 0, sizeof(res));
    res.resType = cudaResourceTypeLinear;
    res.res.linear.devPtr = l->mem;
    res.res.linear.desc = cudaCreateChannelDesc<float>();
    res.res.linear.sizeInBytes = n * sizeof *values;
    cudaTextureDesc td;
    memset(&td, 0, sizeof(td));
    cudaCreateTextureObject(&l->tex, &res, &td, NULL);
    return lut_retain(l);
}
lut *lut_retain(lut *l) { l->refs++; return l; }
cudaTextureObject_t lut_texture(const lut *l) { return l->tex; }
void lut_release(lut *l)
{
    if (--l->refs > 0) return;
    cudaDestroyTextureObject(l->tex);
    cudaFree(l->mem);
    free(l);
}
