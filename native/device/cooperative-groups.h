// The part of cooperative_groups.h that needs no barrier across blocks. The real header needs a toolkit and compiles slowly.
#pragma once
namespace cooperative_groups {

struct thread_block {
  __device__ static void sync() { __syncthreads(); }
  __device__ static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  __device__ static unsigned num_threads() { return size(); }
  __device__ static unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  __device__ static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  __device__ static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  __device__ static dim3 group_dim() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  __device__ static dim3 dim_threads() { return group_dim(); }
};

template <unsigned Size, class Parent = void>
struct thread_block_tile {
  static_assert(Size <= 32, "a tile wider than a warp needs the toolkit's cooperative groups");
  __device__ static unsigned size() { return Size; }
  __device__ static unsigned num_threads() { return Size; }
  __device__ static unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  __device__ static unsigned meta_group_rank() { return thread_block::thread_rank() / Size; }
  __device__ static unsigned meta_group_size() { return (thread_block::size() + Size - 1) / Size; }
  __device__ static void sync() { __syncwarp(mask()); }
  __device__ static int any(int vote) { return __any_sync(mask(), vote); }
  __device__ static int all(int vote) { return __all_sync(mask(), vote); }
  __device__ static unsigned ballot(int vote) { return __ballot_sync(mask(), vote) >> firstLane(); }
  template <class T> __device__ static T shfl(T v, int lane) { return __shfl_sync(mask(), v, lane, Size); }
  template <class T> __device__ static T shfl_up(T v, unsigned by) { return __shfl_up_sync(mask(), v, by, Size); }
  template <class T> __device__ static T shfl_down(T v, unsigned by) { return __shfl_down_sync(mask(), v, by, Size); }
  template <class T> __device__ static T shfl_xor(T v, unsigned by) { return __shfl_xor_sync(mask(), v, by, Size); }

 private:
  __device__ static unsigned firstLane() { return thread_block::thread_rank() % 32 / Size * Size; }
  __device__ static unsigned mask() { return 0xffffffffu >> (32 - Size) << firstLane(); }
};

struct grid_group {
  __device__ static unsigned long long size() { return 1ull * gridDim.x * gridDim.y * gridDim.z * thread_block::size(); }
  __device__ static unsigned long long num_threads() { return size(); }
  __device__ static unsigned long long block_rank() { return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  __device__ static unsigned long long thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
};

template <class T> struct plus { __device__ T operator()(T a, T b) const { return a + b; } };
template <class T> struct less { __device__ T operator()(T a, T b) const { return b < a ? b : a; } };
template <class T> struct greater { __device__ T operator()(T a, T b) const { return a < b ? b : a; } };

template <unsigned Size, class Parent, class T, class Combine>
__device__ T reduce(const thread_block_tile<Size, Parent>& tile, T value, Combine combine) {
  for (unsigned by = Size / 2; by > 0; by /= 2) value = combine(value, tile.shfl_xor(value, by));
  return value;
}

template <unsigned Size, class Parent, class T, class Combine = plus<T>>
__device__ T inclusive_scan(const thread_block_tile<Size, Parent>& tile, T value, Combine combine = {}) {
  for (unsigned by = 1; by < Size; by *= 2) {
    const T before = tile.shfl_up(value, by);
    if (tile.thread_rank() >= by) value = combine(value, before);
  }
  return value;
}

template <unsigned Size, class Parent, class T, class Combine = plus<T>>
__device__ T exclusive_scan(const thread_block_tile<Size, Parent>& tile, T value, Combine combine = {}) {
  const T before = tile.shfl_up(inclusive_scan(tile, value, combine), 1);
  return tile.thread_rank() > 0 ? before : T();
}

__device__ inline grid_group this_grid() { return {}; }
__device__ inline thread_block this_thread_block() { return {}; }
template <unsigned Size> __device__ thread_block_tile<Size> tiled_partition(const thread_block&) { return {}; }
template <class Group> __device__ void sync(const Group& group) { group.sync(); }

}  // namespace cooperative_groups
