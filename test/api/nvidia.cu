// Uses of the device API, and syntax, that only nvcc has.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_fp8.h>
#include <mma.h>

namespace cg = cooperative_groups;

__global__ void hints(float *f, int *p) {
  __stcs(f, __ldca(f + 1) + __ldlu(f + 2) + __tanhf(f[3]));
  __stwb(p, __reduce_add_sync(~0u, p[1]) + __dp4a(p[1], p[2], 0));
  __nv_atomic_add(p, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
}

__global__ void types() {
  static_assert(sizeof(__ballot_sync(~0u, 1)) == 4);
  static_assert(sizeof(cg::this_grid().thread_rank()) == 8);
  static_assert(sizeof(cg::this_thread_block().thread_rank()) == 4);
  static_assert(sizeof(__nv_fp8x4_e4m3) == 4 && alignof(float4) == 16 && alignof(half2) == 4);
  static_assert(__NVCC__ && __CUDACC_VER_MAJOR__ >= 11);
}

__global__ void groups(float *f) {
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  f[0] = cg::reduce(tile, f[1], cg::plus<float>()) + cg::inclusive_scan(tile, f[1]);
  f[1] = tile.meta_group_rank() + cg::coalesced_threads().size();
}

__global__ void fp8(__nv_fp8_e4m3 *small, float *f) {
  small[0] = __nv_fp8_e4m3(f[0]);
  f[1] = float(small[1]) + __nv_cvt_float_to_fp8(f[0], __NV_SATFINITE, __NV_E5M2);
}

__global__ void fragments(const half *a, float *c) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0.0f);
  load_matrix_sync(left, a, 16);
  load_matrix_sync(right, a, 16);
  mma_sync(sum, left, right, sum);
  sum.x[sum.num_elements - 1] = 0;
  store_matrix_sync(c, sum, 16, mem_row_major);
}

struct Counter {
  int count = 0;
};
struct Gate {
  __device__ ~Gate() { __threadfence(); }
};
template <class T> __global__ void sharedObjects(T *p) {
  __shared__ Gate gate;
  __shared__ Counter made;
  extern __shared__ Counter dynamic;
  p[0] = made.count + dynamic.count;
}

// clang-format off
void launch(int *p) { sharedObjects << <1, 32 >> >(p); }
