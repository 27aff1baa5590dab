// Texture and surface bindings on top of CUDA's objects. Written by Texelscope; this file is now yours to change.
//
// A texbind::Texture holds sampler fields and, for each device, the resource that was last bound to it.
// Pass its object() to a kernel: the object reflects the fields and the resource as they stand at that launch.
// Needs C++11 and CUDA 11 or later.
#ifndef TEXBIND_BINDINGS
#define TEXBIND_BINDINGS

#include <cuda_runtime.h>

#include <climits>
#include <cstring>
#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>

namespace texbind {

// What all textures have in common, for code that takes any of them.
struct TextureBase {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned maxAnisotropy;
  cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization;
  cudaTextureReadMode readMode;
  int shape;
};

struct SurfaceBase {
  cudaChannelFormatDesc channelDesc;
};

namespace detail {

typedef unsigned long long Object;
typedef std::unordered_set<Object> Objects;

// All that an object is made from.
struct Recipe {
  cudaResourceDesc resource;
  cudaTextureDesc sampler;
  unsigned long long allocationId;  // Never repeats in a process. 0 for arrays, which have none.
  bool isSurface;
};

struct Binding {
  Recipe recipe;
  Object object;
  size_t offset;
};

struct Device {
  std::mutex mutex;
  std::unordered_map<const void*, Binding> bindings;
  Objects textures, surfaces;
  std::unordered_map<std::string, Object> reusable;  // By the bytes of their recipes.
};

// Finds a driver function with no need for -lcuda. Null before CUDA 11.3, or where the driver lacks it.
template <class Signature> Signature* driverFunction(const char* name, int version) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  cudaGetDriverEntryPointByVersion(name, &function, version, cudaEnableDefault);
#elif CUDART_VERSION >= 12000
  cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#elif CUDART_VERSION >= 11030
  void* find = nullptr;
  cudaGetDriverEntryPoint("cuGetProcAddress", &find, cudaEnableDefault);
  if (find) reinterpret_cast<int (*)(const char*, void**, int, unsigned long long)>(find)(name, &function, version, 0);
#endif
  return reinterpret_cast<Signature*>(function);
}

// Keyed by context too, as cudaDeviceReset() ends every object. Never destroyed, so globals may unbind at exit.
inline Device& currentDevice() {
  static const auto getContextId = driverFunction<int(void*, unsigned long long*)>("cuCtxGetId", 12000);
  static auto& mutex = *new std::mutex;
  static auto& devices = *new std::unordered_map<unsigned long long, Device>;
  int ordinal = 0;
  unsigned long long context = 0;
  cudaGetDevice(&ordinal);
  if (getContextId && getContextId(nullptr, &context) != 0 && cudaFree(nullptr) == cudaSuccess)
    getContextId(nullptr, &context);
  std::lock_guard<std::mutex> lock(mutex);
  return devices[context << 16 | ordinal];
}

inline size_t limit(cudaDeviceAttr attribute) {
  int ordinal = 0, value = 1;
  cudaGetDevice(&ordinal);
  cudaDeviceGetAttribute(&value, attribute, ordinal);
  return value;
}

// Makes a harmless call fail, so that cudaGetLastError() reports the failure too.
inline cudaError_t fail(cudaError_t status = cudaErrorInvalidValue) { return cudaGetDeviceCount(nullptr), status; }

// Destroys the objects that are no longer bound, once no queued kernel can use them.
inline void collect(Device& device) {
  if (cudaDeviceSynchronize() != cudaSuccess) return;
  Objects textures, surfaces;
  for (const auto& each : device.bindings) (each.second.recipe.isSurface ? surfaces : textures).insert(each.second.object);
  for (Object made : device.textures) if (!textures.count(made)) cudaDestroyTextureObject(made);
  for (Object made : device.surfaces) if (!surfaces.count(made)) cudaDestroySurfaceObject(made);
  device.textures.swap(textures);
  device.surfaces.swap(surfaces);
  device.reusable.clear();
}

// Objects over memory are reused. Those over arrays are not, since a freed array's handle can come round again.
inline cudaError_t makeObject(Device& device, Binding& binding) {
  const size_t mostUnboundObjects = 4096;
  const Recipe& recipe = binding.recipe;
  const std::string key(reinterpret_cast<const char*>(&recipe), sizeof recipe);
  const auto known = device.reusable.find(key);
  if (known != device.reusable.end()) return binding.object = known->second, cudaSuccess;
  if (device.textures.size() + device.surfaces.size() >= device.bindings.size() + mostUnboundObjects) collect(device);
  const cudaError_t status = recipe.isSurface
                                 ? cudaCreateSurfaceObject(&binding.object, &recipe.resource)
                                 : cudaCreateTextureObject(&binding.object, &recipe.resource, &recipe.sampler, nullptr);
  if (status != cudaSuccess) return binding.object = 0, status;
  (recipe.isSurface ? device.surfaces : device.textures).insert(binding.object);
  if (recipe.allocationId) device.reusable[key] = binding.object;
  return cudaSuccess;
}

// Returns whether that changed the recipe.
inline bool copySampler(const TextureBase& from, Recipe& recipe) {
  cudaTextureDesc to;
  std::memset(&to, 0, sizeof to);
  to.readMode = from.channelDesc.f == cudaChannelFormatKindFloat ? cudaReadModeElementType : from.readMode;
  to.sRGB = from.sRGB;
  to.filterMode = from.filterMode;
  if (recipe.resource.resType != cudaResourceTypeLinear) {  // tex1Dfetch ignores the rest.
    to.normalizedCoords = from.normalized;
    // A border on an axis that the texture lacks would be blended in.
    for (int axis = 0; axis < 3; ++axis)
      to.addressMode[axis] = axis < (from.shape & 0xF) ? from.addressMode[axis] : cudaAddressModeClamp;
    to.maxAnisotropy = from.maxAnisotropy;
    to.mipmapFilterMode = from.mipmapFilterMode;
    to.mipmapLevelBias = from.mipmapLevelBias;
    to.minMipmapLevelClamp = from.minMipmapLevelClamp;
    to.maxMipmapLevelClamp = from.maxMipmapLevelClamp;
    to.disableTrilinearOptimization = from.disableTrilinearOptimization;
  }
  const bool differs = std::memcmp(&to, &recipe.sampler, sizeof to) != 0;
  std::memcpy(&recipe.sampler, &to, sizeof to);
  return differs;
}

inline bool filtersIntegers(const TextureBase* texture) {
  return texture && texture->filterMode == cudaFilterModeLinear && texture->readMode == cudaReadModeElementType &&
         texture->channelDesc.f != cudaChannelFormatKindFloat;
}

// `texture` is null for a surface.
inline Object objectOf(const void* owner, const TextureBase* texture) {
  Device& device = currentDevice();
  std::lock_guard<std::mutex> lock(device.mutex);
  const auto found = device.bindings.find(owner);
  if (found == device.bindings.end()) return 0;
  Binding& binding = found->second;
  if (texture && (copySampler(*texture, binding.recipe) || filtersIntegers(texture))) {
    // Memory that was freed while bound is no error, as long as no kernel reads it.
    const bool mayClear = !filtersIntegers(texture) && cudaPeekAtLastError() == cudaSuccess;
    if (makeObject(device, binding) != cudaSuccess && mayClear) cudaGetLastError();
  }
  return binding.object;
}

// Told of each bind and unbind.
typedef void (*Observer)(const void* owner);
inline Observer& observer() {
  static Observer current = [](const void*) {};
  return current;
}

inline Binding emptyBinding(cudaResourceType type) {
  Binding binding;
  std::memset(&binding, 0, sizeof binding);  // Recipes are compared as bytes.
  return binding.recipe.resource.resType = type, binding;
}

inline cudaError_t bind(const void* owner, const TextureBase* texture, Binding binding) {
  binding.recipe.isSurface = !texture;
  if (texture) copySampler(*texture, binding.recipe);
  // Filtering an integer read is an error only if it still holds at a launch.
  const bool mayChange = filtersIntegers(texture);
  Device& device = currentDevice();
  std::unique_lock<std::mutex> lock(device.mutex);
  const cudaError_t status = mayChange ? cudaSuccess : makeObject(device, binding);
  if (status == cudaSuccess) device.bindings[owner] = binding;
  else if (texture) device.bindings.erase(owner);
  lock.unlock();
  observer()(owner);
  return status;
}

inline bool same(const cudaChannelFormatDesc& one, const cudaChannelFormatDesc& other) {
  return std::memcmp(&one, &other, sizeof one) == 0;
}

// The data must have the texture's format, except that halves can be read as floats.
inline cudaError_t checkFormat(const TextureBase& texture, cudaChannelFormatDesc data) {
  if (!data.x || (data.z && !data.w) || (data.x == 8 && data.f == cudaChannelFormatKindFloat)) {
    cudaArray_t never;
    return cudaMallocArray(&never, &data, 1);  // Fails, with the error for a format that no texture can have.
  }
  if (same(texture.channelDesc, data)) return cudaSuccess;
  for (int* bits : {&data.x, &data.y, &data.z, &data.w}) *bits *= 2;
  return data.f == cudaChannelFormatKindFloat && same(texture.channelDesc, data) ? cudaSuccess : fail();
}

// Moves `pointer` down to the texture alignment, and cuts `bytes` at the end of its allocation.
inline cudaError_t place(Binding& binding, size_t* offset, const void*& pointer, size_t& bytes) {
  static const auto query = driverFunction<int(unsigned, int*, void**, const void*)>("cuPointerGetAttributes", 11030);
  if (query) {
    const char* start = nullptr;
    size_t length = 0;
    int attributes[] = {7, 11, 12};  // CU_POINTER_ATTRIBUTE_BUFFER_ID, _RANGE_START_ADDR and _RANGE_SIZE
    void* values[] = {&binding.recipe.allocationId, &start, &length};
    if (query(3, attributes, values, pointer) != 0 || !length) return fail(cudaErrorSymbolNotFound);
    const size_t rest = length - (static_cast<const char*>(pointer) - start);
    if (bytes > rest) bytes = rest;
  } else if (bytes >= UINT_MAX) {
    bytes = limit(cudaDevAttrMaxTexture1DLinearWidth);
  }
  binding.offset = reinterpret_cast<size_t>(pointer) % limit(cudaDevAttrTextureAlignment);
  if (offset) *offset = binding.offset;
  pointer = static_cast<const char*>(pointer) - binding.offset;
  return binding.offset && !offset ? fail() : cudaSuccess;
}

// `levels` is null for a plain array, and `desc` where the array's own format is meant.
inline cudaError_t bindArray(const void* owner, const TextureBase* texture, cudaArray_const_t array,
                             cudaMipmappedArray_const_t levels, const cudaChannelFormatDesc* desc) {
  Binding binding = emptyBinding(levels ? cudaResourceTypeMipmappedArray : cudaResourceTypeArray);
  cudaArray_t first = const_cast<cudaArray_t>(array);
  cudaChannelFormatDesc format;
  unsigned flags = 0;
  cudaError_t status = levels ? cudaGetMipmappedArrayLevel(&first, levels, 0) : cudaSuccess;
  if (status == cudaSuccess) status = cudaGetChannelDesc(&format, first);
  if (status == cudaSuccess && texture) status = desc && !same(*desc, format) ? fail() : checkFormat(*texture, format);
  if (status == cudaSuccess && !texture) status = cudaArrayGetInfo(nullptr, nullptr, &flags, first);
  if (status == cudaSuccess && !texture && !(flags & cudaArraySurfaceLoadStore)) status = fail();
  if (status != cudaSuccess) return status;
  if (levels) binding.recipe.resource.res.mipmap.mipmap = const_cast<cudaMipmappedArray_t>(levels);
  else binding.recipe.resource.res.array.array = first;
  return bind(owner, texture, binding);
}

// Drops the bindings of an array.
inline void forget(const void* array) {
  Device& device = currentDevice();
  std::lock_guard<std::mutex> lock(device.mutex);
  for (auto each = device.bindings.begin(); each != device.bindings.end();) {
    const cudaResourceDesc& resource = each->second.recipe.resource;
    const bool isBound = (resource.resType == cudaResourceTypeArray && resource.res.array.array == array) ||
                         (resource.resType == cudaResourceTypeMipmappedArray && resource.res.mipmap.mipmap == array);
    each = isBound ? device.bindings.erase(each) : std::next(each);
  }
}

}  // namespace detail

// An object that remembers its texture's type, so that overloads and templates can depend on it.
template <class Bound> struct Handle {
  detail::Object object;
  __host__ __device__ operator detail::Object() const { return object; }
};

template <class Texel, int Shape = cudaTextureType1D, cudaTextureReadMode Mode = cudaReadModeElementType>
struct Texture : TextureBase {
  Texture(int isNormalized = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
          cudaTextureAddressMode address = cudaAddressModeClamp,
          cudaChannelFormatDesc desc = cudaCreateChannelDesc<Texel>())
      : TextureBase{isNormalized, filter, {address, address, address}, desc, 0, 0, cudaFilterModePoint, 0, 0, 0, 0,
                    Mode, Shape} {}

  // 0 while nothing is bound on the current device.
  Handle<Texture> object() const { return {detail::objectOf(this, this)}; }
};

template <class Texel, int Shape = cudaSurfaceType1D> struct Surface : SurfaceBase {
  Surface(cudaChannelFormatDesc desc = cudaCreateChannelDesc<Texel>()) : SurfaceBase{desc} {}
  Handle<Surface> object() const { return {detail::objectOf(this, nullptr)}; }
};

// Each function takes its texture and its format by reference or by pointer.
template <class Target> struct Argument {
  const Target* pointer;
  Argument(const Target& target) : pointer(&target) {}
  Argument(const Target* target) : pointer(target) {}
};
typedef Argument<TextureBase> AnyTexture;
typedef Argument<cudaChannelFormatDesc> Format;

inline cudaError_t unbindTexture(AnyTexture texture) {
  detail::Device& device = detail::currentDevice();
  std::unique_lock<std::mutex> lock(device.mutex);
  const bool wasBound = device.bindings.erase(texture.pointer) > 0;
  lock.unlock();
  if (wasBound) detail::observer()(texture.pointer);
  return cudaSuccess;
}

inline cudaError_t bindTexture(size_t* offset, AnyTexture texture, const void* pointer, Format format,
                               size_t bytes = UINT_MAX) {
  detail::Binding binding = detail::emptyBinding(cudaResourceTypeLinear);
  cudaError_t status = detail::place(binding, offset, pointer, bytes);
  if (status == cudaSuccess) status = detail::checkFormat(*texture.pointer, *format.pointer);
  if (status != cudaSuccess) return status;
  auto& linear = binding.recipe.resource.res.linear;
  linear.devPtr = const_cast<void*>(pointer);
  linear.desc = *format.pointer;
  linear.sizeInBytes = binding.offset + bytes;
  return detail::bind(texture.pointer, texture.pointer, binding);
}

inline cudaError_t bindTexture(size_t* offset, AnyTexture texture, const void* pointer, size_t bytes = UINT_MAX) {
  return bindTexture(offset, texture, pointer, texture.pointer->channelDesc, bytes);
}

inline cudaError_t bindTexture2D(size_t* offset, AnyTexture texture, const void* pointer, Format format, size_t width,
                                 size_t height, size_t pitch) {
  detail::Binding binding = detail::emptyBinding(cudaResourceTypePitch2D);
  const cudaChannelFormatDesc& texel = *format.pointer;
  const size_t step = detail::limit(cudaDevAttrTexturePitchAlignment);
  size_t bytes = height * pitch;
  cudaError_t status = width && height ? detail::place(binding, offset, pointer, bytes) : detail::fail();
  if (status == cudaSuccess && height > 1 && pitch % step) status = detail::fail();
  if (status == cudaSuccess) status = detail::checkFormat(*texture.pointer, texel);
  if (status != cudaSuccess) return status;
  if (height == 1) pitch = (pitch + step - 1) / step * step;
  if (width * (texel.x + texel.y + texel.z + texel.w) > pitch * 8) return unbindTexture(texture), detail::fail();
  auto& pitched = binding.recipe.resource.res.pitch2D;
  pitched.devPtr = const_cast<void*>(pointer);
  pitched.desc = texel;
  pitched.width = width;
  pitched.height = height;
  pitched.pitchInBytes = pitch;
  return detail::bind(texture.pointer, texture.pointer, binding);
}

inline cudaError_t bindTexture2D(size_t* offset, AnyTexture texture, const void* pointer, size_t width, size_t height,
                                 size_t pitch) {
  return bindTexture2D(offset, texture, pointer, texture.pointer->channelDesc, width, height, pitch);
}

inline cudaError_t bindTextureToArray(AnyTexture texture, cudaArray_const_t array, Format format = nullptr) {
  return detail::bindArray(texture.pointer, texture.pointer, array, nullptr, format.pointer);
}

inline cudaError_t bindTextureToMipmappedArray(AnyTexture texture, cudaMipmappedArray_const_t levels,
                                               Format format = nullptr) {
  return detail::bindArray(texture.pointer, texture.pointer, nullptr, levels, format.pointer);
}

inline cudaError_t bindSurfaceToArray(Argument<SurfaceBase> surface, cudaArray_const_t array, Format format = nullptr) {
  return detail::bindArray(surface.pointer, nullptr, array, nullptr, format.pointer);
}

// False while a bound texture would filter an integer read, which cudaGetLastError() then reports.
inline bool canLaunchWith(const TextureBase& texture) {
  if (detail::filtersIntegers(&texture)) detail::objectOf(&texture, &texture);
  return !detail::filtersIntegers(&texture) || cudaPeekAtLastError() != cudaErrorInvalidFilterSetting;
}

// Where sampler fields change after a bind, free arrays with these: no object can be made from a freed array.
inline cudaError_t freeArray(cudaArray_t array) { return detail::forget(array), cudaFreeArray(array); }
inline cudaError_t freeMipmappedArray(cudaMipmappedArray_t levels) {
  return detail::forget(levels), cudaFreeMipmappedArray(levels);
}

inline cudaError_t getAlignmentOffset(size_t* offset, AnyTexture texture) {
  detail::Device& device = detail::currentDevice();
  std::lock_guard<std::mutex> lock(device.mutex);
  const auto found = device.bindings.find(texture.pointer);
  if (found == device.bindings.end() || found->second.recipe.resource.resType < cudaResourceTypeLinear)
    return detail::fail(cudaErrorInvalidTextureBinding);
  return *offset = found->second.offset, cudaSuccess;
}

template <class Base> cudaError_t getBinding(const Base** binding, const void* address) {
  return *binding = static_cast<const Base*>(address), address ? cudaSuccess : detail::fail(cudaErrorInvalidTexture);
}

}  // namespace texbind

#endif  // TEXBIND_BINDINGS
