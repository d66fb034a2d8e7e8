// checks: gpu-index-overflow
#include <hip/hip_runtime.h>

__global__ void planes(float *p, int width, int height) {
  int z = blockIdx.y, y = blockIdx.x;
  long start = z * height * width + y * width; // [warning safe "before it is widened"]
  p[start + threadIdx.x] = 0;
}

// The sum is unsigned, so it wraps.
__global__ void mixed(float *p, int width) {
  int y = blockIdx.x;
  size_t at = y * width + threadIdx.x; // [warning assumed]
  p[at] = 0;
}

template <class Index> __global__ void any_index(float *p, Index width) {
  Index y = blockIdx.x;
  long start = y * width; // [warning none]
  p[start] = 0;
}
template __global__ void any_index(float *, int);

// What follows is right.

__global__ void usual(float *p) {
  size_t at = blockIdx.x * blockDim.x + threadIdx.x;
  p[at] = 0;
}

__global__ void guarded(float *p, int width) {
  int y = blockIdx.x;
  if (y >= 1000 || width > 1000)
    return;
  long start = y * width;
  p[start] = 0;
}

__global__ void launched_small(float *p, int width) {
  long start = int(blockIdx.x) * width;
  p[start] = 0;
}
void launch(float *p) { launched_small<<<512, 64>>>(p, 4096); }
