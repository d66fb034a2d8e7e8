// The host API, with the prefix that __GPU_TIDY_API adds. It has to parse only well enough for
// launches to instantiate their kernels, so its functions take anything.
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
  __GPU_TIDY_API(FuncAttributeMaxDynamicSharedMemorySize)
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
  size_t totalGlobalMem, sharedMemPerBlock, totalConstMem;
  int major, minor, warpSize, multiProcessorCount, clockRate, regsPerBlock, l2CacheSize;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxThreadsDim[3], maxGridSize[3];
};

#define __GPU_TIDY_CALL(name)                                                                      \
  template <class... Arguments> __GPU_TIDY_API(Error_t) __GPU_TIDY_API(name)(Arguments && ...) {   \
    return {};                                                                                     \
  }
__GPU_TIDY_CALL(Malloc)
__GPU_TIDY_CALL(MallocAsync)
__GPU_TIDY_CALL(MallocHost)
__GPU_TIDY_CALL(MallocManaged)
__GPU_TIDY_CALL(MallocPitch)
__GPU_TIDY_CALL(HostAlloc)
__GPU_TIDY_CALL(HostMalloc)
__GPU_TIDY_CALL(HostFree)
__GPU_TIDY_CALL(Free)
__GPU_TIDY_CALL(FreeAsync)
__GPU_TIDY_CALL(FreeHost)
__GPU_TIDY_CALL(Memcpy)
__GPU_TIDY_CALL(Memcpy2D)
__GPU_TIDY_CALL(MemcpyAsync)
__GPU_TIDY_CALL(MemcpyToSymbol)
__GPU_TIDY_CALL(MemcpyFromSymbol)
__GPU_TIDY_CALL(Memset)
__GPU_TIDY_CALL(MemsetAsync)
__GPU_TIDY_CALL(MemGetInfo)
__GPU_TIDY_CALL(DeviceSynchronize)
__GPU_TIDY_CALL(DeviceReset)
__GPU_TIDY_CALL(GetDevice)
__GPU_TIDY_CALL(GetDeviceCount)
__GPU_TIDY_CALL(GetDeviceProperties)
__GPU_TIDY_CALL(SetDevice)
__GPU_TIDY_CALL(GetLastError)
__GPU_TIDY_CALL(PeekAtLastError)
__GPU_TIDY_CALL(FuncSetAttribute)
__GPU_TIDY_CALL(LaunchKernel)
__GPU_TIDY_CALL(StreamCreate)
__GPU_TIDY_CALL(StreamCreateWithFlags)
__GPU_TIDY_CALL(StreamDestroy)
__GPU_TIDY_CALL(StreamSynchronize)
__GPU_TIDY_CALL(StreamWaitEvent)
__GPU_TIDY_CALL(EventCreate)
__GPU_TIDY_CALL(EventDestroy)
__GPU_TIDY_CALL(EventElapsedTime)
__GPU_TIDY_CALL(EventRecord)
__GPU_TIDY_CALL(EventSynchronize)
const char *__GPU_TIDY_API(GetErrorString)(__GPU_TIDY_API(Error_t));
const char *__GPU_TIDY_API(GetErrorName)(__GPU_TIDY_API(Error_t));

template <class T> __device__ T tex1Dfetch(__GPU_TIDY_API(TextureObject_t), int);
template <class T> __device__ T tex1D(__GPU_TIDY_API(TextureObject_t), float);
template <class T> __device__ T tex2D(__GPU_TIDY_API(TextureObject_t), float, float);
template <class T> __device__ T tex3D(__GPU_TIDY_API(TextureObject_t), float, float, float);
