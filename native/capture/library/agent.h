// What the library knows of the program, and its answers to the requests in protocol.ts.
#pragma once
#include "channel.h"
#include "launch.h"
#include "memory.h"
#include "objects.h"
#include <deque>

class Agent {
public:
  Objects objects;
  bool checking = false;
  // Streams that are being recorded into a graph.
  int recordings = 0;
  uint64_t graphLaunches = 0;

  explicit Agent(const std::string &folder) : folder(folder), channel(folder + "/socket") {}

  bool isConnected() const { return channel.isOpen(); }

  void report(const char *event, const Json &details) {
    channel.stop(object({{"event", event}, {"details", details}}),
                 [this](std::istream &request) { return answer(request); });
  }

  Stack callSite() const { return checking ? currentStack() : Stack(); }

  // True where this launch is being captured, and `afterLaunch` must follow.
  bool beforeLaunch(CUcontext launchContext, const Launch &launch) {
    context = launchContext;
    function = launch.function;
    const auto known = byFunction.find(function);
    if (known != byFunction.end()) kernel = known->second;
    else {
      byFunction[function] = kernel = &kernels.emplace_back(kernels.size(), function);
      report("kernel", describe(*kernel, launch));
    }
    if (kernel->guarded && isGivenUnusableObject(launch))
      report("suspect", object({{"launch", describe(*kernel, launch)}, {"at", describe(currentStack())}}));
    if (recordings && isRecording(launch.stream)) return kernel->graphNodes++, false;
    kernel->launches++;
    if (!kernel->counted || ++countedLaunches != wantedLaunch) return false;
    report("before", object({{"launch", describe(*kernel, launch)}, {"recording", recordings > 0}}));
    return true;
  }

  void afterLaunch(CUresult status) { report("after", status == CUDA_SUCCESS ? Json() : Json(errorName(status))); }

  void moduleLoaded(const char *cubin, size_t size) {
    const std::string path = folder + "/" + std::to_string(getpid()) + "-" + std::to_string(modules++) + ".cubin";
    writeAt(path.c_str(), cubin, size, 0);
    report("module", path);
  }

  // The next module may put another kernel at the same address.
  void moduleUnloading() { byFunction.clear(); }

  void exiting() {
    std::vector<Json> counts, leaks;
    for (const Kernel &each : kernels) counts.push_back(list(each.launches, each.graphNodes));
    std::map<Stack, std::pair<ObjectKey, size_t>> leaksBySite;
    for (const auto &[key, life] : objects.all)
      if (checking && !life.destroyed) leaksBySite.try_emplace(life.createdAt, key, 0).first->second.second++;
    for (const auto &[site, leak] : leaksBySite)
      leaks.push_back(object({{"surface", leak.first.surface}, {"count", leak.second}, {"at", describe(site)}}));
    report("exit", object({{"counts", counts}, {"graphLaunches", graphLaunches}, {"leaks", leaks}}));
  }

private:
  const std::string folder;
  Channel channel;
  Copier copier;
  std::deque<Kernel> kernels;
  std::unordered_map<CUfunction, Kernel *> byFunction;
  uint64_t modules = 0, countedLaunches = 0, wantedLaunch = 0;
  // The launch at hand.
  CUcontext context = nullptr;
  CUfunction function = nullptr;
  Kernel *kernel = nullptr;

  static bool isRecording(CUstream stream) {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    DRIVER(cuStreamIsCapturing)(stream, &status);
    return status != CU_STREAM_CAPTURE_STATUS_NONE;
  }

  bool isGivenUnusableObject(const Launch &launch) {
    if (kernel->reportedEpoch != objects.epoch) kernel->reportedHandles.clear();
    kernel->reportedEpoch = objects.epoch;
    bool found = false;
    for (size_t i = 0; i < kernel->parameters.size(); i++) {
      const char *bytes = launch.argument(*kernel, i);
      for (uint64_t word, at = 0; bytes && at + sizeof word <= kernel->parameters[i].size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        for (bool surface : {false, true}) {
          const auto life = objects.all.find({context, surface, word});
          if (life != objects.all.end() && !life->second.usable()) found |= kernel->reportedHandles.insert(word).second;
        }
      }
    }
    return found;
  }

  Json findObjects(std::istream &handles) const {
    std::vector<Json> found;
    for (uint64_t handle; handles >> handle;)
      for (bool surface : {false, true}) {
        const auto life = objects.all.find({context, surface, handle});
        if (life == objects.all.end()) continue;
        const Json state = life->second.usable() ? describe(objects, life->second.descriptors) : Json();
        found.push_back(object({{"life", describeLife(life->first, life->second)}, {"descriptors", state}}));
      }
    return found;
  }

  Json findVariable(std::istream &request) const {
    std::string name;
    request >> name;
    CUmodule module;
    CUdeviceptr pointer;
    size_t size;
    require(DRIVER(cuFuncGetModule)(&module, functionOf(function)));
    if (DRIVER(cuModuleGetGlobal)(&pointer, &size, module, name.c_str()) != CUDA_SUCCESS) return {};
    return object({{"name", demangled(name.c_str())}, {"address", pointer}, {"size", size}});
  }

  Json answer(std::istream &request) {
    std::string verb;
    request >> verb;
    if (verb == "objects") return findObjects(request);
    if (verb == "allocations") return findAllocations(request);
    if (verb == "variable") return findVariable(request);
    if (verb == "device") return describeDevice();
    if (verb == "check") checking = true;
    else if (verb == "guard") kernel->guarded = true;
    else if (verb == "count") kernel->counted = bool(request >> wantedLaunch);
    else if (verb == "synchronize") require(DRIVER(cuCtxSynchronize)());
    else if (verb == "copy") copier.copyLinear(request);
    else if (verb == "copyArray") copier.copyArray(request);
    else throw std::runtime_error("unknown request " + verb);
    return {};
  }
};
