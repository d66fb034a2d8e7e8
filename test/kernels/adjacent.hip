// checks: gpu-adjacent-access
#include <hip/hip_runtime.h>

__global__ void interleaved(float *out, const float *in, int *idx, int n, int m) {
  int i = 4 * threadIdx.x;
  out[i] = in[i] * 3.0f; // [warning assumed "4 loads"] [warning assumed "4 stores"]
  out[i + 1] = in[i + 1] * 3.0f;
  out[i + 2] = in[i + 2] * 3.0f;
  out[i + 3] = in[i + 3] * 3.0f;
}

__global__ void notAligned(float *out, const float *in, int *idx, int n, int m) {
  int t = threadIdx.x;
  out[t * 8] = in[3 * t]; // [warning assumed "the store to 'out' between them may alias"]
  out[t * 8 + 4] = in[3 * t + 1];
  idx[t] = in[m + 9] - in[m + 8]; // [remark none "from 'in[m + 8]'"]
}

__global__ void unsignedIndex(float *out, const float *in, int *idx, int n, int m) {
  unsigned i = 3 * (blockIdx.x * blockDim.x + threadIdx.x);
  out[threadIdx.x] = in[i] + in[i + 1] + in[i + 2]; // [warning assumed "may wrap"]
}

__global__ void aroundBranches(float *out, const float *in, int *idx, int n, int m) {
  int i = 2 * threadIdx.x;
  float first = in[i]; // [warning assumed "2 loads"]
  if (m > 0)
    out[i] = first;
  out[16 + i] = first > 1.0f ? first : 0.0f; // [warning assumed "2 stores"]
  out[17 + i] = in[i + 1];
  for (int k = 0; k < n % 3; ++k)
    idx[0] += k;
}

__global__ void provenAligned(float *out, const float *in, int *idx, int n, int m) {
  __shared__ __attribute__((aligned(8))) float pairs[8];
  int t = threadIdx.x;
  pairs[2 * t + 1] = n; // [remark safe "8-byte"]
  pairs[2 * t] = m;
  __syncthreads();
  out[t] = pairs[0] / pairs[1]; // [remark safe]
}

__global__ void silent(float *out, const float *in, int *idx, int n, int m) {
  int i = 4 * threadIdx.x;
  float own[2] = {1.0f, 2.0f};
  float first = in[i];
  __syncthreads();
  out[i] = first + in[i + 1] + own[0] + own[1];
  if (i + 1 < n)
    out[i + 1] = 0.0f;
  out[64 + i] = in[32] + in[34];
  out[65 + i] = out[64 + i] * 2.0f;
  idx[0] = 1;
  idx[m] = 2;
  idx[1] = 3;
}
