// checks: gpu-scratch-memory
#include <hip/hip_runtime.h>

__global__ void index_from_data(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float counts[48] = {};
  for (int i = 0; i < n; ++i)
    counts[idx[i] & 31] += in[i]; // [warning none "192 bytes for each thread: the index of 'counts[idx[i] & 31]' comes from data"]
  out[t] = counts[3] + counts[7];
}

__global__ void index_from_thread(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float window[40];
  for (int i = 0; i < 40; ++i)
    window[i] = in[i];
  out[t] = window[threadIdx.x % 40]; // [warning none "depends on the thread"]
}

__global__ void run_time_count(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float window[40] = {};
  for (int i = 0; i < n % 40; ++i)
    out[i] = 0;
  for (int i = 0; i < m; ++i)
    window[i % 40] = in[i]; // [warning none "whose count only a run knows"]
  out[t] = window[2];
}

__global__ void rolled_loop(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float state[60];
  for (int i = 0; i < 60; ++i)
    state[i] = powf(in[i], 2.0f) + sinf(in[t]) * cosf(in[i + t]) + expf(in[i + 1]) + tanf(in[i + 2]); // [warning safe "will not be unrolled"]
  out[t] = state[0] + state[59];
}

__global__ void small_arrays_and_constant_indices_stay_in_registers(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float few[8] = {};
  few[idx[t] & 7] = in[t];
  float many[48];
  for (int i = 0; i < 48; ++i)
    many[i] = in[i];
  out[t] = few[1] + many[47];
}

__global__ void unrolled_inside_a_run_time_loop(float *out, const float *in, int *idx, int n, int m) {
  float sums[48] = {};
  for (int step = 0; step < n; ++step)
    for (int i = 0; i < 48; ++i)
      sums[i] += in[step + i];
  out[0] = sums[0] + sums[47];
}
