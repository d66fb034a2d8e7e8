// checks: gpu-uncoalesced-access
#include <hip/hip_runtime.h>

struct Particle {
  float position[3], mass, velocity[3], charge;
};

__global__ void strides(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float s = in[t * 32]; // [warning none "stride of 32 elements: a wave touches 64 segments of 64 bytes where 4 would do"]
  s += in[2 * t + 4096 * m]; // [remark none "touches 8 segments"]
  s += in[t / 4 * 1024 + t % 4]; // [warning none "gaps between lanes: a wave touches 16 segments"]
  s += in[idx[t]]; // [remark none "comes from data"]
  s += reinterpret_cast<const Particle *>(in)[t].mass; // [warning none "stride of 8 elements"]
  out[3 * t] = s; // [remark none "covers a record of 12 bytes"]
  out[3 * t + 1] = s;
  out[3 * t + 2] = s;
}

__global__ void strides_in_loops(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float s = 0;
  for (int i = 0; i < n; ++i)
    s += in[t * n + i]; // [warning none "stride of n elements: a wave touches up to 64"]
  for (int j = idx[t]; j < idx[t + 1]; ++j)
    s += in[j]; // [remark none "comes from data"]
  out[t] = s;
}

__global__ void harmless(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float s = in[t + 1] + in[n - t] + in[m * 32] + in[blockIdx.x * 64] + in[t / 2] + in[t ^ 1];
  s += in[idx[blockIdx.x] + t] + in[idx[threadIdx.x / 64] * n + threadIdx.x % 64];
  s += in[min(t, n - 1)] + in[t % n] + reinterpret_cast<const float4 *>(in + 4 * m)[t].x * 0; // [remark none "stride of 4"]
  int base = n > m ? n : 2 * m;
  for (int i = t; i < n; i += blockDim.x * gridDim.x)
    s += in[base + i];
  bool leads = threadIdx.x == 0;
  if (leads)
    out[t * 32] = s;
  if (threadIdx.x % 32 == 0 || threadIdx.x == 63)
    out[t * 33] = s;
  if (t == m)
    out[t * 34] = s;
  if (t >= 4)
    return;
  out[t * 35] = in[idx[t]];
}

__device__ int flat(int row, int column, int width) { return row * width + column; }
__device__ float first_of(const float *row) { return row[0]; } // [warning none "stride of n elements"]
__device__ float element(const float *all, int at) { return all[at]; }
__device__ void publish(float *out, int at) { out[at * 64] = 1.0f; }

__global__ void through_calls(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  out[flat(m, t, n)] = first_of(in + t * n) + element(in, t);
  out[flat(t, m, 16)] = 0.0f; // [warning none "stride of 16 elements"]
  if (threadIdx.x == 0)
    publish(out, t);
}

__global__ void rows(float *out, const float *in, int *idx, int n, int m) {
  out[threadIdx.y * n + threadIdx.x] = in[idx[threadIdx.y] + threadIdx.x];
  out[threadIdx.x * n + threadIdx.y] = 0.0f; // [warning none "stride of n elements"]
}

__device__ float second_call(const float *all, int at) { return all[at]; } // [warning none]

__global__ void other_spellings(float *out, const float *in, int *idx, int n, int m) {
  int t = threadIdx.x;
  auto load = [&](int at) { return in[at * 32]; }; // [warning none]
  out[__mul24(t, 32)] = load(t) + second_call(in, t) + second_call(in, t * 32); // [warning none]
  if (__lane_id() == 0)
    out[t * 33] = 1.0f;
  switch (t) {
  case 0:
    out[t * 34] = 1.0f;
  }
}

struct Matrix {
  float *cells;
  int width;
  __device__ float get(int row, int column) const { return cells[row * width + column]; } // [remark none "stride of width"]
  __device__ float &operator()(int row, int column) { return cells[row * width + column]; }
};
struct Layout {
  int width;
  __device__ int at(int row, int column) { return row * width + column; }
};
__device__ float *table;

__global__ void through_objects(Matrix matrix, float **rows, int n) {
  int t = threadIdx.x;
  Layout layout = {48};
  matrix(n, t) = matrix.get(t, 0);
  matrix(t, 1) = rows[n][t]; // [warning none "'matrix(t, 1)' has a lane stride of matrix.width"]
  Layout own = {1 - t};
  table[own.at(1, t)] = rows[n][t * 32]; // [warning none "'rows[n][t * 32]'"]
  table[layout.at(0, t)] = 0.0f;
  table[layout.at(t, 0)] = 0.0f; // [warning none "stride of 48"]
  table[t * 40] = rows[t][n]; // [warning none "stride of 40"] [remark none "comes from data"]
}

__global__ void record_in_loop(float *out, float *more) {
  for (int j = 0; j < 4; ++j)
    out[4 * threadIdx.x + j] = 1.0f; // [remark none "covers a record of 16 bytes"]
  for (int j = 0; j < 2; ++j)
    more[4 * threadIdx.x + j] = 1.0f; // [warning none]
}

template <int Stride> __global__ void never_instantiated(float *out) {
  out[threadIdx.x * Stride] = out[threadIdx.x * 32 + Stride]; // [warning none "stride of 32"]
}

__device__ void copy_rest(float *out, const float *in, int from, int count) {
  for (int k = 0; k < count; ++k)
    out[from + k] = in[from + k];
}

// Only the lane whose group straddles the end gets to the leftover elements.
__global__ void leftovers(float *out, const float *in, int *idx, int n, int m) {
  int i = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
  if (i + 3 < n)
    *(float4 *)(out + i) = *(const float4 *)(in + i);
  else
    for (int j = i; j < n; ++j)
      out[j] = in[idx[j]];
  for (int at = threadIdx.x * 8; at < m; at += blockDim.x * 8) {
    int remaining = m - at;
    if (remaining >= 8)
      continue;
    for (int k = 0; k < remaining; ++k)
      out[at + k] = 0.0f;
  }
  if (i < m && i + 4 > m)
    copy_rest(out, in, i, m - i);
}

__global__ void not_leftovers(float *out, float *more, float *last, int n, int m) {
  int i = threadIdx.x * 32;
  if (i + 3 >= n)
    for (int j = i; j < m; ++j)
      out[j] = 0.0f; // [warning none "64 segments"]
  if (i < n && i + 512 >= n)
    more[3 * i] = 0.0f; // [warning none "16 segments"]
  if (i < m) {
    for (int j = i; j + 1 < m; ++j)
      out[0] += 1.0f;
    last[2 * i] = 0.0f; // [warning none "64 segments"]
  }
}
