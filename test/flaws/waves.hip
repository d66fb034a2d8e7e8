// checks: gpu-wave-size
#include <hip/hip_runtime.h>

__global__ void first_set(int *p) {
  p[threadIdx.x] = __ffs((unsigned)__ballot(p[threadIdx.x])); // [warning none "gfx90a has 64 lanes"]
}

__device__ unsigned long long own_bit() {
  return 1 << __lane_id(); // [warning none "lane mask in 32 bits"]
}

__global__ void strided(int *p, int n) {
  for (int i = threadIdx.x & 31; i < n; i += warpSize) // [warning none "mixes groups of 32"]
    atomicAdd(p, i);
}

__global__ void ticket(int *p) {
  int number = 0;
  if (threadIdx.x % 32 == 0)
    number = atomicAdd(p, 1);
  p[threadIdx.x + 1] = __shfl(number, 0); // [warning none "works in groups of 32"]
}

__global__ void half_sum(int *p) {
  int sum = p[threadIdx.x];
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_down(sum, step); // [warning none "reduction of 32 lanes"]
  if ((threadIdx.x & (warpSize - 1)) == 0)
    atomicAdd(p, sum);
}

__global__ void ported(int *p) {
  int sum = p[threadIdx.x];
  p[threadIdx.x] = __shfl_xor(0xffffffff, sum, 4); // [warning none "shuffles its mask"]
}

__global__ void too_wide(int *p) {
  p[threadIdx.x] = __shfl(p[threadIdx.x], 0, 128); // [warning none "wider than a wave"]
}

__global__ void twice_added(int *p) {
  int sum = p[threadIdx.x];
  for (int step = warpSize / 2; step > 0; step /= 2)
    sum += __shfl_xor(sum, step); // [warning none "joins all 64 lanes"]
  if (threadIdx.x % 32 == 0)
    atomicAdd(p, sum);
}

__global__ void one_wave(int *p) {
  int sum = p[threadIdx.x];
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_down(sum, step); // [warning none "reduction of 32 lanes"]
  if (threadIdx.x == 0)
    p[64] = sum;
}

// What follows is right.

__global__ void few_voters(int *p) {
  int lane = threadIdx.x % 64;
  p[threadIdx.x] = __popc(__ballot(lane < 20 && p[threadIdx.x] > 0));
}

__global__ void each_half(int *p, int *sums) {
  int sum = p[threadIdx.x], lane = threadIdx.x % 64;
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_xor(sum, step);
  if (lane == 0)
    atomicAdd(sums, sum);
  if (lane == 32)
    atomicAdd(sums, sum);
}

__global__ void own_half(int *p) {
  unsigned votes = __ballot(p[threadIdx.x]) >> (threadIdx.x & 32);
  p[threadIdx.x] = __popc(votes);
}

__global__ void ticket_in_groups(int *p) {
  int number = 0;
  if (threadIdx.x % 32 == 0)
    number = atomicAdd(p, 1);
  p[threadIdx.x + 1] = __shfl(number, 0, 32);
}

__global__ void full_sum(int *p) {
  int sum = p[threadIdx.x];
  for (int step = warpSize / 2; step > 0; step /= 2)
    sum += __shfl_down(sum, step);
  if (threadIdx.x % warpSize == 0)
    atomicAdd(p, sum);
}

__global__ void half_filled(int *p) { p[threadIdx.x] = __popc(__ballot(p[threadIdx.x])); }
void launch(int *p) {
  one_wave<<<1, 64>>>(p);
  half_filled<<<1, 32>>>(p);
}
