// Code for what the other built-in headers only declare. Only a compilation includes it.
#pragma once
// The formatter cannot follow macros that end in no semicolon.
// clang-format off

#define __GPU_TIDY_INLINE __device__ inline __attribute__((always_inline))

#ifdef __GPU_TIDY_BODIES__
template <class T> __GPU_TIDY_INLINE T __ldg(const T *p) { return *p; }

#define __GPU_TIDY_MAKERS(name)                                                                    \
  typedef decltype(name##1::x) __gpu_tidy_##name;                                                  \
  __GPU_TIDY_MAKER(name, __gpu_tidy_##name)
#define __GPU_TIDY_MAKER(name, T)                                                                  \
  __host__ __GPU_TIDY_INLINE name##2 make_##name##2(T x, T y) { return {x, y}; }                   \
  __host__ __GPU_TIDY_INLINE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }           \
  __host__ __GPU_TIDY_INLINE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
__GPU_TIDY_MAKERS(char) __GPU_TIDY_MAKERS(uchar) __GPU_TIDY_MAKERS(short) __GPU_TIDY_MAKERS(ushort)
__GPU_TIDY_MAKERS(int) __GPU_TIDY_MAKERS(uint) __GPU_TIDY_MAKERS(long) __GPU_TIDY_MAKERS(ulong)
__GPU_TIDY_MAKERS(longlong) __GPU_TIDY_MAKERS(ulonglong) __GPU_TIDY_MAKERS(float) __GPU_TIDY_MAKERS(double)
#endif

#if defined(__GPU_TIDY_BODIES__) && defined(__HIP__)
#define __GPU_TIDY_EACH(statement)                                                                 \
  HIP_vector_type<T, N> result;                                                                    \
  for (unsigned at = 0; at < N; ++at)                                                              \
    (&result.x)[at] = statement;                                                                   \
  return result;
#define __GPU_TIDY_ARITHMETIC(op)                                                                  \
  template <class T, unsigned N>                                                                   \
  __host__ __GPU_TIDY_INLINE HIP_vector_type<T, N> operator op(const HIP_vector_type<T, N> &a,     \
                                                               const HIP_vector_type<T, N> &b) {   \
    __GPU_TIDY_EACH((&a.x)[at] op (&b.x)[at])                                                      \
  }                                                                                                \
  template <class T, unsigned N, class U>                                                          \
  __host__ __GPU_TIDY_INLINE HIP_vector_type<T, N> operator op(const HIP_vector_type<T, N> &a, U b) { \
    __GPU_TIDY_EACH((&a.x)[at] op T(b))                                                            \
  }                                                                                                \
  template <class T, unsigned N, class U>                                                          \
  __host__ __GPU_TIDY_INLINE HIP_vector_type<T, N> operator op(U a, const HIP_vector_type<T, N> &b) { \
    __GPU_TIDY_EACH(T(a) op (&b.x)[at])                                                            \
  }                                                                                                \
  template <class T, unsigned N>                                                                   \
  __host__ __GPU_TIDY_INLINE HIP_vector_type<T, N> &                                               \
  HIP_vector_type<T, N>::operator op##=(const HIP_vector_type &b) { return *this = *this op b; }   \
  template <class T, unsigned N> template <class U, class>                                         \
  __host__ __GPU_TIDY_INLINE HIP_vector_type<T, N> &                                               \
  HIP_vector_type<T, N>::operator op##=(U b) { return *this = *this op b; }
__GPU_TIDY_OPERATORS(__GPU_TIDY_ARITHMETIC)

__GPU_TIDY_INLINE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
__GPU_TIDY_INLINE void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
__GPU_TIDY_INLINE void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
__GPU_TIDY_INLINE void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }

__GPU_TIDY_INLINE unsigned __lane_id() {
  return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
}
__GPU_TIDY_INLINE unsigned long long __ballot(int vote) { return __builtin_amdgcn_ballot_w64(vote); }
__GPU_TIDY_INLINE int __any(int vote) { return __ballot(vote) != 0; }
__GPU_TIDY_INLINE int __all(int vote) { return __ballot(!vote) == 0; }

template <class T> __GPU_TIDY_INLINE T __gpu_tidy_from_lane(T value, int lane) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (int &word : words)
    word = __builtin_amdgcn_ds_bpermute(lane << 2, word);
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}
template <class T> __GPU_TIDY_INLINE T __shfl(T value, int lane, int width) {
  return __gpu_tidy_from_lane(value, (__lane_id() & -width) | (lane & (width - 1)));
}
template <class T> __GPU_TIDY_INLINE T __shfl_up(T value, unsigned distance, int width) {
  unsigned own = __lane_id();
  return __gpu_tidy_from_lane(value, (own & (width - 1)) < distance ? own : own - distance);
}
template <class T> __GPU_TIDY_INLINE T __shfl_down(T value, unsigned distance, int width) {
  unsigned own = __lane_id();
  return __gpu_tidy_from_lane(value, (own & (width - 1)) + distance < width ? own + distance : own);
}
template <class T> __GPU_TIDY_INLINE T __shfl_xor(T value, int mask, int width) {
  int own = __lane_id();
  return __gpu_tidy_from_lane(value, (own ^ mask) > (own | (width - 1)) ? own : own ^ mask);
}

#define __GPU_TIDY_UPDATE(name, operation, T)                                                      \
  __GPU_TIDY_INLINE T name(T *p, T value) {                                                        \
    return __hip_atomic_##operation(p, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);         \
  }
#define __GPU_TIDY_UPDATES(T)                                                                      \
  __GPU_TIDY_UPDATE(atomicAdd, fetch_add, T)                                                       \
  __GPU_TIDY_UPDATE(atomicSub, fetch_sub, T)                                                       \
  __GPU_TIDY_UPDATE(atomicExch, exchange, T)                                                       \
  __GPU_TIDY_UPDATE(atomicMin, fetch_min, T)                                                       \
  __GPU_TIDY_UPDATE(atomicMax, fetch_max, T)                                                       \
  __GPU_TIDY_UPDATE(atomicAnd, fetch_and, T)                                                       \
  __GPU_TIDY_UPDATE(atomicOr, fetch_or, T)                                                         \
  __GPU_TIDY_UPDATE(atomicXor, fetch_xor, T)                                                       \
  __GPU_TIDY_INLINE T atomicCAS(T *p, T old, T value) {                                            \
    __hip_atomic_compare_exchange_strong(p, &old, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED,       \
                                         __HIP_MEMORY_SCOPE_AGENT);                                \
    return old;                                                                                    \
  }
#define __GPU_TIDY_OTHER_UPDATE(name, operation)                                                   \
  template <class T, class... Values> __GPU_TIDY_INLINE T name(T *p, Values... value) {            \
    return __hip_atomic_##operation(p, (T(value), ...), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); \
  }
__GPU_TIDY_OTHER_UPDATE(atomicAdd, fetch_add)
__GPU_TIDY_OTHER_UPDATE(atomicSub, fetch_sub)
__GPU_TIDY_OTHER_UPDATE(atomicExch, exchange)
__GPU_TIDY_OTHER_UPDATE(atomicMin, fetch_min)
__GPU_TIDY_OTHER_UPDATE(atomicMax, fetch_max)
__GPU_TIDY_OTHER_UPDATE(atomicAnd, fetch_and)
__GPU_TIDY_OTHER_UPDATE(atomicOr, fetch_or)
__GPU_TIDY_OTHER_UPDATE(atomicXor, fetch_xor)
__GPU_TIDY_UPDATES(int)
__GPU_TIDY_UPDATES(unsigned)
__GPU_TIDY_UPDATES(unsigned long long)
__GPU_TIDY_UPDATE(atomicAdd, fetch_add, float)
__GPU_TIDY_UPDATE(atomicAdd, fetch_add, double)
__GPU_TIDY_UPDATE(atomicExch, exchange, float)

__GPU_TIDY_INLINE unsigned __popc(unsigned x) { return __builtin_popcount(x); }
__GPU_TIDY_INLINE unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__GPU_TIDY_INLINE int __clz(int x) { return __builtin_clzg(unsigned(x), 32); }
__GPU_TIDY_INLINE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
__GPU_TIDY_INLINE unsigned __ffs(int x) { return __builtin_ffs(x); }
__GPU_TIDY_INLINE unsigned __ffs(unsigned x) { return __builtin_ffs(x); }
__GPU_TIDY_INLINE unsigned __ffsll(long long x) { return __builtin_ffsll(x); }
__GPU_TIDY_INLINE unsigned __ffsll(unsigned long long x) { return __builtin_ffsll(x); }
__GPU_TIDY_INLINE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__GPU_TIDY_INLINE int __mul24(int a, int b) { return (a << 8 >> 8) * (b << 8 >> 8); }
__GPU_TIDY_INLINE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
__GPU_TIDY_INLINE int __mulhi(int a, int b) { return (long long)a * b >> 32; }
__GPU_TIDY_INLINE unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
#define __GPU_TIDY_BITS(name, To, From) \
  __GPU_TIDY_INLINE To name(From x) { return __builtin_bit_cast(To, x); }
__GPU_TIDY_BITS(__float_as_int, int, float)
__GPU_TIDY_BITS(__float_as_uint, unsigned, float)
__GPU_TIDY_BITS(__int_as_float, float, int)
__GPU_TIDY_BITS(__uint_as_float, float, unsigned)
__GPU_TIDY_BITS(__double_as_longlong, long long, double)
__GPU_TIDY_BITS(__longlong_as_double, double, long long)
#endif

// Where HIP lacks the forms with a mask. AMD's lanes run in step, so the mask changes no code.
#if defined(__HIP__) && (HIP_VERSION_MAJOR < 7 || defined(__GPU_TIDY_BODIES__))
#define __GPU_TIDY_UNMASKED(result, name)                                                          \
  template <class M, class T, class... Rest>                                                       \
  __GPU_TIDY_INLINE result name##_sync(M, T value, Rest... rest) { return name(value, rest...); }
__GPU_TIDY_UNMASKED(T, __shfl)
__GPU_TIDY_UNMASKED(T, __shfl_up)
__GPU_TIDY_UNMASKED(T, __shfl_down)
__GPU_TIDY_UNMASKED(T, __shfl_xor)
__GPU_TIDY_UNMASKED(int, __any)
__GPU_TIDY_UNMASKED(int, __all)
__GPU_TIDY_UNMASKED(__gpu_tidy_lanes, __ballot)
template <class... Mask> __GPU_TIDY_INLINE void __syncwarp(Mask...) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
#endif
