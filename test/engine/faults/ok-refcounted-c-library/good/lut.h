#pragma once
#include <cuda_runtime.h>
typedef struct lut lut;
lut *lut_new(const float *values, int n);
lut *lut_retain(lut *l);
void lut_release(lut *l);
cudaTextureObject_t lut_texture(const lut *l);
