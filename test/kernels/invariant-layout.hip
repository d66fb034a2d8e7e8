// checks: gpu-loop-invariant
#include <hip/hip_runtime.h>

#define UNROLL _Pragma("unroll 2")
#define ADD_ROOT(v) sum += sqrtf(v) * i
#define ROOT(v) sqrtf(v)

__global__ void braces(float *out, const float *in, int *idx, int n, int m) {
  float x = in[0], sum = 0.0f;
  if (m == 2)
    for (int i = 0; i < n; ++i)
      sum += expf(x) * i; // [remark safe]
  else
    sum = x;
  if (m == 5) for (int i = 0; i < n; ++i) sum += logf(x) * i; // [remark safe]
  switch (m) {
  case 0:
    for (int i = 0; i < n; ++i)
      sum += sinf(x) * i; // [remark safe]
    break;
  default:
    sum += 1.0f;
  }
  out[threadIdx.x] = sum;
}

__global__ void pragmas(float *out, const float *in, int *idx, int n, int m) {
  float inputValue = in[0], runningSum = 0.0f;
  // Sums the ramp.
#pragma unroll 2
  for (int i = 0; i < n; ++i)
    runningSum += expf(inputValue) * i; // [remark safe]
  UNROLL for (int i = 0; i < n; ++i)
    runningSum += logf(inputValue) * i; // [remark safe]
#ifdef __clang__
#pragma nounroll
#endif
  for (int i = 0; i < n; ++i)
    runningSum += sinf(inputValue) * i; // [remark safe]
  out[threadIdx.x] = runningSum;
}

__global__ void names(float *out, const float *in, int *idx, int n, int m) {
  float x = in[0], scale = in[1], sqrt_x = 0.0f;
  for (int i = 0; i < n; ++i) {
    float scale = 1.0f / x; // [remark safe]
    out[i] = scale * i + sqrtf(x) * i; // [remark safe]
  }
  for (int i = 0; i < n; ++i)
    out[16 + i] = sqrtf(x) * i; // [remark safe]
  out[32] = scale + sqrt_x;
}

__global__ void macros(float *out, const float *in, int *idx, int n, int m) {
  float x = in[0], y = in[1], sum = 0.0f;
  for (int i = 0; i < n; ++i) {
    ADD_ROOT(x);        // [remark none]
    sum += ROOT(y) * i; // [remark safe]
  }
  for (int i = 0; i < n; ++i) {
    sum += expf(x) * i; // [remark none]
#ifdef DRIFT
    x += 1.0f;
#endif
  }
  for (int i = 0; i < n; ++i) {
    using Real = double;
    sum += sqrt(Real(x)) * i; // [remark none]
  }
  out[threadIdx.x] = sum;
}
