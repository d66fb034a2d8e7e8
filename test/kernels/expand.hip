// checks: gpu-expand-loop-pragma
#include <hip/hip_runtime.h>

__global__ void full(float *out, const float *in, int *idx, int n, int m) {
  int t = threadIdx.x;
  float s = 0.0f;
  // Innermost first.
#pragma unroll
  for (int j = 1; j < 3; j *= 2) { // [remark safe "its 2 iterations"]
#pragma unroll
    for (int i = -1; i < 1; ++i) // [remark safe]
      s = s * 0.5f + in[4 * j - i];
  }
  if (m > 0)
#pragma unroll 8
    for (int i = t; i < t + 2; ++i) { // [remark safe]
      if (idx[i] > 7)
        continue;
      s += in[i];
    }
  out[t] = s;
}

__global__ void partial(float *out, const float *in, int *idx, int n, int m) {
  float s = 0.0f;
#pragma unroll 2
  for (int i = 0; i < 4 * n; ++i) // [remark safe "2 iterations at a time"]
    s = s * 0.5f + in[i] * i;
#pragma unroll 2
  for (int i = n, at = 0; i >= 0; i -= 3, ++at) { // [remark safe]
    float x = in[at];
    s += x * i;
  }
#pragma unroll 3
  for (size_t i = 0; i < m; ++i) // [remark safe]
    s = s * 0.5f + in[i];
  out[threadIdx.x] = s;
}

__global__ void distributed(float *__restrict__ out, const float *__restrict__ in, int *__restrict__ idx, int n, int m) {
#pragma clang loop distribute(enable)
#pragma unroll 2
  for (int i = 0; i < 2 * m; ++i) { // [remark safe "into 2 loops"]
    float x = in[i];
    // Counts.
    idx[i] += 1;
    out[i + 1] = out[i] + x;
  }
#pragma clang loop distribute(enable)
  for (int i = 0; i < n; ++i) { // [remark none "not distributed"]
    out[i] = idx[i];
    idx[i + 1] = out[i] + 1;
  }
}

__global__ void distributedIfApart(float *out, const float *in, int *idx, int n, int m) {
#pragma clang loop distribute(enable)
  for (int i = 0; i < n; ++i) { // [remark assumed]
    out[i] = m;
    idx[i] = in[i];
  }
}

template <int N> __device__ void perInstance(float *out) {
#pragma unroll
  for (int i = 0; i < N; ++i) // [remark none]
    out[i] = i;
}

__global__ void leftAlone(float *out, const float *in, int *idx, int n, int m) {
  perInstance<2>(out);
#pragma unroll
  for (int i = 0; i < 4000; ++i) // [remark none "MaxLines"]
    out[i] = 0.0f;
#pragma unroll
  for (int i = 0; i < n; ++i)
    out[i] = 1.0f;
#pragma nounroll
  for (int i = 0; i < 4; ++i)
    out[i] = 2.0f;
}
