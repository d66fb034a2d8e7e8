// Cooperative groups, with the types that each vendor gives their results.
#pragma once

namespace cooperative_groups {

#ifdef __HIP__
typedef unsigned __grid_count;
typedef unsigned long long __lanes;
#else
typedef unsigned long long __grid_count;
typedef unsigned __lanes;
#endif

struct thread_group {
  __device__ void sync() const;
  __device__ unsigned size() const, num_threads() const, thread_rank() const;
};
struct thread_block : thread_group {
  __device__ dim3 group_index() const, thread_index() const, group_dim() const, dim_threads() const;
};
struct grid_group : thread_group {
  __device__ bool is_valid() const;
  __device__ __grid_count size() const, num_threads() const, thread_rank() const;
  __device__ __grid_count block_rank() const, num_blocks() const;
  __device__ dim3 group_dim() const, dim_blocks() const, block_index() const;
};
struct cluster_group : thread_group {
  __device__ unsigned block_rank() const, num_blocks() const;
  __device__ dim3 dim_blocks() const, block_index() const;
  template <class T> __device__ T *map_shared_rank(T *, int) const;
};
struct coalesced_group : thread_group {
  template <class T> __device__ T shfl(T, int) const;
  template <class T> __device__ T shfl_up(T, unsigned) const;
  template <class T> __device__ T shfl_down(T, unsigned) const;
  template <class T> __device__ T shfl_xor(T, unsigned) const;
  template <class T> __device__ __lanes match_any(T) const;
  template <class T> __device__ __lanes match_all(T, int &) const;
  __device__ int any(int) const, all(int) const;
  __device__ __lanes ballot(int) const;
  __device__ unsigned meta_group_rank() const, meta_group_size() const;
};
template <unsigned Size, class Parent = void> struct thread_block_tile : coalesced_group {
  static constexpr __device__ unsigned size() { return Size; }
  static constexpr __device__ unsigned num_threads() { return Size; }
};
template <unsigned MostThreads = 1024> struct block_tile_memory {
  char __bytes[MostThreads / 4];
};

__device__ thread_block this_thread_block();
template <unsigned Most> __device__ thread_block this_thread_block(block_tile_memory<Most> &);
__device__ grid_group this_grid();
__device__ cluster_group this_cluster();
__device__ thread_block_tile<1> this_thread();
__device__ coalesced_group coalesced_threads();
__device__ coalesced_group binary_partition(const coalesced_group &, bool);
template <class T> __device__ coalesced_group labeled_partition(const coalesced_group &, T);
__device__ thread_group tiled_partition(const thread_group &, unsigned);
template <unsigned Size> __device__ thread_block_tile<Size> tiled_partition(const thread_group &);

__device__ void sync(const thread_group &), wait(const thread_group &);
template <unsigned Stages> __device__ void wait_prior(const thread_group &);
template <class... Arguments> __device__ void memcpy_async(const thread_group &, Arguments...);

template <class T> struct plus {
  __device__ T operator()(T, T) const;
};
template <class T> struct less {
  __device__ T operator()(T, T) const;
};
template <class T> struct greater {
  __device__ T operator()(T, T) const;
};
template <class T> struct bit_and {
  __device__ T operator()(T, T) const;
};
template <class T> struct bit_or {
  __device__ T operator()(T, T) const;
};
template <class T> struct bit_xor {
  __device__ T operator()(T, T) const;
};

#define __GPU_TIDY_OVER_GROUP(name)                                                                \
  template <class T, class... Operation> __device__ T name(const thread_group &, T, Operation...) { \
    return __combined<T>();                                                                        \
  }
template <class T> __device__ T __combined();
__GPU_TIDY_OVER_GROUP(reduce)
__GPU_TIDY_OVER_GROUP(inclusive_scan)
__GPU_TIDY_OVER_GROUP(exclusive_scan)

} // namespace cooperative_groups
