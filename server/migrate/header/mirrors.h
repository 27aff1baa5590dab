// Handles that follow a binding, for code that cannot be given a parameter. Each bind then waits for the device.
#ifndef TEXBIND_MIRRORS
#define TEXBIND_MIRRORS

#include <type_traits>
#include <vector>

namespace texbind {
namespace detail {

struct Mirror {
  const void* owner;
  const TextureBase* texture;  // Null for a surface.
  void (*store)(Object now, void* slot);
  void* slot;
  std::unordered_map<const Device*, Object> stored;
};

struct Mirrors {
  std::mutex mutex;
  std::unordered_multimap<const void*, Mirror> byOwner;
  std::unordered_set<int> ordinals;  // The devices on which any of them was bound.
};

inline Mirrors& mirrors() {
  static auto& all = *new Mirrors;
  return all;
}

// Brings the handles of `owner` up to date on the current device, or all handles if that is null.
inline void publish(const void* owner) {
  std::unique_lock<std::mutex> lock(mirrors().mutex);
  auto& all = mirrors().byOwner;
  const auto range = owner ? all.equal_range(owner) : std::make_pair(all.begin(), all.end());
  std::vector<std::pair<const Mirror*, Object>> stale;
  for (auto each = range.first; each != range.second; ++each) {
    Mirror& mirror = each->second;
    if (filtersIntegers(mirror.texture)) continue;
    const Object now = objectOf(mirror.owner, mirror.texture);
    Object& stored = mirror.stored[&currentDevice()];
    if (owner || (now && now != stored)) stale.push_back({&mirror, stored = now});
  }
  if (stale.empty()) return;
  int ordinal = 0;
  cudaGetDevice(&ordinal);
  mirrors().ordinals.insert(ordinal);
  lock.unlock();
  cudaDeviceSynchronize();  // Queued kernels keep the object that they were launched with.
  for (const auto& each : stale) each.first->store(each.second, each.first->slot);
  cudaDeviceSynchronize();
}

inline const TextureBase* asTexture(const TextureBase& binding) { return &binding; }
inline const TextureBase* asTexture(const SurfaceBase&) { return nullptr; }

template <class Bound> bool mirror(const Bound& binding, void (*store)(Object, void*), void* slot = nullptr) {
  std::lock_guard<std::mutex> lock(mirrors().mutex);
  mirrors().byOwner.emplace(&binding, Mirror{&binding, asTexture(binding), store, slot, {}});
  if (observer() != publish) observer() = publish;
  return true;
}

}  // namespace detail

// Call this after changing sampler fields. A bind needs no such call.
inline void update() {
  std::unique_lock<std::mutex> lock(detail::mirrors().mutex);
  const std::unordered_set<int> ordinals = detail::mirrors().ordinals;
  lock.unlock();
  for (int ordinal : ordinals) {
    int current = 0;
    cudaGetDevice(&current);
    if (ordinal != current) cudaSetDevice(ordinal);
    detail::publish(nullptr);
    if (ordinal != current) cudaSetDevice(current);
  }
}

// The binding behind a plain handle on the host, such as a member or an array element.
template <class Bound> Bound& bindingOf(detail::Object& handle) {
  static auto& mutex = *new std::mutex;
  static auto& bindings = *new std::unordered_map<detail::Object*, Bound>;
  const auto store = [](detail::Object now, void* slot) { *static_cast<detail::Object*>(slot) = now; };
  std::lock_guard<std::mutex> lock(mutex);
  if (!bindings.count(&handle)) detail::mirror(bindings[&handle], store, &handle);
  return bindings[&handle];
}

#ifdef __CUDACC__

// Declares the device variable NAME_handle, which follows the binding NAME.
#define TEXBIND_GLOBAL(name)                                                                         \
  static __constant__ texbind::Handle<std::remove_const<decltype(name)>::type> TEXBIND_HANDLE(name); \
  static const bool TEXBIND_JOIN(name, _is_mirrored) = texbind::detail::mirror(                      \
      name, [](texbind::detail::Object now, void*) { cudaMemcpyToSymbol(TEXBIND_HANDLE(name), &now, sizeof now); })
#define TEXBIND_HANDLE(name) TEXBIND_JOIN(name, _handle)
#define TEXBIND_JOIN(name, suffix) name##suffix

// No device variable can stand beside a static member.
// Host code binds TEXBIND_MEMBER(member), and device code fetches from TEXBIND_MEMBER_HANDLE(member).
#define TEXBIND_MEMBER(...) texbind::Member<decltype(__VA_ARGS__), __VA_ARGS__>::binding()
#define TEXBIND_MEMBER_HANDLE(...) texbind::Member<decltype(__VA_ARGS__), __VA_ARGS__>::handle()

namespace {

template <class Slot> __global__ void storeObject(detail::Object now) { Slot::handle().object = now; }

template <class Bound, Bound& member> struct Member {
  static const bool isMirrored;
  static Bound& binding() { return (void)&isMirrored, (void)&store, member; }  // Has nvcc instantiate both.
  static void store(detail::Object now, void*) { storeObject<Member><<<1, 1>>>(now); }
  static __device__ Handle<Bound>& handle() {
    static Handle<Bound> slot;
    return slot;
  }
};

template <class Bound, Bound& member> const bool Member<Bound, member>::isMirrored = detail::mirror(member, store);

}  // namespace

#endif  // __CUDACC__

}  // namespace texbind

#endif  // TEXBIND_MIRRORS
