// The value types of Thrust that kernels use. Its algorithms need the real library.
#pragma once

#include <functional>
#include <tuple>
#include <utility>

namespace thrust {

// From C++14 these are `constexpr`, and so run on the device.
using std::divides;
using std::equal_to;
using std::get;
using std::greater;
using std::less;
using std::make_pair;
using std::make_tuple;
using std::minus;
using std::multiplies;
using std::pair;
using std::plus;
using std::tie;
using std::tuple;
using std::tuple_element;
using std::tuple_size;

template <class T = void> struct maximum {
  template <class U> __host__ __device__ U operator()(const U &a, const U &b) const {
    return a < b ? b : a;
  }
};
template <class T = void> struct minimum {
  template <class U> __host__ __device__ U operator()(const U &a, const U &b) const {
    return b < a ? b : a;
  }
};
template <class T> __host__ __device__ void swap(T &, T &);

template <class T> struct alignas(2 * sizeof(T)) complex {
  typedef T value_type;
  complex() = default;
  __host__ __device__ complex(const T &real, const T &imaginary = T())
      : __re(real), __im(imaginary) {}
  template <class U>
  __host__ __device__ complex(const complex<U> &other) : __re(other.real()), __im(other.imag()) {}
  __host__ __device__ T real() const { return __re; }
  __host__ __device__ T imag() const { return __im; }
  __host__ __device__ void real(T value) { __re = value; }
  __host__ __device__ void imag(T value) { __im = value; }
#define __GPU_TIDY_COMPLEX_OPERATOR(op)                                                            \
  __host__ __device__ complex &operator op##=(const complex &);                                    \
  friend __host__ __device__ complex operator op(complex a, const complex &b) { return a op##= b; }
  __GPU_TIDY_COMPLEX_OPERATOR(+)
  __GPU_TIDY_COMPLEX_OPERATOR(-)
  __GPU_TIDY_COMPLEX_OPERATOR(*)
  __GPU_TIDY_COMPLEX_OPERATOR(/)
  __host__ __device__ complex operator-() const;
  __host__ __device__ bool operator==(const complex &) const;
  __host__ __device__ bool operator!=(const complex &) const;

  T __re, __im;
};

#define __GPU_TIDY_OF_COMPLEX(Result, name) template <class T> __host__ __device__ Result name(const complex<T> &);
__GPU_TIDY_OF_COMPLEX(T, abs)
__GPU_TIDY_OF_COMPLEX(T, arg)
__GPU_TIDY_OF_COMPLEX(T, norm)
__GPU_TIDY_OF_COMPLEX(complex<T>, conj)
__GPU_TIDY_OF_COMPLEX(complex<T>, exp)
__GPU_TIDY_OF_COMPLEX(complex<T>, log)
__GPU_TIDY_OF_COMPLEX(complex<T>, sqrt)
__GPU_TIDY_OF_COMPLEX(complex<T>, sin)
__GPU_TIDY_OF_COMPLEX(complex<T>, cos)
__GPU_TIDY_OF_COMPLEX(complex<T>, tan)
__GPU_TIDY_OF_COMPLEX(complex<T>, sinh)
__GPU_TIDY_OF_COMPLEX(complex<T>, cosh)
__GPU_TIDY_OF_COMPLEX(complex<T>, tanh)
template <class T, class U> __host__ __device__ complex<T> pow(const complex<T> &, const U &);
template <class T> __host__ __device__ complex<T> polar(const T &, const T & = T());

} // namespace thrust
