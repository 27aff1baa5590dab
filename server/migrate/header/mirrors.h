// Handles that follow a binding, for code that cannot be given a parameter. Each bind then waits for the device.
#ifndef TEXBIND_MIRRORS
#define TEXBIND_MIRRORS

#include <functional>
#include <type_traits>

namespace texbind {
namespace detail {

struct Mirrors {
  std::mutex mutex;
  std::multimap<const void*, std::function<void(Object)>> stores;
};

inline Mirrors& mirrors() {
  static auto& all = *new Mirrors;
  return all;
}

inline void publish(const void* owner, const TextureBase* texture) {
  std::unique_lock<std::mutex> lock(mirrors().mutex);
  const auto range = mirrors().stores.equal_range(owner);
  const decltype(Mirrors::stores) stores(range.first, range.second);
  lock.unlock();
  if (stores.empty()) return;
  cudaDeviceSynchronize();  // Queued kernels keep the object that they were launched with.
  for (const auto& store : stores) store.second(objectOf(owner, texture));
  cudaDeviceSynchronize();
}

inline bool mirror(const void* owner, std::function<void(Object)> store) {
  std::lock_guard<std::mutex> lock(mirrors().mutex);
  mirrors().stores.emplace(owner, store);
  if (observer() != publish) observer() = publish;
  return true;
}

}  // namespace detail

// Call this after changing a sampler field. A bind needs no such call.
inline void update(AnyTexture texture) { detail::publish(texture.pointer, texture.pointer); }

// The binding behind a plain handle on the host, such as a member or an array element.
template <class Bound> Bound& bindingOf(detail::Object& handle) {
  static auto& mutex = *new std::mutex;
  static auto& bindings = *new std::map<detail::Object*, Bound>;
  std::lock_guard<std::mutex> lock(mutex);
  if (!bindings.count(&handle)) detail::mirror(&bindings[&handle], [&handle](detail::Object now) { handle = now; });
  return bindings[&handle];
}

#ifdef __CUDACC__

// Declares the device variable NAME_handle, which follows the binding NAME.
#define TEXBIND_GLOBAL(name)                                                                  \
  static __constant__ texbind::Handle<std::remove_const<decltype(name)>::type> name##_handle; \
  static const bool name##_is_mirrored = texbind::detail::mirror(                             \
      &name, [](texbind::detail::Object now) { cudaMemcpyToSymbol(name##_handle, &now, sizeof now); })

// No device variable can stand beside a static member.
// Host code binds TEXBIND_MEMBER(member), and device code fetches from TEXBIND_MEMBER_HANDLE(member).
#define TEXBIND_MEMBER(...) texbind::Member<decltype(__VA_ARGS__), __VA_ARGS__>::binding()
#define TEXBIND_MEMBER_HANDLE(...) texbind::Member<decltype(__VA_ARGS__), __VA_ARGS__>::handle()

namespace {

template <class Slot> __global__ void storeObject(detail::Object now) { Slot::handle().object = now; }

template <class Bound, Bound& member> struct Member {
  static const bool isMirrored;
  static Bound& binding() { return (void)isMirrored, member; }
  static void store(detail::Object now) { storeObject<Member><<<1, 1>>>(now); }
  static __device__ Handle<Bound>& handle() {
    static Handle<Bound> slot;
    return slot;
  }
};

template <class Bound, Bound& member> const bool Member<Bound, member>::isMirrored = detail::mirror(&member, store);

}  // namespace

#endif  // __CUDACC__

}  // namespace texbind

#endif  // TEXBIND_MIRRORS
