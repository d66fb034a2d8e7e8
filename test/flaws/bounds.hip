// checks: gpu-out-of-bounds
#include <hip/hip_runtime.h>

__global__ void halo(int *p) {
  __shared__ int row[130];
  row[threadIdx.x + 1] = p[threadIdx.x];
  __syncthreads();
  p[threadIdx.x] = row[threadIdx.x] + row[threadIdx.x + 3]; // [warning none "past the end"]
}

__global__ void left(int *p) {
  __shared__ int row[128];
  int t = threadIdx.x;
  p[t] = row[t - 1]; // [warning none "before the start"]
}

__device__ void clear(int *cells, int count) {
  for (int i = 0; i < count; ++i)
    cells[i] = 0; // [warning none "past the end"]
}
__global__ void local(int *p) {
  int cells[6];
  clear(cells, 8);
  p[threadIdx.x] = cells[threadIdx.x % 6];
}

__global__ void sized(int *p, int n) {
  extern __shared__ int pool[];
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    pool[i + 1] = p[i]; // [warning none "dynamic shared memory"]
}

struct Shape {
  int rows, pitch;
};
__global__ void by_block(int *p, Shape shape) {
  if (shape.rows < blockIdx.x) // [warning assumed "off by one"]
    return;
  p[blockIdx.x * shape.pitch + threadIdx.x] = 0;
}

__global__ void second_unchecked(int *p, int *q, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    p[i] = 0;
  q[i] = 1; // [warning none "is not checked"]
}

__global__ void striding(int *p, int n) {
  int step = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i <= n; i += step) // [warning assumed]
    p[i] = 0;
}

__global__ void bytes_for_words(int *p) {
  extern __shared__ int pool[];
  pool[threadIdx.x] = p[threadIdx.x]; // [warning none "dynamic shared memory"]
}

// What follows is right, for all that the source shows.

__global__ void masked(int *p, int position) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= position)
    p[i] += 1;
  else
    p[i] = 0;
}

__global__ void partial_sums(const int *p, int *sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, step = gridDim.x * blockDim.x;
  int sum = i < n ? p[i] : 0;
  for (int j = i + step; j < n; j += step)
    sum += p[j];
  sums[i] = sum;
}

__global__ void argument_bounds(int *p, int n) {
  __shared__ int row[16];
  if (threadIdx.x < n)
    row[threadIdx.x] = p[threadIdx.x];
  for (int i = 0; i < n; ++i)
    p[i] = row[i];
}

__global__ void data_bounds(int *p) {
  __shared__ int row[128];
  int t = threadIdx.x;
  if (p[t] > 0)
    p[t] = row[t - 1] + row[p[t]];
}

__global__ void offsets(int *p, int rows) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= rows)
    p[i] = i * 8;
}

__global__ void up_to(int *p, int last) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= last)
    p[i] = 0;
}

__global__ void first_blocks(int *p, int k) {
  if (blockIdx.x <= k)
    p[blockIdx.x] = 0;
}

int *allocate(int count);
void launch(int *p, int *q, int n, Shape shape) {
  halo<<<1, 128>>>(p);
  left<<<1, 128>>>(p);
  local<<<1, 128>>>(p);
  sized<<<1, 128, n * sizeof(int)>>>(p, n);
  by_block<<<n, 128>>>(p, shape);
  second_unchecked<<<(n + 127) / 128, 128>>>(p, q, n);
  striding<<<4, 128>>>(p, n);
  bytes_for_words<<<1, n, n>>>(p);
  argument_bounds<<<1, 128>>>(p, n);
  data_bounds<<<1, 128>>>(p);
  offsets<<<n / 128 + 1, 128>>>(allocate(n + 1), n);
}

// The host may well know that the bytes suit the count.
__global__ void stagePairs(const float4 *in, float4 *out, int count) {
  extern __shared__ float4 staged[];
  for (int i = threadIdx.x; i < count; i += 512)
    for (int half = 0; half < 2; ++half)
      staged[i + half * 256] = in[i + half * 256];
  __syncthreads();
  out[threadIdx.x] = staged[0];
}

void launchStagePairs(const float4 *in, float4 *out, int count, size_t bytes) {
  stagePairs<<<1, 256, bytes>>>(in, out, count);
}
