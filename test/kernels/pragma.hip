// checks: gpu-loop-pragma
#include <hip/hip_runtime.h>

__global__ void notHonoured(float *__restrict__ out, const float *__restrict__ in, int *__restrict__ idx, int n, int m) {
  float s = 0.0f;
#pragma unroll
  for (int i = 0; i < n; ++i) // [remark none "only at run time"]
    s += in[i];
#pragma clang loop unroll(full)
  for (int i = 0; i < n; ++i) // [warning safe]
    s += in[i];
#pragma unroll 3
  for (int i = 0; i < 8; ++i) // [remark safe "2 will be left over"]
    s += in[i];
  _Pragma("unroll 4") for (int i = 0; i < n; ++i) { // [warning none "remainder loop"]
    s += in[i];
    __syncthreads();
  }
#pragma unroll
  for (int j = 0; j < 2; ++j)
#pragma unroll
    for (int i = 0; i < 2000; ++i) // [warning none "2000 copies"]
      s += in[i];
#pragma clang loop distribute(enable) vectorize(disable)
  for (int i = 0; i < n; ++i) { // [warning safe "'out[i] = idx[i]' (line 26) depends on an earlier run of 'idx[i + 1] = out[i] + 1' (line 27)"]
    out[i] = idx[i];
    idx[i + 1] = out[i] + 1;
  }
  out[64] = s;
}

__device__ float firstOf(const float *in, int count) {
  float s = 0.0f;
#pragma unroll
  for (int i = 0; i < count; ++i)
    s += in[i];
  return s;
}

__global__ void honoured(float *__restrict__ out, const float *__restrict__ in, int *__restrict__ idx, int n, int m) {
  float s = firstOf(in, 4);
#pragma unroll
  for (int i = 0; i < min(n, 4); ++i)
    s += in[i];
#pragma unroll
  for (int j = 0; j < 4; ++j)
#pragma unroll
    for (int i = 0; i < j; ++i)
      s += in[i];
#pragma unroll 2
  for (int i = 0; i < 4 * n; ++i) {
    s += in[i];
    __syncthreads();
  }
#pragma unroll 4
  for (int i = 0; i < n; ++i)
    s += in[i];
#pragma unroll 1
  for (int i = 0; i < n; ++i)
    s += in[i];
#pragma clang loop distribute(enable)
  for (int i = 0; i < n; ++i) {
    out[i + 1] = in[i];
    idx[i] = out[i];
  }
  out[64] = s;
}

__global__ void largeWithReason(float *out, const float *in, int *idx, int n, int m) {
  float own[600];
#pragma unroll
  for (int i = 0; i < 600; ++i) // [remark none "but put 'own' in scratch memory"]
    own[i] = in[i % 8];
  float s = own[5];
#pragma unroll
  for (int j = 0; j < 2; ++j) // [remark none "2 copies"]
    for (int i = 0; i < 6000; ++i)
      s += in[i % 8];
  out[threadIdx.x] = s;
}
