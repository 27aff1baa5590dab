// Unusual ways to write a declaration, a bind and a fetch.
#include <iostream>
#include <memory>
#include "../kit.h"
using namespace std;

template <class T> using Line = texture<T, cudaTextureType1D, cudaReadModeElementType>;
enum { Rank = 2 };
constexpr cudaTextureReadMode kMode = cudaReadModeNormalizedFloat;

Line<float> map;
Line<unsigned> set;
struct texture<int, 1> elaborated;
::texture<short, Rank, kMode> rooted;
extern "C" { texture<float> linked; }
texture<float> static trailing;
texture < unsigned short int , 1 >
    spaced /* rows */ ;
const texture<float> immutable;
texture<float, 2> braced{0, cudaFilterModeLinear, cudaAddressModeBorder};

__global__ void read(float* out) {
  out[0] = tex1Dfetch(map, 1) + tex1Dfetch(set, 2);
  out[1] = ::tex1Dfetch(elaborated, 1) + ::tex2D(rooted, 1, 1);
  out[2] = tex1Dfetch((linked), 1) + tex1Dfetch (::trailing, 2) + tex1Dfetch(spaced, 3);
  out[3] = tex1Dfetch(immutable, 1) + tex2D(braced, 0.25f, 1) + sizeof(tex1Dfetch(spaced, 0));
}

int main() {
  float* out = table<float>(4, 0);
  cudaBindTexture<float, 1, cudaReadModeElementType>(NULL, map, table<float>(4, 1), 16);
  ::cudaBindTexture(nullptr, set, table<unsigned>(4, 2), 16);
  (void)cudaBindTexture((size_t*)0, (const struct textureReference*)&elaborated, table<int>(4, 3),
                        &elaborated.channelDesc, 16);
  cudaBindTextureToArray(rooted, picture<short>(4, 4, 4));
  cudaBindTexture(0, linked, table<float>(4, 5)), cudaBindTexture(0, trailing, table<float>(4, 6));
  cudaBindTexture(0, spaced, table<unsigned short>(4, 7), cudaCreateChannelDesc<unsigned short>());
  cudaBindTexture(0, immutable, table<float>(4, 8));
  cudaBindTextureToArray(braced, picture<float>(4, 4, 9));
  const shared_ptr<const textureReference> guard(&map, [](const textureReference* bound) { cudaUnbindTexture(bound); });
  read<<<1, 4>>>(out);
  show("read", out);
}
