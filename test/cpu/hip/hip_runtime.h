// What the test kernels need to run on the CPU. The vector types are the installed HIP's own.
#pragma once

#define __HIP_PLATFORM_AMD__
#include <hip/hip_vector_types.h>

#include <Block.h>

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
#define __shared__ static __attribute__((section("cpu_shared")))
#define __forceinline__ inline
#define __launch_bounds__(...)

constexpr int warpSize = cpu::WaveSize;

inline void __syncthreads() { cpu::Block::barrier(false); }
inline int __syncthreads_count(int vote) { return cpu::Block::barrier(vote != 0); }
inline int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
inline int __syncthreads_and(int vote) { return __syncthreads_count(vote == 0) == 0; }
inline void __threadfence() {}

inline unsigned __lane_id() { return cpu::Block::lane(); }

namespace cpu {

/// A lane keeps its own value where `source` takes no part.
template <class T> T valueOfLane(T value, unsigned source) {
  static_assert(sizeof(T) <= sizeof(uint64_t));
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  const Exchange &exchange = Block::exchange(bits);
  if (source < WaveSize && (exchange.lanes >> source & 1) != 0)
    __builtin_memcpy(&value, &exchange.values[source], sizeof value);
  return value;
}

} // namespace cpu

template <class T> T __shfl(T value, int lane, int width = warpSize) {
  return cpu::valueOfLane(value, (__lane_id() & -width) + (lane & (width - 1)));
}
template <class T> T __shfl_up(T value, unsigned distance, int width = warpSize) {
  unsigned self = __lane_id();
  return cpu::valueOfLane(value, self % width >= distance ? self - distance : self);
}
template <class T> T __shfl_down(T value, unsigned distance, int width = warpSize) {
  unsigned self = __lane_id();
  return cpu::valueOfLane(value, distance < width - (self % width) ? self + distance : self);
}
template <class T> T __shfl_xor(T value, int mask, int width = warpSize) {
  unsigned self = __lane_id();
  return cpu::valueOfLane(value, (self ^ mask) < (self & -width) + width ? self ^ mask : self);
}

inline unsigned long long __ballot(int vote) {
  const cpu::Exchange &exchange = cpu::Block::exchange(vote != 0);
  unsigned long long votes = 0;
  for (unsigned lane = 0; lane < cpu::WaveSize; ++lane)
    votes |= exchange.values[lane] << lane & uint64_t{1} << lane;
  return votes & exchange.lanes;
}
inline int __any(int vote) { return __ballot(vote) != 0; }
inline int __all(int vote) { return __ballot(vote == 0) == 0; }
inline unsigned __popc(unsigned bits) { return __builtin_popcount(bits); }
inline unsigned __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }

template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a > b ? a : b; }
template <class T> T __ldg(const T *address) { return *address; }
template <class T, class U> T atomicAdd(T *address, U amount) {
  T old = *address;
  // An atomic's overflow is defined.
  if constexpr (__is_integral(T))
    __builtin_add_overflow(old, T(amount), address);
  else
    *address = old + T(amount);
  return old;
}
