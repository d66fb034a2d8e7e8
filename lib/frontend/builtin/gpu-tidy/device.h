// The device functions that HIP and CUDA share. gpu-tidy knows them by name, so they need no
// bodies.
#pragma once

#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <type_traits>

#include <gpu-tidy/masked_lanes.h>
#include <gpu-tidy/vector_types.h>

#define __forceinline__ inline __attribute__((always_inline))
#define __align__(n) __attribute__((aligned(n)))

#include <gpu-tidy/indices.h>

extern "C" {
__device__ int printf(const char *, ...);
__device__ void __assert_fail(const char *, const char *, unsigned, const char *) noexcept
    __attribute__((noreturn));
}

#define __GPU_TIDY_ATOMIC(name, T)                                                                 \
  __device__ T name(T *, T);                                                                       \
  __device__ T name##_system(T *, T);                                                              \
  __device__ T name##_block(T *, T);
#define __GPU_TIDY_INTEGER_ATOMICS(T)                                                              \
  __GPU_TIDY_ATOMIC(atomicAdd, T)                                                                  \
  __GPU_TIDY_ATOMIC(atomicSub, T)                                                                  \
  __GPU_TIDY_ATOMIC(atomicExch, T) __GPU_TIDY_ATOMIC(atomicMin, T) __GPU_TIDY_ATOMIC(atomicMax, T) \
      __GPU_TIDY_ATOMIC(atomicAnd, T) __GPU_TIDY_ATOMIC(atomicOr, T)                               \
          __GPU_TIDY_ATOMIC(atomicXor, T) __device__ T                                             \
          atomicCAS(T *, T, T);                                                                    \
  __device__ T atomicCAS_system(T *, T, T);
__GPU_TIDY_INTEGER_ATOMICS(int)
__GPU_TIDY_INTEGER_ATOMICS(unsigned)
__GPU_TIDY_INTEGER_ATOMICS(unsigned long long)
__GPU_TIDY_ATOMIC(atomicInc, unsigned)
__GPU_TIDY_ATOMIC(atomicDec, unsigned)
__GPU_TIDY_ATOMIC(atomicAdd, float)
__GPU_TIDY_ATOMIC(atomicAdd, double)
__GPU_TIDY_ATOMIC(atomicExch, float)

// SDK versions differ in the other overloads, and users define the missing ones.
#define __GPU_TIDY_OTHER_ATOMIC(name)                                                              \
  template <class T, class... Values> __device__ T name(T *, Values...);
__GPU_TIDY_OTHER_ATOMIC(atomicAdd)
__GPU_TIDY_OTHER_ATOMIC(atomicSub)
__GPU_TIDY_OTHER_ATOMIC(atomicExch)
__GPU_TIDY_OTHER_ATOMIC(atomicMin)
__GPU_TIDY_OTHER_ATOMIC(atomicMax)
__GPU_TIDY_OTHER_ATOMIC(atomicAnd)
__GPU_TIDY_OTHER_ATOMIC(atomicOr)
__GPU_TIDY_OTHER_ATOMIC(atomicXor)
__GPU_TIDY_OTHER_ATOMIC(atomicCAS)

template <class T> __device__ T __ldg(const T *);
#ifdef __HIP__
template <class T> __device__ T __ldcs(const T *);
template <class T> __device__ T __ldcg(const T *);
template <class T, class U> __device__ void __stcs(T *, U);
#endif
template <class T> __device__ T __shfl(T, int, int = 64);
template <class T> __device__ T __shfl_up(T, unsigned, int = 64);
template <class T> __device__ T __shfl_down(T, unsigned, int = 64);
template <class T> __device__ T __shfl_xor(T, int, int = 64);
