#pragma once
extern texture<int, 1> counts;
void bindOther();
void readOther(float* out);
