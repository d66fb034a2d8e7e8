// Stands in for HIP where it is not installed. Clang's own wrapper has given attributes and math.
#pragma once

#include <hip/hip_version.h>

#include <gpu-tidy/device.h>

#define __GPU_TIDY_API(name) hip##name
#include <gpu-tidy/runtime.h>

#define __HIP_PLATFORM_AMD__ 1
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ (1)
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ (1)
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ (1)
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ (1)
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ (1)
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ (1)
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ (1)
#define __HIP_ARCH_HAS_DOUBLES__ (1)
#define __HIP_ARCH_HAS_WARP_VOTE__ (1)
#define __HIP_ARCH_HAS_WARP_BALLOT__ (1)
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ (1)
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ (1)
#define __HIP_ARCH_HAS_3DGRID__ (1)
#define __HIP_ARCH_HAS_WARP_FUNNEL_SHIFT__ (0)
#define __HIP_ARCH_HAS_SYNC_THREAD_EXT__ (0)
#define __HIP_ARCH_HAS_SURFACE_FUNCS__ (0)
#define __HIP_ARCH_HAS_DYNAMIC_PARALLEL__ (0)
#define __gpu_tidy_first(first, ...) first
#define __launch_bounds__(...)                                                                     \
  __attribute__((amdgpu_flat_work_group_size(1, __gpu_tidy_first(__VA_ARGS__, ))))
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(symbol) symbol
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define __gpu_tidy_launch(kernel, grid, block, shared, stream, ...)                                \
  kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__)
#define hipLaunchKernelGGL(kernel, ...) __gpu_tidy_launch((kernel), __VA_ARGS__)
#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

typedef __gpu_tidy_device_properties hipDeviceProp_t;
typedef int hipDevice_t;
extern "C" hipError_t __hipPushCallConfiguration(dim3, dim3, size_t = 0, hipStream_t = 0);

static constexpr int warpSize = __AMDGCN_WAVEFRONT_SIZE;

__device__ void __syncthreads();
__device__ int __syncthreads_and(int), __syncthreads_or(int), __syncthreads_count(int);
__device__ void __threadfence(), __threadfence_block(), __threadfence_system();
__device__ int __any(int), __all(int);
__device__ unsigned long long __ballot(int);
__device__ unsigned __lane_id();
__device__ long long clock(), clock64(), wall_clock64();
__device__ void abort() __attribute__((noreturn));
__device__ void *memcpy(void *, const void *, size_t);
__device__ void *memset(void *, int, size_t);
__GPU_TIDY_OTHER_ATOMIC(unsafeAtomicAdd)
__GPU_TIDY_OTHER_ATOMIC(atomicAddNoRet)

__device__ unsigned __popc(unsigned), __popcll(unsigned long long);
__device__ int __clz(int), __clzll(long long);
__device__ unsigned __ffs(int), __ffs(unsigned), __ffsll(long long), __ffsll(unsigned long long);
__device__ unsigned __brev(unsigned), __byte_perm(unsigned, unsigned, unsigned);
__device__ unsigned long long __brevll(unsigned long long);
__device__ int __mul24(int, int), __mulhi(int, int), __hadd(int, int), __rhadd(int, int);
__device__ unsigned __umul24(unsigned, unsigned), __umulhi(unsigned, unsigned);
__device__ unsigned __sad(int, int, unsigned), __usad(unsigned, unsigned, unsigned);
__device__ long long __mul64hi(long long, long long);
__device__ unsigned long long __umul64hi(unsigned long long, unsigned long long);
__device__ unsigned __bitextract_u32(unsigned, unsigned, unsigned);
__device__ unsigned __funnelshift_l(unsigned, unsigned, unsigned);
__device__ unsigned __funnelshift_r(unsigned, unsigned, unsigned);

__device__ int __float_as_int(float), __double2hiint(double), __double2loint(double);
__device__ unsigned __float_as_uint(float);
__device__ float __int_as_float(int), __uint_as_float(unsigned);
__device__ long long __double_as_longlong(double);
__device__ double __longlong_as_double(long long), __hiloint2double(int, int);
__device__ double __int2double_rn(int), __uint2double_rn(unsigned);
#define __GPU_TIDY_ROUNDED(name, To, From)                                                         \
  __device__ To name##_rn(From), name##_rz(From), name##_ru(From), name##_rd(From);
__GPU_TIDY_ROUNDED(__float2int, int, float)
__GPU_TIDY_ROUNDED(__float2uint, unsigned, float)
__GPU_TIDY_ROUNDED(__float2ll, long long, float)
__GPU_TIDY_ROUNDED(__float2ull, unsigned long long, float)
__GPU_TIDY_ROUNDED(__double2int, int, double)
__GPU_TIDY_ROUNDED(__double2uint, unsigned, double)
__GPU_TIDY_ROUNDED(__double2ll, long long, double)
__GPU_TIDY_ROUNDED(__double2float, float, double)
__GPU_TIDY_ROUNDED(__int2float, float, int)
__GPU_TIDY_ROUNDED(__uint2float, float, unsigned)
__GPU_TIDY_ROUNDED(__ll2float, float, long long)
__GPU_TIDY_ROUNDED(__ull2float, float, unsigned long long)
__GPU_TIDY_ROUNDED(__ll2double, double, long long)
__GPU_TIDY_ROUNDED(__ull2double, double, unsigned long long)
__GPU_TIDY_ROUNDED(__double2ull, unsigned long long, double)
