// Device-side random numbers, with the prefix that __GPU_TIDY_RANDOM adds.
#pragma once

#define __GPU_TIDY_STATE(name)                                                                     \
  typedef struct __GPU_TIDY_RANDOM(name) {                                                         \
    unsigned __state[12];                                                                          \
  } __GPU_TIDY_RANDOM(name##_t);
__GPU_TIDY_STATE(State)
__GPU_TIDY_STATE(StateXORWOW)
__GPU_TIDY_STATE(StateMRG32k3a)
__GPU_TIDY_STATE(StatePhilox4_32_10)

template <class State>
__device__ void __GPU_TIDY_RANDOM(_init)(unsigned long long, unsigned long long, unsigned long long,
                                         State *);
#define __GPU_TIDY_DRAW(T, name)                                                                   \
  template <class State> __device__ T __GPU_TIDY_RANDOM(name)(State *);
__GPU_TIDY_DRAW(unsigned, )
__GPU_TIDY_DRAW(uint4, 4)
__GPU_TIDY_DRAW(float, _uniform)
__GPU_TIDY_DRAW(float4, _uniform4)
__GPU_TIDY_DRAW(double, _uniform_double)
__GPU_TIDY_DRAW(float, _normal)
__GPU_TIDY_DRAW(float2, _normal2)
__GPU_TIDY_DRAW(float4, _normal4)
__GPU_TIDY_DRAW(double, _normal_double)
