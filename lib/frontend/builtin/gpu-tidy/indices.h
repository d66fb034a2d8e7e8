// The thread's indices. To lint they are plain variables, and to compile they read the hardware.
#pragma once

#ifndef __GPU_TIDY_BODIES__
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
#else
#ifdef __HIP__
#define __gpu_tidy_threadIdx(axis) __builtin_amdgcn_workitem_id_##axis()
#define __gpu_tidy_blockIdx(axis) __builtin_amdgcn_workgroup_id_##axis()
#define __gpu_tidy_blockDim(axis) __builtin_amdgcn_workgroup_size_##axis()
#define __gpu_tidy_gridDim(axis) __builtin_amdgcn_grid_size_##axis() / __gpu_tidy_blockDim(axis)
#else
#define __gpu_tidy_threadIdx(axis) __nvvm_read_ptx_sreg_tid_##axis()
#define __gpu_tidy_blockIdx(axis) __nvvm_read_ptx_sreg_ctaid_##axis()
#define __gpu_tidy_blockDim(axis) __nvvm_read_ptx_sreg_ntid_##axis()
#define __gpu_tidy_gridDim(axis) __nvvm_read_ptx_sreg_nctaid_##axis()
#endif
#define __GPU_TIDY_AXIS(name, axis)                                                                \
  __declspec(property(get = get_##axis)) unsigned axis;                                            \
  static __device__ __forceinline__ unsigned get_##axis() { return __gpu_tidy_##name(axis); }
#define __GPU_TIDY_INDEX(name, Whole)                                                              \
  struct __gpu_tidy_##name##_t {                                                                   \
    __GPU_TIDY_AXIS(name, x) __GPU_TIDY_AXIS(name, y) __GPU_TIDY_AXIS(name, z)                     \
    __device__ __forceinline__ operator Whole() const { return Whole{x, y, z}; }                   \
  };                                                                                               \
  static constexpr __device__ __gpu_tidy_##name##_t name = {};
__GPU_TIDY_INDEX(threadIdx, uint3)
__GPU_TIDY_INDEX(blockIdx, uint3)
__GPU_TIDY_INDEX(blockDim, dim3)
__GPU_TIDY_INDEX(gridDim, dim3)
#endif
