// What a compiled kernel and the scheduler know of each other.
#include <math.h>
#include <stddef.h>
#include <string.h>

#define __device__

namespace texelscope {
template <class To, class From>
inline To reinterpret(From from) {
  To to = {};
  memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}
}  // namespace texelscope

inline unsigned __float_as_uint(float value) { return texelscope::reinterpret<unsigned>(value); }
inline float __uint_as_float(unsigned bits) { return texelscope::reinterpret<float>(bits); }
inline int __clzll(unsigned long long bits) { return bits ? __builtin_clzll(bits) : 64; }

// Threads take turns on one processor thread, so plain reads and writes are atomic.
#define TEXELSCOPE_ATOMIC(name, result)                  \
  template <class T, class Operand>                      \
  inline T name(T* address, Operand operand) {           \
    const T old = *address, value = operand;             \
    *address = result;                                   \
    return old;                                          \
  }
TEXELSCOPE_ATOMIC(atomicAdd, old + value)
TEXELSCOPE_ATOMIC(atomicMax, old > value ? old : value)

namespace texelscope {

struct Fetch;

// The values that the lanes of a warp brought to one collective operation.
struct Gathered {
  unsigned lanes;
  unsigned long long values[32];
};

struct Services {
  // Fills `fetch.value`, and records the fetch.
  void (*fetch)(Fetch& fetch, unsigned long long handle);
  // Returns how many of the block's threads voted.
  int (*barrier)(int vote);
  void (*gather)(unsigned mask, unsigned long long value, Gathered& gathered);
  // Lets other threads run, as one that waits for a lock must.
  void (*pause)();
  void (*fail)(const char* message);
};

struct Variable {
  void* address;
  size_t size;
};

struct Kernel {
  void (*call)(void** arguments);
  Services* services;
  unsigned *threadIdx, *blockIdx, *blockDim, *gridDim;
};

}  // namespace texelscope

#ifdef _WIN32
#define TEXELSCOPE_EXPORT extern "C" __declspec(dllexport)
#else
#define TEXELSCOPE_EXPORT extern "C" __attribute__((visibility("default")))
#endif
