// checks: gpu-missing-restrict
#include <hip/hip_runtime.h>

__device__ void add_square(const float *x, float *sum) { *sum += *x * *x; }

__global__ void pinned_invariant(float *out, const float *in, int *idx, int n, int m) { // [warning assumed "on 'out', 'in', the optimizer could drop 2 loads or stores"]
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = 0; i < n; ++i)
    out[i] = out[i] * in[t] + in[t + 64];
}

__global__ void one_reload(float *out, const float *in, int *idx, int n, int m) { // [remark assumed "on 'out', 'in'"]
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  out[t] = in[t] + 1;
  out[t + 64] = in[t] * 2;
}

__global__ void total_in_a_callee(float *out, const float *in, int *idx, int n, int m) { // [warning assumed "on 'out', 'in'"]
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = 0; i < n; ++i)
    add_square(in + i, &out[t]);
}

__global__ void nothing_to_save(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = 0; i < n; ++i)
    out[i] = in[i];
}

__global__ void compared_pointers(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (out == in)
    return;
  for (int i = 0; i < n; ++i)
    out[i] *= in[t];
}
