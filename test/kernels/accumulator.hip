// checks: gpu-loop-accumulator
#include <hip/hip_runtime.h>

struct Stats {
  float sum, peak;
};

__global__ void spellings(float *out, const float *in, int *idx, int n, int m) {
  int t = threadIdx.x;
  float *p = out + 8 + t;
  Stats *stats = reinterpret_cast<Stats *>(out + 16) + t;
  for (int i = 0; i < n; ++i)
    out[t] += in[i] * in[i + 1]; // [warning assumed "the load from 'in' may alias"]
  for (int i = 0; i < n; ++i)
    *p -= i; // [remark safe]
  for (int i = 0; i < 3; ++i) {
    stats->sum = stats->sum + i;              // [remark safe "like 1 more field"]
    stats->peak = fmaxf(stats->peak, i + .5f);
  }
}

__global__ void alreadyStored(float *__restrict__ out, const float *__restrict__ in, int *idx, int n, int m) {
  out[threadIdx.x] = 0.0f;
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < m; ++j)
      out[threadIdx.x] += in[i * m + j]; // [remark safe "loop at line 24"]
}

__global__ void waysOut(float *__restrict__ out, const float *__restrict__ in, int *idx, int n, int m) {
  int t = threadIdx.x;
  for (int i = 0; i < n; ++i) {
    out[t] += in[i]; // [remark safe]
    if (out[t] > 9.0f)
      break;
    if (idx[i] == m)
      return;
  }
  for (int i = 0; i < n; ++i) {
    if (idx[i] == m)
      break;
    out[8 + t] += in[i]; // [remark none]
  }
}

__global__ void counterOutlivesLoop(float *__restrict__ out, const float *__restrict__ in, int *idx, int n, int m) {
  int i = 7;
  for (i = 0; i < n; ++i)
    out[threadIdx.x] += in[i]; // [remark none]
  idx[threadIdx.x] = i;
}

__global__ void ownRow(float *out, const float *in, int *idx, int n, int m) {
  for (int i = 0; i < n; ++i)
    out[m] += out[i]; // [warning none]
}

__global__ void atomics(float *__restrict__ out, const float *__restrict__ in, int *idx, int n, int m) {
  for (int i = 0; i < n; ++i)
    atomicAdd(&idx[m], int(in[i] * 4)); // [warning assumed "never merges atomics"]
  for (int i = 0; i < n; ++i)
    atomicAdd(out, in[i]); // [warning none]
  for (int i = 0; i < n; ++i)
    out[8 + i] = atomicAdd(&idx[8], 1);
}

__device__ void addTo(float &total, const float *in, int n) {
  for (int i = 0; i < n; ++i)
    total += in[i];
}

__global__ void silent(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float partial[8];
  float mine[2] = {};
  int t = threadIdx.x;
  partial[t] = partial[t + 4] = in[t];
  for (int half = 2; half > 0; half /= 2) {
    __syncthreads();
    partial[t] += partial[t + half];
  }
  for (int half = 2; half > 0; half /= 2)
    partial[t] += partial[t + half];
  for (int i = 0; i < n; ++i) {
    out[idx[i]] += 1.0f;
    mine[m & 1] += in[i];
    if (idx[i] > 3)
      out[32] += 1.0f;
  }
  addTo(mine[0], in, n);
  out[40 + t] = mine[0] + partial[t];
}

__global__ void otherShapes(float *out, const float *in, int *idx, int n, int m) {
  for (int i = 0; i < n; ++i) {
    float total = out[threadIdx.x];
    total += i;
    out[threadIdx.x] = total; // [remark safe]
  }
  float4 *sums = reinterpret_cast<float4 *>(out + 16);
  for (int i = 0; i < n; ++i)
    sums[threadIdx.x] += make_float4(i, 1, 2, 3); // [remark safe]
}

__global__ void amountIsNarrowedFirst(float *out, const float *in, int *idx, int n, int m) {
  for (int i = 0; i < n; ++i)
    atomicAdd(idx, i == 0 ? 1 : 0x7fffffffffffffffLL); // [warning none]
}
