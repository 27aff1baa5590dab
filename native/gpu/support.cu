// Compiled once, and linked with every traced kernel.
namespace texelscope {

__device__ inline u64 threadNumber() {
  const u64 block = ((u64)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  return ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

extern "C" {

__constant__ Tracer texelscope_tracer;

__device__ __noinline__ ulonglong2 texelscope_find(u64 handle, int isSurface) {
  const int slot = findSlot(texelscope_tracer, handle, isSurface);
  return make_ulonglong2(slot, texelscope_tracer.slots[slot].object);
}

__device__ __noinline__ void texelscope_record(Fetch fetch) { record(texelscope_tracer, fetch, threadNumber()); }

__device__ __noinline__ void texelscope_stored(u64 address, unsigned bytes) {
  if (texelscope_tracer.watched - address < bytes) *texelscope_tracer.writer = threadNumber() + 1;
}
}

}  // namespace texelscope
