// What nvcc declares without an include, and Clang's headers lack for some toolkit. These are
// templates, so that any real declaration is preferred.
#pragma once

#define __GPU_TIDY_LOAD(name) template <class T, class... None> __device__ T name(const T *, None...);
#define __GPU_TIDY_STORE(name) template <class T, class... U> __device__ void name(T *, U...);
#define __GPU_TIDY_SAME(name) template <class T, class... Rest> __device__ T name(T, Rest...);
#define __GPU_TIDY_GIVES(Result, name) template <class... T> __device__ Result name(T...);
#define __GPU_TIDY_ROUNDED(name)                                                                   \
  __GPU_TIDY_SAME(name##_rn) __GPU_TIDY_SAME(name##_rz)                                            \
  __GPU_TIDY_SAME(name##_ru) __GPU_TIDY_SAME(name##_rd)
#define __GPU_TIDY_SIGNED_DPX(name) __GPU_TIDY_GIVES(int, name##_s32) __GPU_TIDY_GIVES(unsigned, name##_s16x2)
#define __GPU_TIDY_DPX(name)                                                                       \
  __GPU_TIDY_SIGNED_DPX(name)                                                                      \
  __GPU_TIDY_GIVES(unsigned, name##_u32) __GPU_TIDY_GIVES(unsigned, name##_u16x2)                  \
  __GPU_TIDY_GIVES(int, name##_s32_relu) __GPU_TIDY_GIVES(unsigned, name##_s16x2_relu)
#define __GPU_TIDY_FETCH(name)                                                                     \
  __GPU_TIDY_STORE(__nv_atomic_##name)                                                             \
  template <class T, class... U> __device__ T __nv_atomic_fetch_##name(T *, U...);
#define __GPU_TIDY_SPACE(Name, name)                                                               \
  __GPU_TIDY_GIVES(unsigned, __is##Name)                                                           \
  __GPU_TIDY_GIVES(size_t, __cvta_generic_to_##name)                                               \
  __GPU_TIDY_GIVES(void *, __cvta_##name##_to_generic)

template <class = void> __host__ int min(int, int);
template <class = void> __host__ int max(int, int);

__GPU_TIDY_LOAD(__ldca)
__GPU_TIDY_LOAD(__ldcg)
__GPU_TIDY_LOAD(__ldcs)
__GPU_TIDY_LOAD(__ldcv)
__GPU_TIDY_LOAD(__ldlu)
__GPU_TIDY_LOAD(__nv_atomic_load_n)
__GPU_TIDY_LOAD(__nv_atomic_exchange_n)
__GPU_TIDY_STORE(__stcg)
__GPU_TIDY_STORE(__stcs)
__GPU_TIDY_STORE(__stwb)
__GPU_TIDY_STORE(__stwt)
__GPU_TIDY_STORE(__nv_atomic_load)
__GPU_TIDY_STORE(__nv_atomic_store)
__GPU_TIDY_STORE(__nv_atomic_store_n)
__GPU_TIDY_STORE(__nv_atomic_exchange)
__GPU_TIDY_FETCH(add)
__GPU_TIDY_FETCH(sub)
__GPU_TIDY_FETCH(min)
__GPU_TIDY_FETCH(max)
__GPU_TIDY_FETCH(and)
__GPU_TIDY_FETCH(or)
__GPU_TIDY_FETCH(xor)
__GPU_TIDY_ROUNDED(__fadd2)
__GPU_TIDY_ROUNDED(__fmul2)
__GPU_TIDY_ROUNDED(__ffma2)
__GPU_TIDY_DPX(__vimax)
__GPU_TIDY_DPX(__vimin)
__GPU_TIDY_DPX(__vimax3)
__GPU_TIDY_DPX(__vimin3)
__GPU_TIDY_DPX(__viaddmax)
__GPU_TIDY_DPX(__viaddmin)
__GPU_TIDY_DPX(__vibmax)
__GPU_TIDY_DPX(__vibmin)
__GPU_TIDY_SAME(__dp2a_lo)
__GPU_TIDY_SAME(__dp2a_hi)
__GPU_TIDY_SPACE(Global, global)
__GPU_TIDY_SPACE(Shared, shared)
__GPU_TIDY_SPACE(Constant, constant)
__GPU_TIDY_SPACE(Local, local)
__GPU_TIDY_GIVES(float, __tanhf)
__GPU_TIDY_GIVES(int, __uni_sync)
__GPU_TIDY_GIVES(bool, __nv_atomic_compare_exchange)
__GPU_TIDY_GIVES(bool, __nv_atomic_compare_exchange_n)
__GPU_TIDY_GIVES(unsigned, __fns)
__GPU_TIDY_GIVES(unsigned, __funnelshift_lc)
__GPU_TIDY_GIVES(unsigned, __funnelshift_rc)
__GPU_TIDY_GIVES(unsigned, __reduce_and_sync)
__GPU_TIDY_GIVES(unsigned, __reduce_or_sync)
__GPU_TIDY_GIVES(unsigned, __reduce_xor_sync)
__GPU_TIDY_GIVES(unsigned, __clusterRelativeBlockRank)
__GPU_TIDY_GIVES(unsigned, __clusterSizeInBlocks)
__GPU_TIDY_GIVES(unsigned, __clusterDimIsSpecified)
__GPU_TIDY_GIVES(dim3, __clusterDim)
__GPU_TIDY_GIVES(dim3, __clusterIdx)
__GPU_TIDY_GIVES(dim3, __clusterRelativeBlockIdx)
__GPU_TIDY_GIVES(dim3, __clusterGridDimInClusters)
#ifndef __prof_trigger
__GPU_TIDY_GIVES(void, __prof_trigger)
#endif
__GPU_TIDY_GIVES(void, __barrier_sync)
__GPU_TIDY_GIVES(void, __barrier_sync_count)
__GPU_TIDY_GIVES(void, __cluster_barrier_arrive)
__GPU_TIDY_GIVES(void, __cluster_barrier_wait)
__GPU_TIDY_GIVES(void, __threadfence_cluster)
__GPU_TIDY_GIVES(void, __nv_atomic_thread_fence)
__GPU_TIDY_GIVES(void, cudaGridDependencySynchronize)
__GPU_TIDY_GIVES(void, cudaTriggerProgrammaticLaunchCompletion)

#undef __GPU_TIDY_LOAD
#undef __GPU_TIDY_STORE
#undef __GPU_TIDY_SAME
#undef __GPU_TIDY_GIVES
#undef __GPU_TIDY_ROUNDED
#undef __GPU_TIDY_SIGNED_DPX
#undef __GPU_TIDY_DPX
#undef __GPU_TIDY_FETCH
#undef __GPU_TIDY_SPACE

enum __nv_memory_order {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum __nv_thread_scope {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#ifndef __cluster_dims__
#define __cluster_dims__(...)
#endif
#ifndef __maxnreg__
#define __maxnreg__(count)
#endif
