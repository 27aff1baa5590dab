// A kernel and one launch of it, whichever function of the driver launched it.
#pragma once
#include "driver.h"
#include "json.h"
#include <array>
#include <cxxabi.h>
#include <set>

inline std::string demangled(const char *name) {
  // With -rdc, the name of what is private to a file follows a prefix that gives its own length.
  unsigned length;
  int start = 0;
  if (sscanf(name, "__nv_static_%u_%n", &length, &start) == 1 && start + length < strlen(name))
    name += start + length + 1;
  // Without this test a kernel called `f` would come back as `float`.
  char *text = strncmp(name, "_Z", 2) ? nullptr : abi::__cxa_demangle(name, nullptr, nullptr, nullptr);
  const std::string result = text ? text : name;
  free(text);
  return result;
}

// The runtime launches a CUkernel, which stands for one function in each context; others launch the function.
inline CUfunction functionOf(CUfunction launched) {
  CUmodule module;
  if (DRIVER(cuFuncGetModule)(&module, launched) == CUDA_SUCCESS) return launched;
  CUfunction function;
  require(DRIVER(cuKernelGetFunction)(&function, reinterpret_cast<CUkernel>(launched)));
  return function;
}

struct Kernel {
  struct Parameter {
    size_t offset, size;
  };

  size_t id;
  std::string name;
  std::vector<Parameter> parameters;
  uint64_t launches = 0, graphNodes = 0;
  bool counted = false, guarded = false;
  std::set<uint64_t> reportedHandles;
  uint64_t reportedEpoch = 0;

  Kernel(size_t id, CUfunction launched) : id(id) {
    const CUfunction function = functionOf(launched);
    const char *text;
    require(DRIVER(cuFuncGetName)(&text, function));
    name = text;
    require(DRIVER(cuFuncLoad)(function));
    for (Parameter next;
         DRIVER(cuFuncGetParamInfo)(function, parameters.size(), &next.offset, &next.size) == CUDA_SUCCESS;)
      parameters.push_back(next);
  }
};

struct Launch {
  CUfunction function;
  std::array<unsigned, 3> grid, block;
  unsigned sharedBytes;
  CUstream stream;
  void **arguments, **extra;

  template <class Call, class Shape>
  Launch(const Call &call, const Shape &shape, void **extra)
      : function(call.f), grid{shape.gridDimX, shape.gridDimY, shape.gridDimZ},
        block{shape.blockDimX, shape.blockDimY, shape.blockDimZ}, sharedBytes(shape.sharedMemBytes),
        stream(shape.hStream), arguments(call.kernelParams), extra(extra) {}

  // Null where the program gave none; the driver then refuses the launch.
  const char *argument(const Kernel &kernel, size_t index) const {
    if (arguments) return static_cast<const char *>(arguments[index]);
    for (void **option = extra; option && *option != CU_LAUNCH_PARAM_END; option += 2)
      if (*option == CU_LAUNCH_PARAM_BUFFER_POINTER)
        return static_cast<const char *>(option[1]) + kernel.parameters[index].offset;
    return nullptr;
  }
};

inline Json describe(const Kernel &kernel, const Launch &launch) {
  std::vector<Json> arguments;
  for (size_t i = 0; i < kernel.parameters.size(); i++) {
    const char *bytes = launch.argument(kernel, i);
    arguments.push_back(hex(bytes, bytes ? kernel.parameters[i].size : 0));
  }
  return object({{"kernel", kernel.id},
                 {"symbol", kernel.name},
                 {"signature", demangled(kernel.name.c_str())},
                 {"grid", list(launch.grid[0], launch.grid[1], launch.grid[2])},
                 {"block", list(launch.block[0], launch.block[1], launch.block[2])},
                 {"sharedBytes", launch.sharedBytes},
                 {"arguments", arguments}});
}
