// What the test kernels need to run on the CPU. The vector types are the installed HIP's own.
#pragma once

#define __HIP_PLATFORM_AMD__
#include <hip/hip_vector_types.h>

#include <math.h>
#include <stdint.h>

#undef __global__
#undef __device__
#undef __host__
#undef __shared__
#undef __constant__
#undef __forceinline__
#undef __noinline__
#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__ static
#define __forceinline__ inline
#define __launch_bounds__(...)

struct Coordinates {
  unsigned x = 0, y = 0, z = 0;
};
inline Coordinates threadIdx, blockIdx, blockDim{4, 1, 1}, gridDim{2, 1, 1};

inline void (*waitAtBarrier)() = nullptr;
inline void __syncthreads() { waitAtBarrier(); }
inline void __threadfence() {}

template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a > b ? a : b; }
template <class T> T __ldg(const T *address) { return *address; }
template <class T> T __shfl(T value, int /*lane*/) { return value; }
template <class T, class U> T atomicAdd(T *address, U amount) {
  T old = *address;
  *address = old + T(amount);
  return old;
}
