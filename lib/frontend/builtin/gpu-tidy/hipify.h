// CUDA's names for HIP's runtime, in place of running hipify on a source.
#pragma once

#include <hip/hip_runtime.h>

#ifdef __GPU_TIDY_ONLY_CUDA__
#define __CUDACC__ 1
#endif

typedef hipError_t cudaError;
typedef hipDeviceProp_t cudaDeviceProp;
#define __GPU_TIDY_TYPE(name) typedef hip##name cuda##name;
__GPU_TIDY_TYPE(Error_t)
__GPU_TIDY_TYPE(Stream_t)
__GPU_TIDY_TYPE(Event_t)
__GPU_TIDY_TYPE(Graph_t)
__GPU_TIDY_TYPE(Array_t)
__GPU_TIDY_TYPE(MemcpyKind)
__GPU_TIDY_TYPE(TextureObject_t)
__GPU_TIDY_TYPE(SurfaceObject_t)

#define __GPU_TIDY_CONSTANT(name) static constexpr auto cuda##name = hip##name;
__GPU_TIDY_CONSTANT(Success)
__GPU_TIDY_CONSTANT(ErrorInvalidValue)
__GPU_TIDY_CONSTANT(ErrorMemoryAllocation)
__GPU_TIDY_CONSTANT(ErrorNotReady)
__GPU_TIDY_CONSTANT(ErrorUnknown)
__GPU_TIDY_CONSTANT(MemcpyHostToHost)
__GPU_TIDY_CONSTANT(MemcpyHostToDevice)
__GPU_TIDY_CONSTANT(MemcpyDeviceToHost)
__GPU_TIDY_CONSTANT(MemcpyDeviceToDevice)
__GPU_TIDY_CONSTANT(MemcpyDefault)
__GPU_TIDY_CONSTANT(ReadModeElementType)
__GPU_TIDY_CONSTANT(ReadModeNormalizedFloat)
__GPU_TIDY_CONSTANT(TextureType1D)
__GPU_TIDY_CONSTANT(TextureType2D)
__GPU_TIDY_CONSTANT(TextureType3D)
__GPU_TIDY_CONSTANT(FilterModePoint)
__GPU_TIDY_CONSTANT(FilterModeLinear)
__GPU_TIDY_CONSTANT(AddressModeWrap)
__GPU_TIDY_CONSTANT(AddressModeClamp)
__GPU_TIDY_CONSTANT(AddressModeBorder)
__GPU_TIDY_CONSTANT(StreamDefault)
__GPU_TIDY_CONSTANT(StreamNonBlocking)
__GPU_TIDY_CONSTANT(EventDisableTiming)
__GPU_TIDY_CONSTANT(FuncAttributeMaxDynamicSharedMemorySize)
__GPU_TIDY_CONSTANT(FuncAttributePreferredSharedMemoryCarveout)
__GPU_TIDY_CONSTANT(FuncCachePreferShared)
__GPU_TIDY_CONSTANT(FuncCachePreferL1)
#define cudaStreamPerThread cudaStream_t(2)
enum {
  cudaDevAttrMultiProcessorCount,
  cudaDevAttrWarpSize,
  cudaDevAttrMaxSharedMemoryPerBlockOptin
};

#undef __GPU_TIDY_API
#define __GPU_TIDY_API(name) cuda##name
#include <gpu-tidy/runtime_calls.h>

#ifndef __grid_constant__
#define __grid_constant__
#endif
