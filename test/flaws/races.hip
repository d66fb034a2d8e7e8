// checks: gpu-data-race
#include <hip/hip_runtime.h>

__global__ void mirror(int *p) {
  __shared__ int row[192];
  row[threadIdx.x] = p[threadIdx.x];
  p[threadIdx.x] = row[191 - threadIdx.x]; // [warning assumed "is read while another thread"]
}

__global__ void stream(const int *in, int *out, int steps) {
  __shared__ int keys[128], values[128];
  int total = 0;
  for (int step = 0; step < steps; ++step) {
    keys[threadIdx.x] = in[step * 256 + threadIdx.x]; // [warning assumed "no barrier ends the iteration"]
    values[threadIdx.x] = in[step * 256 + 128 + threadIdx.x];
    __syncthreads();
    total += keys[threadIdx.x ^ 64] * values[0];
  }
  out[threadIdx.x] = total;
}

// Some threads have left, so no place suits a barrier.
__global__ void thinned(int *p, int n) {
  __shared__ int first;
  if (threadIdx.x >= n)
    return;
  if (threadIdx.x == 0)
    first = p[0];
  p[threadIdx.x + 1] = first; // [warning none "no barrier comes between"]
}

// Its threads make different numbers of iterations.
__global__ void ragged(const int *in, int *out) {
  __shared__ int row[128];
  for (int i = 0; i < 9; ++i) {
    row[threadIdx.x] = in[i * 128 + threadIdx.x];
    out[threadIdx.x] += row[127 - threadIdx.x]; // [warning none]
    if (i * 16 > threadIdx.x)
      break;
  }
}

__global__ void neighbours(int *p) {
  __shared__ int row[128];
  row[threadIdx.x] = p[threadIdx.x];
  p[threadIdx.x] = row[threadIdx.x ^ 1]; // [remark none "lock step"]
}

template <int Width> __global__ void counted(const int *in, int *out) {
  __shared__ int count;
  auto add = [&](int value) { atomicAdd(&count, value); }; // [warning none "two threads"]
  if (threadIdx.x == 0)
    count = 0;
  add(in[threadIdx.x * Width]);
  __syncthreads();
  out[threadIdx.x] = count;
}

union Reused {
  float weights[128];
  short ranks[256];
};
__global__ void reused(float *p) {
  __shared__ Reused pool;
  pool.weights[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  float weight = pool.weights[threadIdx.x];
  pool.ranks[threadIdx.x] = weight; // [warning assumed "is overwritten"]
}

__global__ void count_positive(const int *in, int *count) {
  if (in[threadIdx.x] > 0)
    ++*count; // [warning none "one of the writes may be lost"]
}

__global__ void last_block_wins(const int *in, int *out) {
  out[threadIdx.x] = in[blockIdx.x * 128 + threadIdx.x]; // [warning none "two blocks"]
}

// A quotient by a product of arguments bounds the loop.
__global__ void layers(const int *in, int *out, long all, long width, long height) {
  __shared__ int row[128];
  for (int layer = 0; layer < all / (width * height); ++layer) {
    if (threadIdx.x < width)
      row[threadIdx.x] = in[layer * width + threadIdx.x]; // [warning assumed]
    __syncthreads();
    if (threadIdx.x < height)
      atomicAdd(out, row[0]);
  }
}

// What follows is right.

__global__ void same_for_all(const int *in, int *out, int n) {
  __shared__ int scale, table[4];
  scale = n;
  for (int i = 0; i < 4; ++i)
    table[i] = in[i];
  out[threadIdx.x] = scale * table[threadIdx.x % 4];
}

__global__ void corrected(int *p, int n) {
  p[0] = 1;
  if (n > 3)
    p[0] = 2;
}

__global__ void finder(const int *keys, int *where, int *done, int key) {
  if (*done)
    return;
  if (keys[threadIdx.x] == key) {
    *where = threadIdx.x;
    *done = 1;
  }
}

__global__ void padded_rows(const int *in, int *out, int width, int height) {
  int x = threadIdx.x, y = threadIdx.y;
  if (x < width && y < height)
    out[y * 24 + x] = in[y * width + x];
}

__global__ void either_arm(int *p) {
  __shared__ int row[64];
  if (threadIdx.x < 64) {
    __syncthreads();
    p[threadIdx.x] = row[63 - threadIdx.x];
  } else {
    row[threadIdx.x - 64] = p[threadIdx.x];
    __syncthreads();
  }
}

__device__ unsigned finished;
__global__ void last_block_resets() {
  __shared__ bool isLast;
  if (threadIdx.x == 0)
    isLast = atomicAdd(&finished, 1) == gridDim.x - 1;
  __syncthreads();
  if (isLast && threadIdx.x == 0)
    finished = 0;
}

__device__ void unseen();
__global__ void calls_unseen(int *p) {
  __shared__ int row[128];
  row[threadIdx.x] = p[threadIdx.x];
  unseen();
  p[threadIdx.x] = row[127 - threadIdx.x];
}

void launch(int *p, int *q, float *f, int n, int m, long all) {
  mirror<<<1, 192>>>(p);
  stream<<<1, 128>>>(p, q, n);
  thinned<<<1, 128>>>(p, n);
  ragged<<<1, 128>>>(p, q);
  neighbours<<<1, 128>>>(p);
  counted<2><<<1, 128>>>(p, q);
  reused<<<1, 128>>>(f);
  count_positive<<<1, 128>>>(p, q);
  last_block_wins<<<n, 128>>>(p, q);
  layers<<<1, 128>>>(p, q, all, n, m);
  same_for_all<<<1, 128>>>(p, q, n);
  corrected<<<1, 128>>>(p, n);
  finder<<<1, 128>>>(p, q, q + 1, n);
  padded_rows<<<1, dim3(32, 4)>>>(p, q, n, m);
  either_arm<<<1, 128>>>(p);
  last_block_resets<<<8, 128>>>();
  calls_unseen<<<1, 128>>>(p);
}
