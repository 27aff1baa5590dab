// Which texels a fetch touches. model/unit is the authority; counting on the GPU needs this much of it there,
// and a test holds the two together. Both executors count with this code.
namespace texelscope {

enum Address { wrap, clamp, mirror, border };

struct Axis {
  int texels[2];  // -1 is the border
  int fraction;   // the second texel's share of 256
  int offCentre;  // in 256ths of a texel, whatever the filter and the addressing
  bool outside;
};

// Where a fetch points, before a level gives it a size.
struct Position {
  double at[3];
  int layer;
  bool normalized, layerOutside, finite;
};

__device__ inline double within(double value, double low, double high) {
  return value >= low ? (value <= high ? value : high) : low;
}

__device__ inline int fold(int index, int size, int mode) {
  if (index >= 0 && index < size) return index;
  if (mode == border) return -1;
  if (mode == clamp) return index < 0 ? 0 : size - 1;
  const int period = mode == wrap ? size : 2 * size, place = (index + 2 * size) % period;
  return place < size ? place : period - 1 - place;
}

__device__ inline Axis place(double given, int size, int baseSize, bool normalized, int mode, bool linear) {
  Axis axis;
  axis.outside = !(given >= 0 && given < (normalized ? 1 : size));
  double texel = fabs(given) >= 1.1754943508222875e-38 ? within(given, -1 << 25, 1 << 25) : 0;
  if (normalized) {
    const int grid = 1 << (baseSize <= 8192 ? 21 : baseSize <= 65536 ? 22 : 23);
    const long long steps = (long long)floor(texel * grid);
    texel = (double)(mode == wrap || mode == mirror ? steps & (2 * grid - 1) : steps) * size / grid;
  }
  const long long fixed = (long long)floor(texel * 256 - 127.5);
  const int index = (int)within(linear ? fixed >> 8 : floor(texel), -2, 2.0 * size);
  axis.texels[0] = fold(index, size, mode);
  axis.texels[1] = linear ? fold(index + 1, size, mode) : axis.texels[0];
  axis.offCentre = (int)(fixed & 255);
  axis.fraction = !linear || (mode == clamp && axis.texels[0] == axis.texels[1]) ? 0 : axis.offCentre;
  return axis;
}

__device__ inline Axis placeIndex(int index, int size) {
  const int texel = fold(index, size, border);
  return {{texel, texel}, 0, 0, texel < 0};
}

__device__ inline float magnitude(float value) { return value == value ? fabsf(value) : -1; }

// Returns the face, and leaves the place on it.
__device__ inline int projectOntoCube(double (&at)[3]) {
  const float scale = (float)(1.0 / fmaxf(fmaxf(magnitude(at[0]), magnitude(at[1])), magnitude(at[2])));
  const float x = (float)(at[0] * scale), y = (float)(at[1] * scale), z = (float)(at[2] * scale);
  const int axis = magnitude(z) >= fmaxf(magnitude(x), magnitude(y)) ? 2 : magnitude(y) >= magnitude(x) ? 1 : 0;
  const bool negative = (axis == 2 ? z : axis == 1 ? y : x) < 0;
  const double u = axis == 0 ? (negative ? z : -z) : axis == 2 && negative ? -x : x;
  const double v = axis == 1 ? (negative ? -z : z) : -y;
  at[0] = u == u ? u * 0.5 + 0.5 : 0.5;
  at[1] = v == v ? v * 0.5 + 0.5 : 0.5;
  return axis * 2 + negative;
}

__device__ inline bool takesIntegers(const Fetch& fetch) {
  return fetch.variant == indexFetch || fetch.variant >= surfaceReadFetch;
}

__device__ inline bool isFinite(unsigned floatBits) { return (floatBits & 0x7f800000) != 0x7f800000; }

__device__ inline Position locate(const Fetch& fetch, const Slot& slot) {
  const bool integers = takesIntegers(fetch);
  Position position;
  position.finite = integers || (isFinite(fetch.at[0]) && isFinite(fetch.at[1]) && isFinite(fetch.at[2]));
  for (int i = 0; i < 3; i++) position.at[i] = integers ? (double)(int)fetch.at[i] : __uint_as_float(fetch.at[i]);
  if (slot.isSurface) position.at[0] = floor(position.at[0] / slot.elementBytes);
  const bool direction = fetch.isCubemap && !integers;
  const unsigned layers = slot.isVolume ? 1 : direction ? slot.size[2] / 6 : slot.size[2];
  position.layerOutside = (unsigned)fetch.layer >= layers;
  position.layer = position.layerOutside ? layers - 1 : fetch.layer;
  if (direction) position.layer = position.layer * 6 + projectOntoCube(position.at);
  position.normalized = direction || slot.normalized;
  return position;
}

// An estimate, within a few hundredths of a level, from the longest side or diagonal of the pixel's footprint.
__device__ inline float levelOfGradients(const Fetch& fetch, const Slot& slot) {
  double longest = 0, major = 0;
  for (int i = 0; i < 3; i++) major = fmax(major, fabs((double)__uint_as_float(fetch.at[i])));
  for (int direction = 0; direction < 4; direction++) {
    const double ofX = direction < 2 ? direction : 0.6875, ofY = direction < 2 ? 1 - direction : direction == 2 ? ofX : -ofX;
    double sum = 0, most = 0;
    for (int i = 0; i < 3; i++) {
      const double texels = fetch.isCubemap ? slot.size[0] / (2 * major) : slot.size[i];
      const double length = fabs(ofX * fetch.dPdx[i] + ofY * fetch.dPdy[i]) * texels;
      sum += length;
      most = fmax(most, length);
    }
    longest = fmax(longest, most + (sum - most) * 11 / 32);
  }
  return (float)log2(longest);
}

// In 256ths of a level, after the bias, the clamps and the mip filter.
__device__ inline int levelOfDetail(const Fetch& fetch, const Slot& slot) {
  if (slot.levels == 1 || fetch.variant == gatherFetch || takesIntegers(fetch)) return 0;
  const float level = fetch.variant == gradFetch ? levelOfGradients(fetch, slot) : fetch.level;
  const int steps = level == level ? (int)(within(level, -1024, 1024) * 256) : 0, last = (slot.levels - 1) * 256;
  const int wanted = fetch.variant == plainFetch ? 0 : steps + slot.mipBias;
  const int highest = slot.maxLevel < last ? slot.maxLevel : last;
  const int fixed = (int)within(wanted < highest ? wanted : highest, within(slot.minLevel, 0, last), last);
  return slot.mipLinear ? fixed : (fixed + 128) & ~255;
}

// The hardware's rounded share of `weight` for the corner whose bits are x, y and z.
__device__ inline int weightOf(int corner, int weight, const Axis (&axes)[3]) {
  const int front = (weight * (256 - axes[2].fraction) + 128) >> 8, share = corner & 4 ? weight - front : front;
  const int right = (axes[0].fraction * share + 128) >> 8;
  const int column = corner & 1 ? right : share - right;
  const int diagonal = (column * (corner & 1 ? axes[1].fraction : 256 - axes[1].fraction) + 128) >> 8;
  return (corner & 1) == (corner >> 1 & 1) ? diagonal : column - diagonal;
}

}  // namespace texelscope
