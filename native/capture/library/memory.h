// Finds device memory and copies it to a file.
#pragma once
#include "driver.h"
#include "json.h"
#include <cerrno>
#include <fcntl.h>
#include <istream>
#include <unistd.h>

inline void writeAt(const char *path, const char *data, size_t size, uint64_t position) {
  const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  int error = file < 0 ? errno : 0;
  for (size_t done = 0; !error && done < size;) {
    const ssize_t written = pwrite(file, data + done, size - done, position + done);
    if (written >= 0) done += written;
    else if (errno != EINTR) error = errno;
  }
  if (file >= 0 && close(file) != 0) error = errno;
  if (error) throw std::runtime_error(strerror(error));
}

// A program that maps memory by hand, as PyTorch's expandable segments do, may lay one buffer over several mappings.
inline void joinMappings(CUdeviceptr &base, size_t &size) {
  CUmemGenericAllocationHandle mapping;
  if (DRIVER(cuMemRetainAllocationHandle)(&mapping, reinterpret_cast<void *>(base)) != CUDA_SUCCESS) return;
  DRIVER(cuMemRelease)(mapping);
  CUdeviceptr start = base, next;
  size_t reserved = size, more;
  DRIVER(cuPointerGetAttribute)(&start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, base);
  DRIVER(cuPointerGetAttribute)(&reserved, CU_POINTER_ATTRIBUTE_RANGE_SIZE, base);
  const auto isMapped = [&](CUdeviceptr at) {
    return at - start < reserved && DRIVER(cuMemGetAddressRange)(&next, &more, at) == CUDA_SUCCESS;
  };
  while (isMapped(base - 1)) base = next, size += more;
  while (isMapped(base + size)) size += more;
}

// The allocations that these addresses lie in; most are not addresses at all.
inline Json findAllocations(std::istream &addresses) {
  std::vector<Json> found;
  CUdeviceptr base = 0, pointer;
  size_t size = 0;
  while (addresses >> pointer) {
    if (pointer - base < size) continue;
    if (DRIVER(cuMemGetAddressRange)(&base, &size, pointer) == CUDA_SUCCESS) {
      joinMappings(base, size);
      found.push_back(list(base, size));
    } else size = 0;
  }
  return found;
}

class Copier {
public:
  // The rest of each request is the position to write at, and the file's path.
  void copyLinear(std::istream &request) {
    CUdeviceptr pointer;
    size_t size;
    request >> pointer >> size;
    staging.resize(size);
    require(DRIVER(cuMemcpy)(address(staging.data()), pointer, size));
    write(request);
  }

  void copyArray(std::istream &request) {
    CUDA_MEMCPY3D copy{};
    uint64_t array;
    request >> array >> copy.srcY >> copy.srcZ >> copy.WidthInBytes >> copy.Height >> copy.Depth;
    staging.resize(copy.WidthInBytes * copy.Height * copy.Depth);
    copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.srcArray = reinterpret_cast<CUarray>(array);
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = staging.data();
    copy.dstPitch = copy.WidthInBytes;
    copy.dstHeight = copy.Height;
    require(DRIVER(cuMemcpy3D)(&copy));
    write(request);
  }

private:
  std::vector<char> staging;

  void write(std::istream &request) {
    uint64_t position;
    std::string path;
    getline(request >> position >> std::ws, path);
    writeAt(path.c_str(), staging.data(), staging.size(), position);
  }
};
