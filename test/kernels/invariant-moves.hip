// checks: gpu-loop-invariant
#include <hip/hip_runtime.h>

__device__ float gainOf(float x) { return expf(x) / (1.0f + x); }

__global__ void chain(float *out, const float *in, int *idx, int n, int m) {
  float level = in[threadIdx.x];
  for (int i = 0; i < n; ++i) {
    // Constant for the whole row.
    float gain = gainOf(level); // [remark safe "'gain' is the same"]

    float bias = gain * level; // [remark safe]
    int row = threadIdx.x * 16;
    out[row + i] = out[row + i] * gain + bias;
  }
}

__global__ void leavesOutermost(float *out, const float *in, int *idx, int n, int m) {
  float x = in[0], sum = 0.0f;
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < m; ++j) {
      sum += sqrtf(x) * j;     // [remark safe "loop at line 20"]
      sum -= sqrtf(x + i) * j; // [remark safe "iteration of the loop"]
      sum *= sqrtf(x);
    }
  out[threadIdx.x] = sum;
}

__global__ void keepsFusedMultiply(float *out, const float *in, int *idx, int n, int m) {
  float x = in[1], sum = in[2];
  for (int i = 0; i < n; ++i)
    sum += logf(x) * 1.7f; // [remark safe "'logf(x)'"]
  out[threadIdx.x] = sum;
}

__global__ void assignments(float *out, const float *in, int *idx, int n, int m) {
  float x = in[3], dead, live = -1.0f, sure = -1.0f;
  for (int i = 0; i < n; ++i) {
    dead = sinf(x); // [remark safe "'dead'"]
    live = cosf(x); // [remark safe "'cosf(x)'"]
    out[i] = dead + live;
  }
  for (int i = 0; i < 3; ++i) {
    sure = tanf(x); // [remark safe "'sure'"]
    out[32 + i] = sure;
  }
  out[40] = live + sure;
}

__global__ void guards(float *__restrict__ out, const float *__restrict__ in, int *idx, int n, int m) {
  int total = idx[threadIdx.x];
  for (int i = 0; i < m; ++i)
    out[i] = total / m; // [remark safe]
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[16 + i] = in[5]; // [remark none]
  for (unsigned i = 0; i < n && i < 3; ++i)
    out[48 + i] = in[6]; // [remark safe]
  int left = n;
  while (left > 0) {
    int row = m * 16;
    out[64 + left--] = in[row]; // [remark safe]
  }
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < m; ++j)
      out[128 + i * 8 + j] = in[7]; // [remark none]
  if (n > 2)
    for (int i = 0; i < n; ++i)
      out[512 + i] = in[8]; // [remark safe]
}

__global__ void pinned(float *out, const float *in, int *idx, int n, int m) {
  for (int i = 0; i < n; ++i)
    out[i] *= __ldg(in + 1); // [warning assumed "the store to 'out' may alias"]
  float sum = 0.0f;
  for (int i = 0; i < n; ++i)
    if (idx[i] > 7)
      sum += in[m + 2]; // [warning none "under a condition"]
  for (int i = 0; i < n; ++i)
    out[32 + i] = sum + idx[m] * i; // [remark assumed]
}

__device__ __attribute__((noinline)) float twice(float x) { return x + x; }

__global__ void callNotInlined(float *__restrict__ out, const float *__restrict__ in, int *idx, int n, int m) {
  for (int i = 0; i < n; ++i)
    out[i] = twice(i) * in[0]; // [warning safe "is not inlined"]
}

__global__ void provenApart(float *out, const float *in, int *idx, int n, int m) {
  float *row = out + threadIdx.x * 32;
  for (int i = 1; i < n; ++i)
    row[i] /= row[0]; // [remark safe]
}

__global__ void inLambda(float *out, const float *in, int *idx, int n, int m) {
  float x = in[0];
  auto fill = [&](int count) {
    for (int i = 0; i < count; ++i)
      out[i] = i + 1.0f / x; // [remark safe]
  };
  fill(n);
}
