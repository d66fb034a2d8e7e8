// The host API and textures, with the prefix that __GPU_TIDY_API adds.
#pragma once

enum __GPU_TIDY_API(Error) {
  __GPU_TIDY_API(Success),
  __GPU_TIDY_API(ErrorInvalidValue),
  __GPU_TIDY_API(ErrorMemoryAllocation),
  __GPU_TIDY_API(ErrorNotReady),
  __GPU_TIDY_API(ErrorUnknown)
};
enum __GPU_TIDY_API(MemcpyKind) {
  __GPU_TIDY_API(MemcpyHostToHost),
  __GPU_TIDY_API(MemcpyHostToDevice),
  __GPU_TIDY_API(MemcpyDeviceToHost),
  __GPU_TIDY_API(MemcpyDeviceToDevice),
  __GPU_TIDY_API(MemcpyDefault)
};
enum {
  __GPU_TIDY_API(StreamDefault),
  __GPU_TIDY_API(StreamNonBlocking),
  __GPU_TIDY_API(EventDisableTiming),
  __GPU_TIDY_API(FuncAttributeMaxDynamicSharedMemorySize),
  __GPU_TIDY_API(FuncAttributePreferredSharedMemoryCarveout),
  __GPU_TIDY_API(FuncCachePreferShared),
  __GPU_TIDY_API(FuncCachePreferL1)
};
typedef __GPU_TIDY_API(Error) __GPU_TIDY_API(Error_t);
typedef struct __gpu_tidy_stream *__GPU_TIDY_API(Stream_t);
typedef struct __gpu_tidy_event *__GPU_TIDY_API(Event_t);
typedef struct __gpu_tidy_graph *__GPU_TIDY_API(Graph_t);
typedef struct __gpu_tidy_array *__GPU_TIDY_API(Array_t);
typedef unsigned long long __GPU_TIDY_API(TextureObject_t);
typedef unsigned long long __GPU_TIDY_API(SurfaceObject_t);

struct __gpu_tidy_device_properties {
  char name[256], gcnArchName[256];
  size_t totalGlobalMem, sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor,
      totalConstMem;
  int major, minor, warpSize, multiProcessorCount, clockRate, regsPerBlock, l2CacheSize;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxThreadsDim[3], maxGridSize[3];
};

#include <gpu-tidy/runtime_calls.h>

template <class T> __device__ T tex1Dfetch(__GPU_TIDY_API(TextureObject_t), int);
template <class T> __device__ T tex1D(__GPU_TIDY_API(TextureObject_t), float);
template <class T> __device__ T tex2D(__GPU_TIDY_API(TextureObject_t), float, float);
template <class T> __device__ T tex3D(__GPU_TIDY_API(TextureObject_t), float, float, float);
template <class T> __device__ T tex2DLayered(__GPU_TIDY_API(TextureObject_t), float, float, int);

// Texture references, which CUDA had up to version 11.
enum __GPU_TIDY_API(TextureReadMode) {
  __GPU_TIDY_API(ReadModeElementType),
  __GPU_TIDY_API(ReadModeNormalizedFloat)
};
enum {
  __GPU_TIDY_API(TextureType1D) = 1,
  __GPU_TIDY_API(TextureType2D),
  __GPU_TIDY_API(TextureType3D)
};
enum { __GPU_TIDY_API(FilterModePoint), __GPU_TIDY_API(FilterModeLinear) };
enum {
  __GPU_TIDY_API(AddressModeWrap),
  __GPU_TIDY_API(AddressModeClamp),
  __GPU_TIDY_API(AddressModeMirror),
  __GPU_TIDY_API(AddressModeBorder)
};
template <class T, int Shape = 1,
          __GPU_TIDY_API(TextureReadMode) Mode = __GPU_TIDY_API(ReadModeElementType)>
struct __attribute__((device_builtin_texture_type)) texture {
  int normalized, filterMode, addressMode[3];
};
template <class T, int Mode> struct __gpu_tidy_texel {
  typedef typename std::conditional<
      std::is_arithmetic<T>::value, float,
      typename std::conditional<sizeof(T) == 2, float2, float4>::type>::type normalized;
  typedef typename std::conditional<Mode == 0, T, normalized>::type type;
};
#define __GPU_TIDY_TEXTURE(name)                                                                   \
  template <class T, int Shape, __GPU_TIDY_API(TextureReadMode) Mode, class... Place>              \
  __device__ typename __gpu_tidy_texel<T, Mode>::type name(texture<T, Shape, Mode>, Place...);
__GPU_TIDY_TEXTURE(tex1Dfetch)
__GPU_TIDY_TEXTURE(tex1D)
__GPU_TIDY_TEXTURE(tex2D)
__GPU_TIDY_TEXTURE(tex3D)
