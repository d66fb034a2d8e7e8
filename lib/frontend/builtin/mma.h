// NVIDIA's warp matrix operations. hipify has no counterpart for them.
#pragma once

#ifndef __HIP__
#include <cuda_bf16.h>

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

template <class T> struct __element {
  typedef T type;
};
template <> struct __element<precision::tf32> {
  typedef float type;
};

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  typedef typename __element<T>::type element_type;
  // Each of a half's operands is held twice.
  enum {
    num_elements = std::is_same<Use, accumulator>::value ? M * N / 32
                   : std::is_same<T, __half>::value      ? 16
                   : std::is_same<Use, matrix_a>::value  ? M * K / 32
                                                         : N * K / 32,
    num_storage_elements = num_elements
  };
  element_type x[num_elements];
};

template <class F> __device__ void fill_fragment(F &, const typename F::element_type &);
template <class F, class T>
__device__ void load_matrix_sync(F &, const T *, unsigned, layout_t = mem_row_major);
template <class F, class T> __device__ void store_matrix_sync(T *, const F &, unsigned, layout_t);
template <class D, class A, class B, class C>
__device__ void mma_sync(D &, const A &, const B &, const C &, bool = false);
__device__ float __float_to_tf32(float);

} // namespace wmma
} // namespace nvcuda
#endif
