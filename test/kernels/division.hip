// checks: gpu-invariant-division
#include <hip/hip_runtime.h>

__global__ void two_divisions_share_a_reciprocal(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  // A power of two, so that the fix rounds nothing.
  float total = float(1 << (m & 3));
  for (int i = 0; i < n; ++i) {
    out[i] = in[i] / total; // [warning assumed "divides by 'total'"]
    out[i + t] /= total;
  }
}

__global__ void integers(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  int width = (m & 7) + 1;
  long long pitch = (m & 15) + 1;
  for (int i = 0; i < n; ++i) {
    idx[i] = i % width; // [remark none "a running remainder"]
    out[i] = (i + t) / pitch; // [warning none "divides by 'pitch'"]
  }
}

__global__ void dividend_of_an_outer_loop(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  long long pitch = (m & 15) + 1;
  for (int row = 0; row < n; ++row)
    for (int i = 0; i < n; ++i)
      out[i] = row / pitch; // [remark none "divides by 'pitch'"]
}

__global__ void unflattening(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  long long flat = t, width = (n & 7) + 1, height = (m & 7) + 1;
  out[t] = flat % width + flat / width % height; // [warning none "3 divisions and remainders in 64 bits"]
}

__global__ void constant_and_changing_divisors(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = 0; i < n; ++i)
    out[i] = in[i] / 3.0f + in[t] / in[i];
}
