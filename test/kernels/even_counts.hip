// checks: gpu-divergent-barrier
#include <hip/hip_runtime.h>

__device__ void rows(int count) {
  int row = threadIdx.y;
  for (int i = row; i < count + row; i += blockDim.y)
    __syncthreads();
}

__global__ void padded_bounds(const int *starts, int n) {
  __shared__ int first, last, width;
  if (threadIdx.x == 0 && threadIdx.y == 0) {
    first = starts[blockIdx.x];
    last = starts[blockIdx.x + 1];
    width = starts[0];
  }
  __syncthreads();
  int slot = threadIdx.x % width;
  for (int task = first + slot; task < last + slot; task += width) {
    int mine = starts[task];
    for (int i = mine; i < mine + last; ++i)
      __syncthreads();
    rows(last);
  }
  for (int task = first + slot; task < last; task += width)
    __syncthreads(); // [warning none "'task < last'"]
  for (int task = first + slot; task < last + 2 * slot; task += width)
    __syncthreads(); // [warning none]
  for (int task = slot; task < last + slot; task += slot + 1)
    __syncthreads(); // [warning none]
  for (int task = slot; task < last + slot; task += starts[task])
    __syncthreads(); // [warning none]
  for (int task = slot; task < starts[task] + slot; ++task)
    __syncthreads(); // [warning none]
}

__global__ void rounded_up(const long *offsets, int count) {
  for (int row = blockIdx.x; row < count; row += gridDim.x) {
    long size = offsets[row + 1] - offsets[row];
    long whole = (1 + (size - 1) / 128) * 128;
    for (long i = threadIdx.x; i < whole; i += 128)
      __syncthreads();
    long halves = (1 + (size - 1) / 64) * 64;
    for (long i = threadIdx.x; i < halves; i += 128)
      __syncthreads(); // [warning none "'i < halves'"]
  }
}

__global__ void wrapping(const unsigned *in, const long *wide, unsigned n, unsigned step) {
  for (unsigned i = threadIdx.x; i < n + threadIdx.x; i += step)
    __syncthreads();
  for (unsigned i = threadIdx.x - 1; i < threadIdx.x + 3; ++i)
    __syncthreads(); // [warning none]
  unsigned mine = in[threadIdx.x];
  if (mine + n < mine)
    __syncthreads(); // [warning none]
  long value = wide[threadIdx.x];
  if (static_cast<int>(value) == value)
    __syncthreads(); // [warning none]
}

void launch(const int *starts, const long *offsets, int n) {
  padded_bounds<<<n, dim3(32, 4)>>>(starts, n);
  rounded_up<<<n, 128>>>(offsets, n);
}
