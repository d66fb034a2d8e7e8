// CUB's block and warp collectives, in the namespace that __GPU_TIDY_CUB names.
#pragma once

namespace __GPU_TIDY_CUB {

/// What a collective does is out of sight, like a call into another file.
template <class T> __device__ T __collective();

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

#define __GPU_TIDY_FUNCTOR(name)                                                                   \
  struct name {                                                                                    \
    template <class T> __host__ __device__ T operator()(const T &, const T &) const;               \
  };
__GPU_TIDY_FUNCTOR(Sum)
__GPU_TIDY_FUNCTOR(Min)
__GPU_TIDY_FUNCTOR(Max)
__GPU_TIDY_FUNCTOR(ArgMin)
__GPU_TIDY_FUNCTOR(ArgMax)
__GPU_TIDY_FUNCTOR(Difference)
__GPU_TIDY_FUNCTOR(Division)
struct Equality {
  template <class T, class U> __host__ __device__ bool operator()(const T &, const U &) const;
};
struct Inequality : Equality {};
template <class To> struct CastOp {
  template <class T> __host__ __device__ To operator()(const T &) const;
};
struct NullType {};
template <int N> struct Int2Type {
  enum { VALUE = N };
};
template <int N> struct Log2 {
  enum { VALUE = N <= 1 ? 0 : 32 - __builtin_clz((N - 1) | 1) };
};
__device__ unsigned LaneId(), WarpId();

template <class Key, class Value> struct KeyValuePair {
  Key key;
  Value value;
  KeyValuePair() = default;
  __host__ __device__ KeyValuePair(Key key, Value value) : key(key), value(value) {}
};

#define __GPU_TIDY_METHOD(Result, name)                                                            \
  template <class... Arguments> __device__ Result name(Arguments &&...) {                          \
    return __collective<Result>();                                                                 \
  }
#define __GPU_TIDY_COLLECTIVE(name, methods)                                                       \
  template <class T, int... Shape> struct name {                                                   \
    struct TempStorage {                                                                           \
      char __bytes[16];                                                                            \
    };                                                                                             \
    __device__ name() {}                                                                           \
    __device__ name(TempStorage &) {}                                                              \
    methods                                                                                        \
  };
#define __GPU_TIDY_REDUCE __GPU_TIDY_METHOD(T, Sum) __GPU_TIDY_METHOD(T, Reduce)
#define __GPU_TIDY_SCAN                                                                            \
  __GPU_TIDY_METHOD(void, InclusiveSum)                                                            \
  __GPU_TIDY_METHOD(void, ExclusiveSum)                                                            \
  __GPU_TIDY_METHOD(void, InclusiveScan) __GPU_TIDY_METHOD(void, ExclusiveScan)
__GPU_TIDY_COLLECTIVE(BlockReduce, __GPU_TIDY_REDUCE)
__GPU_TIDY_COLLECTIVE(WarpReduce, __GPU_TIDY_REDUCE)
__GPU_TIDY_COLLECTIVE(BlockScan, __GPU_TIDY_SCAN)
__GPU_TIDY_COLLECTIVE(WarpScan, __GPU_TIDY_SCAN)
__GPU_TIDY_COLLECTIVE(BlockLoad, __GPU_TIDY_METHOD(void, Load))
__GPU_TIDY_COLLECTIVE(BlockStore, __GPU_TIDY_METHOD(void, Store))
#define __GPU_TIDY_EXCHANGE                                                                        \
  __GPU_TIDY_METHOD(void, BlockedToStriped) __GPU_TIDY_METHOD(void, StripedToBlocked)              \
  __GPU_TIDY_METHOD(void, ScatterToBlocked) __GPU_TIDY_METHOD(void, ScatterToStriped)
#define __GPU_TIDY_FLAGS                                                                           \
  __GPU_TIDY_METHOD(void, FlagHeads) __GPU_TIDY_METHOD(void, FlagTails)                            \
  __GPU_TIDY_METHOD(void, FlagHeadsAndTails)
__GPU_TIDY_COLLECTIVE(BlockExchange, __GPU_TIDY_EXCHANGE)
__GPU_TIDY_COLLECTIVE(BlockDiscontinuity, __GPU_TIDY_FLAGS)
#define __GPU_TIDY_SORT                                                                            \
  __GPU_TIDY_METHOD(void, Sort) __GPU_TIDY_METHOD(void, SortDescending)                            \
  __GPU_TIDY_METHOD(void, SortBlockedToStriped)                                                    \
  __GPU_TIDY_METHOD(void, SortDescendingBlockedToStriped)
__GPU_TIDY_COLLECTIVE(__Sort, __GPU_TIDY_SORT)
template <class Key, int Threads, int Items, class Value = NullType, int... Rest>
using BlockRadixSort = __Sort<Key, Threads, Items, Rest...>;

} // namespace __GPU_TIDY_CUB
