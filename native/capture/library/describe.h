// CUDA's descriptors as JSON, field for field. What they mean is decided in descriptors.ts.
#pragma once
#include "driver.h"
#include "json.h"
#include <cuda_runtime_api.h>

inline Json describe(const cudaChannelFormatDesc &format) {
  return object({{"kind", format.f}, {"bits", list(format.x, format.y, format.z, format.w)}});
}

template <class Described> Json driverFormat(const Described &memory) {
  return object({{"code", memory.format}, {"channels", memory.numChannels}});
}

inline Json describe(const CUDA_ARRAY3D_DESCRIPTOR &array, CUarray handle = nullptr) {
  return object({{"array", address(handle)},
                 {"extent", list(array.Width, array.Height, array.Depth)},
                 {"format", object({{"code", array.Format}, {"channels", array.NumChannels}})},
                 {"flags", array.Flags}});
}

inline Json describeLevels(CUresourcetype type, void *handle) {
  std::vector<Json> levels;
  const auto add = [&](CUarray array) {
    CUDA_ARRAY3D_DESCRIPTOR descriptor;
    if (DRIVER(cuArray3DGetDescriptor)(&descriptor, array) == CUDA_SUCCESS)
      levels.push_back(describe(descriptor, array));
  };
  if (handle && type == CU_RESOURCE_TYPE_ARRAY) add(static_cast<CUarray>(handle));
  if (handle && type == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
    CUarray level;
    const auto mipmap = static_cast<CUmipmappedArray>(handle);
    for (unsigned i = 0; DRIVER(cuMipmappedArrayGetLevel)(&level, mipmap, i) == CUDA_SUCCESS; i++) add(level);
  }
  return levels;
}

// The two APIs name the members of their resource descriptors alike, all but the array and the format.
template <class Resource> Json describeResource(const Resource &resource, const Json &levels, const Json &format) {
  const auto &pitched = resource.res.pitch2D;
  return object({{"type", resource.resType},
                 {"levels", levels},
                 {"pointer", uint64_t(resource.res.linear.devPtr)},
                 {"format", format},
                 {"bytes", resource.res.linear.sizeInBytes},
                 {"width", pitched.width},
                 {"height", pitched.height},
                 {"pitch", pitched.pitchInBytes}});
}

template <class View> Json describeView(const View *view) {
  if (!view) return {};
  return object({{"format", view->format},
                 {"size", list(view->width, view->height, view->depth)},
                 {"levels", list(view->firstMipmapLevel, view->lastMipmapLevel)},
                 {"layers", list(view->firstLayer, view->lastLayer)}});
}

template <class Sampler> Json describeSampler(const Sampler &sampler, const Json &switches) {
  const float *border = sampler.borderColor;
  return object({{"address", list(sampler.addressMode[0], sampler.addressMode[1], sampler.addressMode[2])},
                 {"filter", sampler.filterMode},
                 {"border", list(bits(border[0]), bits(border[1]), bits(border[2]), bits(border[3]))},
                 {"maxAnisotropy", sampler.maxAnisotropy},
                 {"mipFilter", sampler.mipmapFilterMode},
                 {"mipBias", bits(sampler.mipmapLevelBias)},
                 {"minLevel", bits(sampler.minMipmapLevelClamp)},
                 {"maxLevel", bits(sampler.maxMipmapLevelClamp)},
                 {"switches", switches}});
}

inline Json describe(const CUDA_TEXTURE_DESC *sampler) {
  return sampler ? describeSampler(*sampler, object({{"flags", sampler->flags}})) : Json();
}

inline Json describe(const cudaTextureDesc *sampler) {
  if (!sampler) return {};
  return describeSampler(*sampler, object({{"readMode", sampler->readMode},
                                           {"sRGB", sampler->sRGB},
                                           {"normalizedCoords", sampler->normalizedCoords},
                                           {"disableTrilinearOptimization", sampler->disableTrilinearOptimization},
                                           {"seamlessCubemap", sampler->seamlessCubemap}}));
}

inline Json describeDevice() {
  CUdevice device = 0;
  DRIVER(cuCtxGetDevice)(&device);
  char name[256] = "";
  DRIVER(cuDeviceGetName)(name, int(sizeof name), device);
  std::vector<Json> attributes;
  for (int attribute = 0; attribute < CU_DEVICE_ATTRIBUTE_MAX; attribute++) {
    int value = 0;
    DRIVER(cuDeviceGetAttribute)(&value, CUdevice_attribute(attribute), device);
    attributes.push_back(value);
  }
  return object({{"name", name}, {"attributes", attributes}});
}
