#pragma once
#include <cuda_runtime.h>

const textureReference* toneReference();
void applyTone(float* out);
