// Calls into the driver that the program has loaded. It is not linked: a toolkit need not have its stub.
#pragma once
#include <cuda.h>
#include <dlfcn.h>
#include <stdexcept>

template <class Function> struct DriverCall {
  explicit DriverCall(const char *name)
      : function(reinterpret_cast<Function>(dlsym(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), name))) {}
  template <class... Arguments> CUresult operator()(Arguments... arguments) const {
    return function ? function(arguments...) : CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER;
  }
  Function function;
};

// The detour expands cuda.h's macros, which turn a name into that of its current version.
#define NAME_OF(function) #function
#define DRIVER(function)                                                                                               \
  ([] {                                                                                                                \
    static const DriverCall<decltype(&function)> call(NAME_OF(function));                                              \
    return call;                                                                                                       \
  }())

inline const char *errorName(CUresult status) {
  const char *name = nullptr;
  return DRIVER(cuGetErrorName)(status, &name) == CUDA_SUCCESS ? name : "an unknown CUDA error";
}

inline void require(CUresult status) {
  if (status != CUDA_SUCCESS) throw std::runtime_error(errorName(status));
}
