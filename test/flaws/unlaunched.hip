// checks: gpu-data-race,gpu-out-of-bounds
// No launch shows these blocks, so no finding may rest on a guess at one.
#include <hip/hip_runtime.h>

__global__ void broadcast(int *p) {
  __shared__ int first;
  if (threadIdx.x == 0)
    first = p[0];
  p[threadIdx.x + 1] = first; // [warning assumed]
}

// A shuffle orders one wave, and the barriers show that there are more.
__global__ void two_totals(int *p) {
  extern __shared__ int totals[];
  totals[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  int total = __shfl_xor(totals[0], 1);
  totals[threadIdx.x] = total; // [warning assumed]
}

__global__ void one_too_many(int *p) {
  __shared__ int row[64];
  for (int i = threadIdx.x; i <= 64; i += blockDim.x)
    row[i] = p[i]; // [warning none "past the end"]
}

__global__ __launch_bounds__(128) void bounded(int *p) {
  __shared__ int row[64];
  row[threadIdx.x] = p[threadIdx.x]; // [warning none "past the end"]
}

__global__ void written_for_64(int *p) {
  __shared__ int rows[512];
  for (int i = threadIdx.x; i < 512; i += 64)
    rows[i] += p[i];
  p[threadIdx.x] = rows[threadIdx.x + 64];
}

__global__ void halves_of_64(int *p) {
  p[threadIdx.x] += 1;
  p[threadIdx.x + 64] += 2;
}

// Rows of 8 threads stay within one wave.
__global__ void narrow_rows(const int *in, int *out) {
  __shared__ int cells[1024];
  int start = threadIdx.y * 64;
  for (int i = 0; i < 8; ++i)
    cells[start + threadIdx.x + i * 8] = in[start + threadIdx.x + i * 8];
  out[start + threadIdx.x] = cells[start + threadIdx.x * 8]; // [remark none]
}

// The first 32 threads are one row, if rows have 32.
__global__ void first_row_writes(const int *in, int *out) {
  int thread = threadIdx.y * blockDim.x + threadIdx.x;
  if (thread < 32)
    out[threadIdx.x] += in[thread];
}

__global__ void every_row_writes(const int *in, int *out) {
  out[threadIdx.x] += in[threadIdx.y]; // [warning none "updated by two threads"]
}

// The borders meet only in a grid that is narrower than they are.
__global__ void fillBorders(float *p, int width, int left, int right) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int end = 3 * width;
  if ((x > 0 && x < left) || (x >= end - right && x < end))
    p[x] = p[x > left ? end : 0] + 1;
}

__global__ void wrapEdge(float *p, int width) {
  int x = threadIdx.x == 0 ? 0 : width;
  if (x == width)
    p[x] = p[0];
}

__global__ void shiftRound(float *p, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < width)
    p[x] = p[x + 1 < width ? x + 1 : 0]; // [warning none "other threads may still read it"]
}

__global__ void mirror(float *p, int n, bool reversed) {
  __shared__ float tile[256];
  int x = threadIdx.x;
  if (x >= n || x >= 256)
    return;
  tile[x] = p[x];
  p[x] = tile[reversed ? 255 - x : x]; // [warning none "may still write it"]
}

__global__ void nextUnlessMode(float *p, int mode) {
  int x = threadIdx.x;
  p[x] = p[mode == 0 ? x + 1 : x]; // [warning none "other threads may still read it"]
}

__global__ void shiftRange(float *p, int begin, int end) {
  int x = threadIdx.x;
  if (x >= begin && x < end)
    p[x] = p[x + 1 < end ? x + 1 : x]; // [warning none "other threads may still read it"]
}
