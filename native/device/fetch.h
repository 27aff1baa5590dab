// One fetch, as a kernel hands it to the recorder. structs.ts mirrors these structs.
namespace texelscope {

typedef unsigned long long u64;

// One handle of the launch.
struct Slot {
  u64 handle;       // what the kernel sees
  u64 object;       // what the hardware knows
  unsigned* reads;  // a count for each texel, level after level; may be null
  u64 fits;         // a bit for each fetch function that can read it
  int size[3];
  int levels;
  int isSurface, isVolume;
  int elementBytes;
  int address[3];
  int linear, normalized, mipLinear;
  int mipBias, minLevel, maxLevel;  // in 256ths
};

enum Variant { indexFetch, plainFetch, lodFetch, gradFetch, gatherFetch, surfaceReadFetch, surfaceWriteFetch };

struct Fetch {
  int site;  // -1: not traced
  unsigned char function, variant, axes, isCubemap;
  int slot;
  unsigned valueType;
  unsigned at[3];  // bits of floats, or integers for an index and a surface
  int layer;
  float level;
  int option;  // the gathered component, or a surface's boundary mode
  float dPdx[3], dPdy[3];
  unsigned value[4];
};

template <class T>
__device__ auto laneOf(const T& vector, int) -> decltype(vector.x);
template <class T>
__device__ T laneOf(const T& scalar, long);

template <class T>
__device__ inline void keepValue(Fetch& fetch, const T& value) {
  typedef decltype(laneOf(value, 0)) Lane;
  const unsigned kind = Lane(0.5f) != Lane(0) ? 2 : Lane(-1) < Lane(1) ? 1 : 0;
  fetch.valueType = kind | sizeof(Lane) << 8 | sizeof(T) << 16;
  memcpy(fetch.value, &value, sizeof(T));
}

__device__ inline unsigned bitsOf(int coordinate) { return coordinate; }
__device__ inline unsigned bitsOf(float coordinate) { return __float_as_uint(coordinate); }

__device__ inline u64 mix(u64 bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ull;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebull;
  return bits ^ bits >> 31;
}

}  // namespace texelscope
