// Every format against textures of several types, through a binder that takes any of them.
#include "../kit.h"

texture<float, 2> floats;
texture<int, 2> ints;
texture<unsigned char, 2> bytes;
texture<unsigned short, 2, cudaReadModeNormalizedFloat> shades;
texture<float4, 2> colours;
texture<float2, 1> pairs;
texture<unsigned, 1> words;

__global__ void read(float* out, int which) {
  switch (which) {
    case 0: *out = tex2D(floats, 1, 1); break;
    case 1: *out = tex2D(ints, 1, 1); break;
    case 2: *out = tex2D(bytes, 1, 1); break;
    case 3: *out = tex2D(shades, 1, 1); break;
    case 4: *out = tex2D(colours, 1, 1).y; break;
    case 5: *out = tex1Dfetch(pairs, 1).y; break;
    default: *out = tex1Dfetch(words, 1);
  }
}

int main() {
  float* out = table<float>(1, 0);
  unsigned char* data = table<unsigned char>(4096, 1);
  const textureReference* all[] = {&floats, &ints, &bytes, &shades, &colours, &pairs, &words};
  for (int which = 0; which < 7; which++)
    for (int kind = 0; kind < 3; kind++)
      for (int bits = 8; bits <= 32; bits *= 2)
        for (int count = 1; count <= 4; count++) {
          const cudaChannelFormatDesc format = {bits, bits * (count > 1), bits * (count > 2), bits * (count > 3),
                                                cudaChannelFormatKind(kind)};
          const cudaError_t status = which < 5 ? cudaBindTexture2D(0, all[which], data, &format, 4, 4, 64)
                                               : cudaBindTexture(0, all[which], data, &format, 64);
          printf("%d%c", status, count < 4 ? ' ' : '\n');
          cudaGetLastError();
          if (status != cudaSuccess) continue;
          read<<<1, 1>>>(out, which);
          show("reads", out, 1);
        }
}
