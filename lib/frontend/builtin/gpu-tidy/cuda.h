// Stands in for the CUDA toolkit where it is not installed. Math comes from Clang's own headers.
#pragma once

#define __CUDACC__ 1
#define CUDA_VERSION 12080
#define CUDART_VERSION CUDA_VERSION
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

#include <__clang_cuda_math_forward_declares.h>

#include <climits>
#include <cmath>
#include <cstdlib>
#include <stdlib.h>

#include <gpu-tidy/device.h>

#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#include <__clang_cuda_cmath.h>
#include <__clang_cuda_complex_builtins.h>

#define __GPU_TIDY_API(name) cuda##name
#include <gpu-tidy/runtime.h>

typedef __gpu_tidy_device_properties cudaDeviceProp;
#define cudaStreamPerThread cudaStream_t(2)
enum {
  cudaDevAttrMultiProcessorCount,
  cudaDevAttrWarpSize,
  cudaDevAttrMaxSharedMemoryPerBlockOptin
};
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);
extern "C" __device__ void *cudaGetParameterBuffer(size_t, size_t);
extern "C" __device__ cudaError_t cudaLaunchDevice(void *, void *, dim3, dim3, unsigned,
                                                   cudaStream_t);
extern "C" __device__ void *malloc(size_t) noexcept;
extern "C" __device__ void free(void *) noexcept;

static constexpr int warpSize = 32;

#define __GPU_TIDY_ORDERED(Result, A, B)                                                           \
  __GPU_TIDY_BOTH Result min(A, B);                                                                \
  __GPU_TIDY_BOTH Result max(A, B);
#define __GPU_TIDY_MIXED(Result, Other)                                                            \
  __GPU_TIDY_ORDERED(Result, Result, Result)                                                       \
  __GPU_TIDY_ORDERED(Result, Result, Other) __GPU_TIDY_ORDERED(Result, Other, Result)
__GPU_TIDY_MIXED(unsigned, int)
__GPU_TIDY_MIXED(unsigned long, long)
__GPU_TIDY_MIXED(unsigned long long, long long)
__GPU_TIDY_MIXED(double, float)
__GPU_TIDY_ORDERED(long, long, long)
__GPU_TIDY_ORDERED(long long, long long, long long)
__GPU_TIDY_ORDERED(float, float, float)
__host__ int min(int, int);
__host__ int max(int, int);

__device__ float rsqrt(float), rcbrt(float), exp10(float), sinpi(float), cospi(float),
    erfinv(float), erfcinv(float), erfcx(float), normcdf(float), normcdfinv(float), j0(float),
    j1(float), y0(float), y1(float), jn(int, float), yn(int, float), cyl_bessel_i0(float),
    cyl_bessel_i1(float);
__device__ void sincospi(float, float *, float *);
__device__ int __dp4a(char4, char4, int);
__device__ unsigned __dp4a(uchar4, uchar4, unsigned);
__device__ void sincos(float, float *, float *);
__device__ void __nanosleep(unsigned);
__device__ int __dp4a(int, int, int);
__device__ unsigned __dp4a(unsigned, unsigned, unsigned);
__device__ unsigned __funnelshift_l(unsigned, unsigned, unsigned);
__device__ unsigned __funnelshift_r(unsigned, unsigned, unsigned);
__device__ size_t __cvta_generic_to_shared(const void *);
