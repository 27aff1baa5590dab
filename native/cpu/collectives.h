// What threads do together: barriers, atomics and warp intrinsics.

inline void __syncthreads() { texelscope::services.barrier(0); }
inline int __syncthreads_count(int vote) { return texelscope::services.barrier(vote); }
inline int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
inline int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }
inline void __threadfence() { texelscope::services.pause(); }
inline void __threadfence_block() { __threadfence(); }
inline void __threadfence_system() { __threadfence(); }
inline void __nanosleep(unsigned) { __threadfence(); }

TEXELSCOPE_ATOMIC(atomicSub, old - value)
TEXELSCOPE_ATOMIC(atomicExch, value)
TEXELSCOPE_ATOMIC(atomicMin, old < value ? old : value)
TEXELSCOPE_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
TEXELSCOPE_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
TEXELSCOPE_ATOMIC(atomicAnd, old & value)
TEXELSCOPE_ATOMIC(atomicOr, old | value)
TEXELSCOPE_ATOMIC(atomicXor, old ^ value)
#define atomicAdd_block atomicAdd
#define atomicAdd_system atomicAdd

template <class T>
inline T atomicCAS(T* address, std::common_type_t<T> expected, std::common_type_t<T> value) {
  const T old = *address;
  if (old == expected) *address = value;
  else texelscope::services.pause();
  return old;
}

namespace texelscope {

inline int laneId() { return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % warpSize; }

template <class T>
inline Gathered gather(unsigned mask, T value) {
  Gathered gathered;
  services.gather(mask, reinterpret<u64>(value), gathered);
  return gathered;
}

// `source` counts from the start of the lane's group. One that does not exist leaves the lane its own value.
template <class T>
inline T shuffle(unsigned mask, T value, int source, int width, int lowest = 0) {
  const int lane = laneId() / width * width + source;
  const Gathered gathered = gather(mask, value);
  const bool exists = source >= lowest && source < width && gathered.lanes >> lane & 1;
  return exists ? reinterpret<T>(gathered.values[lane]) : value;
}

inline unsigned lanesWith(const Gathered& gathered, u64 value) {
  unsigned lanes = 0;
  for (int lane = 0; lane < warpSize; lane++) lanes |= unsigned(gathered.values[lane] == value) << lane;
  return lanes & gathered.lanes;
}

template <class T, class Combine>
inline T reduce(unsigned mask, T value, Combine combine) {
  const Gathered gathered = gather(mask, value);
  for (int lane = 0; lane < warpSize; lane++) {
    if (gathered.lanes >> lane & 1 && lane != laneId()) value = combine(value, reinterpret<T>(gathered.values[lane]));
  }
  return value;
}

}  // namespace texelscope

inline void __syncwarp(unsigned mask = ~0u) { texelscope::gather(mask, 0); }
inline unsigned __activemask() { return texelscope::gather(~0u, 0).lanes; }
inline unsigned __ballot_sync(unsigned mask, int vote) { return lanesWith(texelscope::gather(mask, vote != 0), 1); }
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }

template <class T>
inline unsigned __match_any_sync(unsigned mask, T value) {
  return lanesWith(texelscope::gather(mask, value), texelscope::reinterpret<texelscope::u64>(value));
}
template <class T>
inline T __shfl_sync(unsigned mask, T value, int lane, int width = warpSize) {
  return texelscope::shuffle(mask, value, lane & (width - 1), width);
}
template <class T>
inline T __shfl_up_sync(unsigned mask, T value, int by, int width = warpSize) {
  return texelscope::shuffle(mask, value, texelscope::laneId() % width - by, width);
}
template <class T>
inline T __shfl_down_sync(unsigned mask, T value, int by, int width = warpSize) {
  return texelscope::shuffle(mask, value, texelscope::laneId() % width + by, width);
}
template <class T>
inline T __shfl_xor_sync(unsigned mask, T value, int bits, int width = warpSize) {
  const int lane = texelscope::laneId();
  return texelscope::shuffle(mask, value, (lane ^ bits) - lane / width * width, width, -warpSize);
}

#define TEXELSCOPE_REDUCE(name, combined)                                         \
  template <class T>                                                              \
  inline T __reduce_##name##_sync(unsigned mask, T value) {                       \
    return texelscope::reduce(mask, value, [](T a, T b) { return combined; });    \
  }
TEXELSCOPE_REDUCE(add, a + b)
TEXELSCOPE_REDUCE(min, min(a, b))
TEXELSCOPE_REDUCE(max, max(a, b))
TEXELSCOPE_REDUCE(and, a & b)
TEXELSCOPE_REDUCE(or, a | b)
TEXELSCOPE_REDUCE(xor, a ^ b)
