// checks: gpu-invalid-launch
__global__ __launch_bounds__(64) void small(int *p) { p[threadIdx.x] = 0; }
__global__ void plain(int *p) { p[threadIdx.x] = 0; }

template <int Id> __global__ void pooled(int *p, int mode) {
  extern __shared__ int pool[];
  __shared__ int fixed[4096];
  if (Id == 2 && mode != 1)
    return;
  pool[threadIdx.x] = fixed[threadIdx.x];
}

static void wrapper(int *p, int threads) {
  small<<<1, threads>>>(p); // [warning none "96 threads in a block, but its __launch_bounds__ allow 64"]
}

template <int Threads> void dispatch(int *p) {
  if (Threads <= 1024)
    plain<<<1, Threads>>>(p);
}

void launch(int *p, int mode) {
  wrapper(p, 64);
  wrapper(p, 96);
  dispatch<2048>(p);
  plain<<<1, dim3(16, 16, 8)>>>(p); // [warning none "2048 threads"]
  plain<<<1, dim3(1, 1, 128)>>>(p); // [warning none "blockDim.z of 128"]
  plain<<<dim3(1, 70000), 32>>>(p); // [warning none "gridDim.y of 70000"]
  plain<<<dim3(4, 0), 32>>>(p);     // [warning none "gridDim.y of 0"]

  pooled<0><<<1, 32>>>(p, mode);           // [warning none "gives it none"]
  pooled<0><<<1, 32, 40 << 10>>>(p, mode); // [warning none "57344 bytes"]
  pooled<0><<<1, 32, 32 << 10>>>(p, mode);
  cudaFuncSetAttribute(pooled<1>, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10);
  pooled<1><<<1, 32, 64 << 10>>>(p, mode);
  pooled<2><<<1, 32>>>(p, mode);
}
