// Five bugs that take a GPU and the right input to show.
#include <hip/hip_runtime.h>

__global__ void correlate(float *__restrict__ out, const float *__restrict__ in, int tiles) {
  __shared__ float tile[256];
  int t = threadIdx.x;
  float sum = 0;
  for (int k = 0; k < tiles; ++k) {
    tile[t] = in[k * 256 + t];
    __syncthreads();
    sum += tile[t] * tile[255 - t];
  }
  out[t] = sum;
}

__global__ void scale(float *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n)
    return;
  values[i] *= 2;
}

__global__ void count_positive(int *__restrict__ counts, const float *__restrict__ rows, int width) {
  int row = blockIdx.x;
  long start = row * width;
  int votes = __popc(__ballot(rows[start + threadIdx.x] > 0));
  if (threadIdx.x == 0)
    counts[row] = votes;
}

void run(float *out, float *in, int *counts, int n) {
  correlate<<<1, 256>>>(out, in, n);
  scale<<<(n + 255) / 256, 256>>>(out, n);
  scale<<<1, 2048>>>(in, 2048);
  count_positive<<<n, 64>>>(counts, in, n);
}
