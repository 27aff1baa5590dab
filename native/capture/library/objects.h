// The texture and surface objects of the program. They are followed from their creation, since the driver does not
// give a border colour back, and asking it about an array that has been freed would crash the program.
#pragma once
#include "describe.h"
#include "stack.h"
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>

struct Resource {
  bool freed = false;
  Stack freedAt;
};

struct Descriptors {
  CUDA_RESOURCE_DESC resource;
  std::optional<CUDA_TEXTURE_DESC> sampler;
  std::optional<CUDA_RESOURCE_VIEW_DESC> view;
};

struct Object {
  Descriptors descriptors;
  std::shared_ptr<Resource> resource;
  bool destroyed = false;
  Stack createdAt, destroyedAt;

  bool usable() const { return !destroyed && !resource->freed; }
};

struct ObjectKey {
  CUcontext context;
  bool surface;
  uint64_t handle;

  bool operator<(const ObjectKey &other) const {
    return std::tie(context, surface, handle) < std::tie(other.context, other.surface, other.handle);
  }
};

class Objects {
public:
  std::map<ObjectKey, Object> all;
  // Counts the changes, so that a launch is reported again only when there may be something new to say.
  uint64_t epoch = 0;

  void created(ObjectKey key, const Descriptors &descriptors, Stack stack) {
    CUdeviceptr owner = descriptors.resource.res.linear.devPtr;
    size_t size;
    if (descriptors.resource.resType >= CU_RESOURCE_TYPE_LINEAR) DRIVER(cuMemGetAddressRange)(&owner, &size, owner);
    all[key] = {descriptors, resourceAt(owner), false, std::move(stack), {}};
    epoch++;
  }

  void destroyed(Object &object, Stack stack) {
    object.destroyed = true;
    object.destroyedAt = std::move(stack);
    epoch++;
  }

  void allocated(uint64_t array) { resourceAt(array); }
  void levelOf(uint64_t mipmap, uint64_t level) { resources[level] = resourceAt(mipmap); }

  bool isAlive(uint64_t owner) const {
    const auto found = resources.find(owner);
    return found != resources.end() && !found->second->freed;
  }

  void freed(uint64_t owner, Stack stack) {
    *resources.at(owner) = {true, std::move(stack)};
    resources.erase(owner);
    epoch++;
  }

  void forget(CUcontext context) {
    all.erase(all.lower_bound({context, false, 0}), all.upper_bound({context, true, UINT64_MAX}));
  }

private:
  std::unordered_map<uint64_t, std::shared_ptr<Resource>> resources;

  std::shared_ptr<Resource> resourceAt(uint64_t owner) {
    auto &resource = resources[owner];
    if (!resource || resource->freed) resource = std::make_shared<Resource>();
    return resource;
  }
};

inline Json describe(const Objects &objects, const CUDA_RESOURCE_DESC *resource) {
  if (!resource) return {};
  void *array = objects.isAlive(address(resource->res.array.hArray)) ? resource->res.array.hArray : nullptr;
  return describeResource(*resource, describeLevels(resource->resType, array), driverFormat(resource->res.linear));
}

inline Json describe(const Objects &objects, const cudaResourceDesc *resource) {
  if (!resource) return {};
  void *array = objects.isAlive(address(resource->res.array.array)) ? resource->res.array.array : nullptr;
  const Json levels = describeLevels(CUresourcetype(resource->resType), array);
  return describeResource(*resource, levels, describe(resource->res.linear.desc));
}

inline Json describeLife(ObjectKey key, const Object &life) {
  return object({{"surface", key.surface},
                 {"handle", key.handle},
                 {"state", life.destroyed         ? "destroyed"
                           : life.resource->freed ? "freed"
                                                  : "usable"},
                 {"createdAt", describe(life.createdAt)},
                 {"endedAt", describe(life.destroyed ? life.destroyedAt : life.resource->freedAt)}});
}

template <class Resource, class Sampler, class View>
Json describe(const Objects &objects, const Resource *resource, const Sampler *sampler, const View *view) {
  return object(
      {{"resource", describe(objects, resource)}, {"sampler", describe(sampler)}, {"view", describeView(view)}});
}

inline Json describe(const Objects &objects, const Descriptors &given) {
  return describe(objects, &given.resource, given.sampler ? &*given.sampler : nullptr,
                  given.view ? &*given.view : nullptr);
}
