// checks: gpu-data-race,gpu-index-overflow,gpu-wave-size
__device__ int total;

__global__ void tail(int *p) {
  __shared__ volatile int sums[64];
  sums[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32) {
    sums[threadIdx.x] += sums[threadIdx.x + 32];
    sums[threadIdx.x] += sums[threadIdx.x + 16]; // [warning none "__syncwarp()"]
  }
}

// The first array races within a warp only, the second between warps.
__global__ void product(int *p, int n) {
  __shared__ int rows[8][8], columns[8][8];
  int x = threadIdx.x, y = threadIdx.y, sum = 0;
  for (int k = 0; k < n; ++k) {
    rows[y][x] = p[k * 128 + y * 8 + x]; // [warning assumed "no barrier ends the iteration"]
    columns[y][x] = p[k * 128 + 64 + y * 8 + x];
    __syncthreads();
    sum += rows[y][k % 8] * columns[k % 8][x];
  }
  atomicAdd(&total, sum);
}

__global__ void synced(int *p) {
  __shared__ int row[64];
  row[threadIdx.x] = p[threadIdx.x];
  __syncwarp();
  p[threadIdx.x] = row[threadIdx.x ^ 31];
}

__global__ void usual(char *p) {
  size_t i = blockDim.x * blockIdx.x + threadIdx.x; // [remark assumed "may overflow"]
  p[i] = 0;
}

__global__ void too_far(int *p) {
  p[threadIdx.x] = __shfl_down_sync(~0u, p[threadIdx.x], 32); // [warning none "sm_80"]
}

void launch(int *p, char *c, unsigned n) {
  tail<<<1, 64>>>(p);
  product<<<1, dim3(8, 8)>>>(p, n);
  synced<<<1, 64>>>(p);
  usual<<<n, 256>>>(c);
}

template <int Readers> __global__ void narrowAndWide(int *p) {
  __shared__ int shared[64];
  shared[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < Readers) {
    int first = shared[0];
    shared[threadIdx.x] = first + 1; // [warning none "no barrier comes between"]
  }
}

void launchNarrowAndWide(int *p) {
  narrowAndWide<16><<<1, 64>>>(p);
  narrowAndWide<64><<<1, 64>>>(p);
}

__global__ void twoTails(float *out) {
  __shared__ volatile float sums[64], squares[64];
  sums[threadIdx.x] = squares[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 16) {
    sums[threadIdx.x] += sums[threadIdx.x + 16];
    squares[threadIdx.x] += squares[threadIdx.x + 16];
    sums[threadIdx.x] += sums[threadIdx.x + 8]; // [warning none "__syncwarp"]
    squares[threadIdx.x] += squares[threadIdx.x + 8];
    sums[threadIdx.x] += sums[threadIdx.x + 4];
    squares[threadIdx.x] += squares[threadIdx.x + 4];
  }
  __syncthreads();
  out[threadIdx.x] = sums[0] + squares[0];
}

// Nothing says that two threads may both have lane 0.
__global__ void compact(unsigned *out, int count) {
  __shared__ unsigned kept[32];
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  unsigned isKept = threadIdx.x < count;
  unsigned rank = isKept;
  for (int distance = 1; distance < 32; distance *= 2) {
    unsigned before = __shfl_up_sync(~0u, rank, distance);
    if (lane >= distance)
      rank += before;
  }
  if (isKept)
    kept[rank - 1] = threadIdx.x;
  __syncwarp();
  out[threadIdx.x] = kept[threadIdx.x];
}

void launchTails(float *sums, unsigned *ranks, int count) {
  twoTails<<<1, 64>>>(sums);
  compact<<<1, 32>>>(ranks, count);
}
