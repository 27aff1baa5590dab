#pragma once
void bindOther();
void readOther(float* out);
