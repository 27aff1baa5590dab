#pragma once
extern texture<float, 1> lut;
void apply(float* out);
