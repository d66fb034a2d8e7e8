// checks: gpu-vectorizable-loop
#include <hip/hip_runtime.h>

__global__ void contiguous(float *__restrict__ out, const float *__restrict__ in, int *__restrict__ idx, int n, int m) {
  float *row = out + threadIdx.x * 256;
  for (int i = 0; i < 4 * n; ++i) // [remark assumed "width 4"]
    row[i] = in[i] * 1.5f + i;
  for (int i = 0; i < 2 * m; ++i) { // [remark assumed "width 2"]
    float gain = in[i + 64] * in[m]; // Differs per element.
    row[i + 64] *= gain;
  }
  for (int i = 0; i < 4 * m; ++i) // [remark assumed "width 2"]
    row[i + 130] = row[i + 128];
  for (int i = 0; i < 4 * m; ++i) // [remark none]
    row[i + 161] = in[i];
}

__global__ void mayOverlap(float *out, const float *in, int *idx, int n, int m) {
  for (int i = 0; i < 16; ++i) // [warning assumed "may alias"]
    out[i] = in[i];
}

__global__ void provenAligned(float *out, const float *in, int *idx, int n, int m) {
  __shared__ __attribute__((aligned(16))) float tile[32];
  for (int i = 0; i < 32; ++i) // [remark safe]
    tile[i] = i * m;
  out[threadIdx.x] = tile[n & 31];
}

__global__ void silent(float *__restrict__ out, const float *__restrict__ in, int *__restrict__ idx, int n, int m) {
  float sum = 0.0f;
  for (int i = 1; i <= 4 * n; ++i)
    out[i] = out[i - 1] + in[i];
  for (int i = 0; i < 4 * n; ++i)
    sum += in[i];
  for (int i = 0; i < 4 * n; ++i)
    out[0] += in[i];
  for (int i = 0; i < 4 * n; ++i)
    out[i] = in[2 * i];
  for (int i = 0; i < 4 * n; ++i)
    out[i] = out[i + m];
  for (int i = 0; i < 4 * n; ++i)
    out[i] = in[i] > 1.0f ? sum : 0.0f;
  for (int i = 0; i < n; ++i)
    out[i] = in[i];
#pragma nounroll
  for (int i = 0; i < 4 * n; ++i)
    out[i] = in[i];
}
