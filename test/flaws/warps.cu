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
