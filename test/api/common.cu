// Uses of the device API that both vendors have, in CUDA's spelling.
#include <cooperative_groups.h>
#include <cub/cub.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <thrust/complex.h>
#include <thrust/pair.h>
#include <thrust/tuple.h>

namespace cg = cooperative_groups;

__global__ void lanes(int *p, float *f) {
  p[0] = __shfl_sync(~0u, p[1], 0) + __shfl_xor_sync(~0u, p[1], 1, 16) + __any_sync(~0u, p[2]);
  f[0] = __shfl_down_sync(~0u, f[1], 1) + __shfl_up_sync(~0u, f[1], 1);
  p[3] = __popc(p[1]) + __ffs(p[1]) + __clz(p[1]) + __brev(p[1]) + __syncthreads_count(p[1]);
  __syncwarp();
  __threadfence();
}

__global__ void atomics(int *p, float *f, unsigned long long *wide) {
  atomicAdd(f, 1.0f);
  atomicMax(p, atomicCAS(p + 1, 0, 1));
  atomicAdd(wide, 1ull);
}

__global__ void arithmetic(float *f, double *d, float4 *v) {
  f[0] = __expf(f[1]) + rsqrtf(f[1]) + __fdividef(f[1], f[2]) + __saturatef(f[1]) + __ldg(f + 3);
  d[0] = max(d[1], 0.0) + __longlong_as_double(__double_as_longlong(d[1])) + erfinv(d[1]);
  sincosf(f[1], f + 2, f + 3);
  v[0] = make_float4(v[1].x, v[1].y, __int_as_float(1), __float2int_rn(f[1]));
}

__global__ void smallFloats(half *h, half2 *pairs, __nv_bfloat16 *b, float2 *f) {
  h[0] = __hadd(__hmul(h[1], h[2]), __float2half(f[0].x));
  pairs[0] = __hfma2(pairs[1], pairs[2], __floats2half2_rn(f[0].x, f[0].y));
  f[1] = __half22float2(pairs[0]);
  b[0] = __float2bfloat16(__bfloat162float(b[1]));
}

__global__ void groups(int *p) {
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<32> tile = cg::tiled_partition<32>(block);
  p[block.thread_rank()] = tile.shfl_down(p[0], 1) + tile.thread_rank() + cg::this_grid().size();
  block.sync();
}

__global__ void blockAlgorithms(float *f) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ typename Reduce::TempStorage storage;
  f[0] = Reduce(storage).Sum(f[threadIdx.x]);
  f[2] = Reduce(storage).Reduce(f[threadIdx.x], [](float a, float b) { return a * b; });
  cub::KeyValuePair<int, float> one(0, f[0]);
  f[1] = cub::ArgMax()(one, one).value;
}

__global__ void thrustValues(thrust::complex<float> *c, int *p) {
  c[0] = thrust::conj(c[1]) * c[2] + thrust::abs(c[1]);
  thrust::pair<int, int> pair = thrust::make_pair(p[0], p[1]);
  p[2] = pair.second + thrust::get<1>(thrust::make_tuple(p[0], p[1], 2.0f));
}
