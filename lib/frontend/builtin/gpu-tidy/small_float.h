// The members and functions that half and bfloat16 types have in common.
#pragma once

#define __GPU_TIDY_BOTH __host__ __device__

#define __GPU_TIDY_SMALL_OPERATOR(T, op)                                                           \
  __GPU_TIDY_BOTH T operator op(const T &, const T &);                                             \
  __GPU_TIDY_BOTH T &operator op## = (T &, const T &);
#define __GPU_TIDY_SMALL_ORDER(T, op) __GPU_TIDY_BOTH bool operator op(const T &, const T &);
#define __GPU_TIDY_SMALL_OPERATORS(T)                                                              \
  __GPU_TIDY_SMALL_OPERATOR(T, +)                                                                  \
  __GPU_TIDY_SMALL_OPERATOR(T, -)                                                                  \
  __GPU_TIDY_SMALL_OPERATOR(T, *) __GPU_TIDY_SMALL_OPERATOR(T, /) __GPU_TIDY_SMALL_ORDER(T, ==)    \
      __GPU_TIDY_SMALL_ORDER(T, !=) __GPU_TIDY_SMALL_ORDER(T, <) __GPU_TIDY_SMALL_ORDER(T, >)      \
          __GPU_TIDY_SMALL_ORDER(T, <=) __GPU_TIDY_SMALL_ORDER(T, >=) __GPU_TIDY_BOTH T            \
          operator-(const T &);

#define __GPU_TIDY_SMALL_FLOAT(One, Two)                                                           \
  struct alignas(2) One {                                                                          \
    unsigned short __x;                                                                            \
    One() = default;                                                                               \
    template <class T, class = typename std::enable_if<std::is_arithmetic<T>::value>::type>        \
    __GPU_TIDY_BOTH One(T);                                                                        \
    __GPU_TIDY_BOTH operator float() const;                                                        \
  };                                                                                               \
  struct alignas(4) Two {                                                                          \
    One x, y;                                                                                      \
    Two() = default;                                                                               \
    __GPU_TIDY_BOTH Two(const One &, const One &);                                                 \
  };                                                                                               \
  __GPU_TIDY_SMALL_OPERATORS(One)                                                                  \
  __GPU_TIDY_SMALL_OPERATORS(Two)                                                                  \
  __device__ One __hadd(One, One), __hsub(One, One), __hmul(One, One), __hdiv(One, One);           \
  __device__ One __hmax(One, One), __hmin(One, One), __hfma(One, One, One), __hneg(One);           \
  __device__ One __habs(One), hsqrt(One), hrsqrt(One), hrcp(One), hexp(One), hlog(One);            \
  __device__ One hsin(One), hcos(One), hfloor(One), hceil(One);                                    \
  __device__ bool __heq(One, One), __hne(One, One), __hlt(One, One), __hle(One, One);              \
  __device__ bool __hgt(One, One), __hge(One, One), __hisnan(One);                                 \
  __device__ int __hisinf(One);                                                                    \
  __device__ Two __hadd2(Two, Two), __hsub2(Two, Two), __hmul2(Two, Two), __h2div(Two, Two);       \
  __device__ Two __hfma2(Two, Two, Two), __hneg2(Two), __habs2(Two), h2exp(Two), h2log(Two);       \
  __device__ Two h2sqrt(Two), h2rsqrt(Two), h2rcp(Two), __hgt2(Two, Two), __hlt2(Two, Two);        \
  __GPU_TIDY_BOTH float __low2float(Two), __high2float(Two);
