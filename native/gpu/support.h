// A traced kernel only ever calls these. A branch in its own code could change which products are fused with sums.
namespace texelscope {
extern "C" {
// The slot of a handle, and the object to read in its place.
__device__ ulonglong2 texelscope_find(u64 handle, int isSurface);
__device__ void texelscope_record(Fetch fetch);
}
}  // namespace texelscope
