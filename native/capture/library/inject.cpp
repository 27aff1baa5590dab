// The driver loads this library into the program through CUDA_INJECTION64_PATH. It turns CUPTI's callbacks into
// events; what to record and what to report is decided on the other side of the channel.
#include "agent.h"
#include <cupti.h>
#include <mutex>
#include <utility>

namespace {

// Never destroyed: the program may call CUDA from its own static destructors.
Agent *agent;
// Held from before the captured launch until after it, so that no other thread launches in between.
std::recursive_mutex &lock = *new std::recursive_mutex;
thread_local bool inCallback, capturing;
// The runtime reports its own failures, not those of the driver calls that it makes.
thread_local bool inRuntimeCall;

using Call = CUpti_CallbackData;
template <class Parameters> const Parameters &parameters(const Call &call) {
  return *static_cast<const Parameters *>(call.functionParams);
}
bool isEntering(const Call &call) { return call.callbackSite == CUPTI_API_ENTER; }
int statusOf(const Call &call) { return *static_cast<const int *>(call.functionReturnValue); }
bool succeeded(const Call &call) { return !isEntering(call) && statusOf(call) == 0; }
bool isRefused(const Call &call) {
  return agent->checking && !isEntering(call) && statusOf(call) != 0 && !inRuntimeCall;
}

void refused(const Call &call, const char *kind, const Json &given) {
  agent->report("refused", object({{"function", call.functionName},
                                   {"status", statusOf(call)},
                                   {"kind", kind},
                                   {"given", given},
                                   {"device", describeDevice()},
                                   {"at", describe(currentStack())}}));
}

void onLaunch(const Call &call, Launch launch) {
  if (isEntering(call)) {
    if (!launch.stream && strstr(call.functionName, "_ptsz")) launch.stream = CU_STREAM_PER_THREAD;
    if (launch.function && agent->beforeLaunch(call.context, launch)) lock.lock(), capturing = true;
  } else if (capturing) {
    capturing = false;
    lock.unlock();
    agent->afterLaunch(CUresult(statusOf(call)));
  }
}
void onPlainLaunch(const Call &call) {
  const auto &given = parameters<cuLaunchKernel_params>(call);
  onLaunch(call, {given, given, given.extra});
}
void onConfiguredLaunch(const Call &call) {
  const auto &given = parameters<cuLaunchKernelEx_params>(call);
  if (given.config) onLaunch(call, {given, *given.config, given.extra});
}
void onCooperativeLaunch(const Call &call) {
  const auto &given = parameters<cuLaunchCooperativeKernel_params>(call);
  onLaunch(call, {given, given, nullptr});
}

void onBeginRecording(const Call &call) { agent->recordings += succeeded(call); }
void onEndRecording(const Call &call) { agent->recordings -= !isEntering(call) && agent->recordings; }
void onGraphLaunch(const Call &call) { agent->graphLaunches += succeeded(call); }

template <class Parameters> void onAnyCreateTexture(const Call &call) {
  const auto &given = parameters<Parameters>(call);
  if (isRefused(call))
    refused(call, "texture", describe(agent->objects, given.pResDesc, given.pTexDesc, given.pResViewDesc));
}
void onCreateTexture(const Call &call) {
  const auto &given = parameters<cuTexObjectCreate_params>(call);
  if (!succeeded(call)) return onAnyCreateTexture<cuTexObjectCreate_params>(call);
  Descriptors descriptors{*given.pResDesc, {}, {}};
  if (given.pTexDesc) descriptors.sampler = *given.pTexDesc;
  if (given.pResViewDesc) descriptors.view = *given.pResViewDesc;
  agent->objects.created({call.context, false, *given.pTexObject}, descriptors, agent->callSite());
}
void onCreateSurface(const Call &call) {
  const auto &given = parameters<cuSurfObjectCreate_params>(call);
  if (succeeded(call))
    agent->objects.created({call.context, true, *given.pSurfObject}, {*given.pResDesc, {}, {}}, agent->callSite());
}

// The handle, the pointer or the array is the first parameter of each function that destroys or frees.
template <bool surface> void onDestroy(const Call &call) {
  const auto found = agent->objects.all.find({call.context, surface, parameters<uint64_t>(call)});
  if (isEntering(call) && found != agent->objects.all.end()) {
    if (!found->second.destroyed) agent->objects.destroyed(found->second, agent->callSite());
    else if (agent->checking)
      agent->report("destroyedAgain",
                    object({{"life", describeLife(found->first, found->second)}, {"at", describe(currentStack())}}));
  }
}
void onFree(const Call &call) {
  const uint64_t owner = parameters<uint64_t>(call);
  if (isEntering(call) && agent->objects.isAlive(owner)) agent->objects.freed(owner, agent->callSite());
}

template <class Parameters> void onCreateArray(const Call &call) {
  if (succeeded(call)) agent->objects.allocated(*parameters<uint64_t *>(call));
  if constexpr (!std::is_void_v<Parameters>) {
    const CUDA_ARRAY3D_DESCRIPTOR *descriptor = parameters<Parameters>(call).descriptor;
    if (isRefused(call) && descriptor) refused(call, "array", describe(*descriptor));
  }
}
struct ArrayAndDescriptor {
  void *array;
  const CUDA_ARRAY3D_DESCRIPTOR *descriptor;
};

template <class Parameters> void onRuntimeArray(const Call &call) {
  const auto &given = parameters<Parameters>(call);
  if (!isRefused(call) || !given.desc) return;
  Json extent;
  if constexpr (std::is_same_v<Parameters, cudaMallocArray_v3020_params>) extent = list(given.width, given.height, 0);
  else extent = list(given.extent.width, given.extent.height, given.extent.depth);
  refused(call, "array",
          object({{"array", 0}, {"extent", extent}, {"format", describe(*given.desc)}, {"flags", given.flags}}));
}

// The runtime's function has the same parameters as the driver's.
void onLevel(const Call &call) {
  const auto &given = parameters<cuMipmappedArrayGetLevel_params>(call);
  const uint64_t mipmap = address(given.hMipmappedArray);
  if (succeeded(call)) agent->objects.levelOf(mipmap, address(*given.pLevelArray));
  if (isRefused(call) && agent->objects.isAlive(mipmap)) {
    const Json levels = describeLevels(CU_RESOURCE_TYPE_MIPMAPPED_ARRAY, given.hMipmappedArray);
    refused(call, "level", object({{"level", given.level}, {"levels", levels}}));
  }
}

using Handlers = std::unordered_map<CUpti_CallbackId, void (*)(const Call &)>;
#define ON(function, handler) {CUPTI_DRIVER_TRACE_CBID_##function, handler}
#define ON_EITHER_STREAM(function, handler) {CUPTI_DRIVER_TRACE_CBID_##function, handler}, ON(function##_ptsz, handler)
#define ON_RUNTIME(function, handler) {CUPTI_RUNTIME_TRACE_CBID_##function, handler<function##_params>}

const Handlers &driverHandlers = *new Handlers{
    ON_EITHER_STREAM(cuLaunchKernel, onPlainLaunch),
    ON_EITHER_STREAM(cuLaunchKernelEx, onConfiguredLaunch),
    ON_EITHER_STREAM(cuLaunchCooperativeKernel, onCooperativeLaunch),
    ON_EITHER_STREAM(cuGraphLaunch, onGraphLaunch),
    ON_EITHER_STREAM(cuStreamBeginCapture_v2, onBeginRecording),
    ON_EITHER_STREAM(cuStreamBeginCaptureToGraph, onBeginRecording),
    ON_EITHER_STREAM(cuStreamEndCapture, onEndRecording),
    ON(cuTexObjectCreate, onCreateTexture),
    ON(cuSurfObjectCreate, onCreateSurface),
    ON(cuTexObjectDestroy, onDestroy<false>),
    ON(cuSurfObjectDestroy, onDestroy<true>),
    ON(cuArrayCreate_v2, onCreateArray<void>),
    ON(cuArray3DCreate_v2, onCreateArray<ArrayAndDescriptor>),
    ON(cuMipmappedArrayCreate, onCreateArray<ArrayAndDescriptor>),
    ON(cuMipmappedArrayGetLevel, onLevel),
    ON(cuArrayDestroy, onFree),
    ON(cuMipmappedArrayDestroy, onFree),
    ON(cuMemFree_v2, onFree),
    ON_EITHER_STREAM(cuMemFreeAsync, onFree),
};

// The runtime refuses some calls itself, without asking the driver.
const Handlers &runtimeHandlers = *new Handlers{
    ON_RUNTIME(cudaCreateTextureObject_v5000, onAnyCreateTexture),
    ON_RUNTIME(cudaMallocArray_v3020, onRuntimeArray),
    ON_RUNTIME(cudaMalloc3DArray_v3020, onRuntimeArray),
    ON_RUNTIME(cudaMallocMipmappedArray_v5000, onRuntimeArray),
    {CUPTI_RUNTIME_TRACE_CBID_cudaGetMipmappedArrayLevel_v5000, onLevel},
};

void onResource(CUpti_CallbackId id, const CUpti_ResourceData &resource) {
  if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) agent->objects.forget(resource.context);
  if (id != CUPTI_CBID_RESOURCE_MODULE_LOADED) return agent->moduleUnloading();
  const auto &module = *static_cast<const CUpti_ModuleResourceData *>(resource.resourceDescriptor);
  agent->moduleLoaded(module.pCubin, module.cubinSize);
}

void onCall(CUpti_CallbackDomain domain, CUpti_CallbackId id, const Call &call) {
  const bool isRuntime = domain == CUPTI_CB_DOMAIN_RUNTIME_API;
  if (isRuntime) inRuntimeCall = isEntering(call);
  (isRuntime ? runtimeHandlers : driverHandlers).at(id)(call);
}

void CUPTIAPI onCallback(void *, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data) {
  const bool wasInCallback = std::exchange(inCallback, true);
  const int programErrno = errno;
  const std::lock_guard guard(lock);
  try {
    if (domain == CUPTI_CB_DOMAIN_RESOURCE) onResource(id, *static_cast<const CUpti_ResourceData *>(data));
    else if (!wasInCallback) onCall(domain, id, *static_cast<const Call *>(data));
  } catch (const std::exception &error) {
    agent->report("trouble", error.what());
  }
  errno = programErrno;
  inCallback = wasInCallback;
}

// This runs after the program's static destructors, which may still destroy objects.
__attribute__((destructor)) void onExit() {
  if (!agent || !agent->isConnected()) return;
  const std::lock_guard guard(lock);
  agent->exiting();
}

} // namespace

extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  const char *folder = getenv("TEXELSCOPE_CAPTURE");
  if (!folder || agent) return 1;
  agent = new Agent(folder);
  if (!agent->isConnected()) return 1;

  CUpti_SubscriberHandle subscriber;
  const CUptiResult status = cuptiSubscribe(&subscriber, onCallback, nullptr);
  const char *problem = "an unknown error";
  cuptiGetResultString(status, &problem);
  agent->report("start", status == CUPTI_SUCCESS ? Json() : Json(problem));
  if (status != CUPTI_SUCCESS) return 1;

  for (const auto &[id, handler] : driverHandlers) cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
  for (const auto &[id, handler] : runtimeHandlers)
    cuptiEnableCallback(agent->checking, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API, id);
  for (auto id : {CUPTI_CBID_RESOURCE_MODULE_LOADED, CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING,
                  CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING})
    cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, id);
  return 1;
}
