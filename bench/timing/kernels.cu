// Each kernel is fixed by the one check that its comment names, and timed by main.cu.
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void pinned_load(float *out, const float *in, int n, int m) { // gpu-loop-invariant
  int t = THREAD;
  for (int i = 0; i < n; ++i)
    out[t + i * m] *= in[t];
}

__global__ void pinned_root(float *out, const float *in, int n, int m) { // gpu-loop-invariant
  int t = THREAD;
  for (int i = 0; i < n; ++i)
    out[t + i * m] = i * sqrtf(in[t]);
}

__global__ void plain_root(float *out, const float *in, int n, int m) { // gpu-loop-invariant
  int t = THREAD;
  float x = in[t];
  for (int i = 0; i < n; ++i)
    out[t + i * m] = i * sqrtf(x);
}

__global__ void total_in_memory(float *out, const float *in, int n, int m) { // gpu-loop-accumulator
  int t = THREAD;
  for (int i = 0; i < n; ++i)
    out[t] += in[t + i * m];
}

__global__ void stray_double(float *out, const float *in, int n, int m) { // gpu-double-promotion
  int t = THREAD;
  float x = in[t];
  for (int i = 0; i < 8 * n; ++i)
    x = x * 0.99 + 0.01;
  out[t] = x;
}

__global__ void unsigned_index(float *out, const float *in, int n, int m) { // gpu-loop-address
  unsigned t = THREAD;
  float sum = 0;
  for (unsigned i = 0; i < n; ++i)
    sum += in[i * m + t];
  out[t] = sum;
}

__global__ void product(float *out, const float *in, int n, int m) { // gpu-loop-address
  int row = THREAD / 1024, column = THREAD % 1024;
  float sum = 0;
  for (int k = 0; k < 4 * n; ++k)
    sum += in[row] * in[k * n + column];
  out[THREAD] = sum;
}

__global__ void quads(float *out, const float *in, int n, int m) { // gpu-adjacent-access
  int t = THREAD;
  for (int i = 0; i < n / 4; ++i) {
    int at = 4 * (t + i * m);
    out[at] = in[at] * 3;
    out[at + 1] = in[at + 1] * 3;
    out[at + 2] = in[at + 2] * 3;
    out[at + 3] = in[at + 3] * 3;
  }
}

__global__ void own_row(float *out, const float *in, int n, int m) { // gpu-vectorizable-loop
  int t = THREAD, quads = n / 4;
  for (int i = 0; i < 4 * quads; ++i)
    out[t * 256 + i] = in[t * 256 + i] * 2;
}

__global__ void eight_taps(float *out, const float *in, int n, int m) { // gpu-constant-trip-count
  int t = THREAD;
  float sum = 0;
  for (int i = 0; i < 8; ++i)
    sum += in[t + i * m];
  out[t] = sum;
}

__global__ void turned_tile(float *out, const float *in, int n, int m) { // gpu-bank-conflict
  __shared__ float tile[32][32];
  int row = threadIdx.x / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int i = 0; i < n; ++i) {
    tile[row][lane] = sum + i;
    __syncthreads();
    sum += tile[lane][row];
    __syncthreads();
  }
  out[THREAD] = sum;
}
