// Ports texture and surface references in memory: each becomes a __constant__ object handle that keeps its type.
namespace texelscope {

template <int count> struct Floats { typedef float Type; };
template <> struct Floats<2> { typedef float2 Type; };
template <> struct Floats<4> { typedef float4 Type; };

template <class Lane> struct Four;
template <> struct Four<char> { typedef char4 Type; };
template <> struct Four<signed char> { typedef char4 Type; };
template <> struct Four<unsigned char> { typedef uchar4 Type; };
template <> struct Four<short> { typedef short4 Type; };
template <> struct Four<unsigned short> { typedef ushort4 Type; };
template <> struct Four<int> { typedef int4 Type; };
template <> struct Four<unsigned> { typedef uint4 Type; };
template <> struct Four<float> { typedef float4 Type; };

template <class T> __device__ auto firstLane(T vector, int) -> decltype(vector.x);
template <class T> __device__ T firstLane(T scalar, long);

template <class T, int readMode> struct Read { typedef T Type; };
template <class T> struct Read<T, cudaReadModeNormalizedFloat> : Floats<sizeof(T) / sizeof(firstLane(T(), 0))> {};

}  // namespace texelscope

#define cudaTextureType1D 0x01
#define cudaTextureType2D 0x02
#define cudaTextureType3D 0x03
#define cudaTextureTypeCubemap 0x0C
#define cudaTextureType1DLayered 0xF1
#define cudaTextureType2DLayered 0xF2
#define cudaTextureTypeCubemapLayered 0xFC
#define cudaSurfaceType1D cudaTextureType1D
#define cudaSurfaceType2D cudaTextureType2D
#define cudaSurfaceType3D cudaTextureType3D
#define cudaSurfaceTypeCubemap cudaTextureTypeCubemap
#define cudaSurfaceType1DLayered cudaTextureType1DLayered
#define cudaSurfaceType2DLayered cudaTextureType2DLayered
#define cudaSurfaceTypeCubemapLayered cudaTextureTypeCubemapLayered

template <class T, int shape = 1, cudaTextureReadMode readMode = cudaReadModeElementType>
struct texture {
  cudaTextureObject_t handle;
  __device__ operator cudaTextureObject_t() const { return handle; }
};

template <class T, int shape = 1>
struct surface {
  cudaSurfaceObject_t handle;
  __device__ operator cudaSurfaceObject_t() const { return handle; }
};

namespace texelscope {

// The T of tex2D<T>, from the first argument: a reference, or the pointer in tex2D(&value, object, x, y).
template <class T, int shape, cudaTextureReadMode readMode>
__device__ typename Read<T, readMode>::Type fetched(texture<T, shape, readMode>);
template <class T> __device__ T fetched(T*);

// A reference that is a static member of a class.
template <class Reference, unsigned long long* handle>
struct Member {
  __device__ operator Reference() const { return {*handle}; }
  __device__ operator unsigned long long() const { return *handle; }
};
template <class Reference, unsigned long long* handle>
__device__ auto fetched(Member<Reference, handle>) -> decltype(fetched(Reference()));

template <class Source>
__device__ auto gathered(Source source) -> typename Four<decltype(firstLane(fetched(source), 0))>::Type;

}  // namespace texelscope
