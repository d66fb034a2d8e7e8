// checks: gpu-loop-address
#include <hip/hip_runtime.h>

__global__ void offsets(float *out, const float *in, int *idx, int n, int m) {
  int t = threadIdx.x;
  float sum = 0.0f;
  for (int row = 1; row < n; row += 2) {
    if (row == 5)
      continue;
    sum += in[row * m + t] * out[row * m + t + 1]; // [warning safe "moves by 2 * m elements"]
  }
  for (int i = n; i > 0; --i) {
    int at = (i << m) + t;
    sum += in[at]; // [warning assumed]
  }
  for (int i = t; i < n; ++i)
    sum += in[(size_t)i * m + 2]; // [remark none]
  int left = m;
  while (left-- > 0)
    sum += in[left * 8 + t]; // [remark none]
  out[512 + t] = sum;
}

__global__ void mayWrap(float *out, const float *in, int *idx, int n, int m) {
  unsigned t = threadIdx.x, pitch = m + 4;
  for (unsigned row = 0; row < m; ++row)
    out[row * pitch + t] += 1.0f; // [warning assumed "may wrap"]
}

__global__ void arraysAndVectors(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float tile[16][2][4];
  int t = threadIdx.x;
  for (int i = 0; i < n; ++i)
    tile[i][1][t] = i; // [remark safe "moves by 8 elements"]
  float4 sum = make_float4(0, 0, 0, 0);
  for (int i = 0; i < n; ++i) {
    sum += *reinterpret_cast<const float4 *>(in + i * 16 + t * 4); // [remark safe]
    *reinterpret_cast<float4 *>(out + t * 4) = sum; // [remark safe "same on every iteration"]
  }
  out[64 + t] = n > 0 ? tile[0][1][t] : 0;
}

__global__ void silent(float *out, const float *in, int *idx, int n, int m) {
  int t = threadIdx.x, carried = 0;
  float sum = 0.0f, own[40] = {};
  const float *moving = in;
  for (int i = 0; i < n; ++i) {
    sum += in[i] + in[i + 1] + in[t] + own[2 * i + 1];
    sum += in[i / 2 * 8 + t] + in[i % 3 * 8] + in[i * i] + in[idx[i] + i];
    sum += in[carried + i] + moving[2 * i];
    carried += 3;
    ++moving;
    if (idx[i] > 7)
      reinterpret_cast<float4 *>(out)[i * 4 + t] = make_float4(sum, 0, 0, 0);
  }
  out[t] = sum;
}

template <int Pitch, int Column> __device__ float column(const float *in, int n) {
  float sum = 0.0f;
  for (int i = 0; i < n; ++i)
    sum += in[i * Pitch + Column] * in[i * Pitch + Column + 1]; // [remark safe]
  return sum;
}

__global__ void inTemplate(float *out, const float *in, int *idx, int n, int m) {
  out[threadIdx.x] = column<5, 5>(in, n) + column<8, 1>(in, n);
}

#define ROW 4
__global__ void rowLengthMayChange(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float tile[16][ROW];
  for (int i = 0; i < n; ++i)
    tile[i][threadIdx.x] = i; // [remark none]
  out[threadIdx.x] = n > 0 ? tile[0][threadIdx.x] : 0.0f;
}

__global__ void lost_proofs(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x;
  float sum = 0.0f;
  for (int i = 0; i < n; ++i)
    sum += in[i * m + t]; // [warning safe "regroups"]
  for (int i = 0; i < n; ++i)
    sum += in[i * m + lane]; // [remark safe]
  for (int i = 0; i < n; ++i)
    if (sum < 4.0f)
      sum += in[i * m]; // [warning safe "under a condition"]
  for (int i = 0; i < 8; ++i)
    sum += in[i * m + t]; // [remark none]
  for (long i = 0; i < n; ++i)
    sum += in[i * m + t + lane]; // [remark none]
  out[t] = sum;
}

__global__ void one_index_two_arrays(float *out, const float *in, int *idx, int n, int m) {
  unsigned pitch = m + 8;
  for (int row = 0; row < n; ++row) {
    unsigned at = row * pitch + blockIdx.x * blockDim.x + threadIdx.x;
    out[at] = in[at] * 2.0f; // [warning assumed "may wrap"]
  }
}
