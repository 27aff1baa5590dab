// Fetches from a texbind::Handle, which need no <T>.
#if defined(__CUDACC__) && !defined(TEXBIND_FETCHES)
#define TEXBIND_FETCHES

#include <type_traits>

namespace texbind {
namespace detail {

// A count of 0 stands for a scalar.
template <class Channel, int Count> struct Vector { typedef Channel Type; };
template <class Texel> struct Channels { typedef Texel Type; enum { count = 0 }; };
#define TEXBIND_VECTOR(channel, vector, n)                               \
  template <> struct Vector<channel, n> { typedef vector##n Type; };     \
  template <> struct Channels<vector##n> { typedef channel Type; enum { count = n }; };
#define TEXBIND_VECTORS(channel, vector) \
  TEXBIND_VECTOR(channel, vector, 1) TEXBIND_VECTOR(channel, vector, 2) TEXBIND_VECTOR(channel, vector, 4)
TEXBIND_VECTORS(signed char, char) TEXBIND_VECTORS(unsigned char, uchar) TEXBIND_VECTORS(short, short)
TEXBIND_VECTORS(unsigned short, ushort) TEXBIND_VECTORS(int, int) TEXBIND_VECTORS(unsigned, uint)
TEXBIND_VECTORS(float, float)
template <> struct Vector<char, 4> { typedef char4 Type; };
#undef TEXBIND_VECTORS
#undef TEXBIND_VECTOR

template <class Texel, cudaTextureReadMode Mode> struct Read {
  typedef typename std::conditional<Mode == cudaReadModeElementType, typename Channels<Texel>::Type, float>::type Channel;
  typedef typename Vector<Channel, Channels<Texel>::count>::Type Fetched;
  typedef typename Vector<Channel, 4>::Type Gathered;
};

}  // namespace detail

#define TEXBIND_FETCH(name, Result)                                                     \
  template <class Texel, int Shape, cudaTextureReadMode Mode, class... Rest>            \
  __device__ __forceinline__ typename detail::Read<Texel, Mode>::Result name(           \
      Handle<Texture<Texel, Shape, Mode>> handle, Rest... rest) {                       \
    return ::name<typename detail::Read<Texel, Mode>::Result>(handle.object, rest...);  \
  }
#define TEXBIND_SHAPE(name) \
  TEXBIND_FETCH(name, Fetched) TEXBIND_FETCH(name##Lod, Fetched) TEXBIND_FETCH(name##Grad, Fetched)
TEXBIND_FETCH(tex1Dfetch, Fetched) TEXBIND_FETCH(tex2Dgather, Gathered)
TEXBIND_SHAPE(tex1D) TEXBIND_SHAPE(tex2D) TEXBIND_SHAPE(tex3D) TEXBIND_SHAPE(texCubemap)
TEXBIND_SHAPE(tex1DLayered) TEXBIND_SHAPE(tex2DLayered) TEXBIND_SHAPE(texCubemapLayered)
#undef TEXBIND_SHAPE
#undef TEXBIND_FETCH

}  // namespace texbind

#endif  // TEXBIND_FETCHES
