// Cross-lane operations that take a mask. They are variadic so that any overload which the user or
// an SDK declares is preferred to them.
#pragma once

#ifdef __HIP__
typedef unsigned long long __gpu_tidy_lanes;
#else
typedef unsigned __gpu_tidy_lanes;
#endif

#define __GPU_TIDY_MASKED(result, name)                                                            \
  template <class M, class T, class... Rest> __device__ result name(M, T, Rest...);
__GPU_TIDY_MASKED(T, __shfl_sync)
__GPU_TIDY_MASKED(T, __shfl_up_sync)
__GPU_TIDY_MASKED(T, __shfl_down_sync)
__GPU_TIDY_MASKED(T, __shfl_xor_sync)
__GPU_TIDY_MASKED(T, __reduce_add_sync)
__GPU_TIDY_MASKED(T, __reduce_min_sync)
__GPU_TIDY_MASKED(T, __reduce_max_sync)
__GPU_TIDY_MASKED(int, __any_sync)
__GPU_TIDY_MASKED(int, __all_sync)
__GPU_TIDY_MASKED(__gpu_tidy_lanes, __ballot_sync)
__GPU_TIDY_MASKED(__gpu_tidy_lanes, __match_any_sync)
__GPU_TIDY_MASKED(__gpu_tidy_lanes, __match_all_sync)
#undef __GPU_TIDY_MASKED

template <class... Mask> __device__ void __syncwarp(Mask...);
template <class... None> __device__ __gpu_tidy_lanes __activemask(None...);
