// PyTorch's own number types, with the operators that decide in which type a kernel computes.
#pragma once

#include <cuda_bf16.h>
#include <cuda_runtime.h>
#include <limits>

#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#define C10_HOST __host__

namespace c10 {

struct alignas(2) Half {
  unsigned short x;
  struct from_bits_t {};
  static constexpr C10_HOST_DEVICE from_bits_t from_bits() { return {}; }
  Half() = default;
  constexpr C10_HOST_DEVICE Half(unsigned short bits, from_bits_t) : x(bits) {}
  C10_HOST_DEVICE Half(float value) : x(__builtin_bit_cast(unsigned short, _Float16(value))) {}
  C10_HOST_DEVICE Half(const __half &value);
  C10_HOST_DEVICE operator float() const { return __builtin_bit_cast(_Float16, x); }
  C10_HOST_DEVICE operator __half() const;
};

struct alignas(2) BFloat16 {
  unsigned short x;
  struct from_bits_t {};
  static constexpr C10_HOST_DEVICE from_bits_t from_bits() { return {}; }
  BFloat16() = default;
  constexpr C10_HOST_DEVICE BFloat16(unsigned short bits, from_bits_t) : x(bits) {}
  C10_HOST_DEVICE BFloat16(float value) : x(__builtin_bit_cast(unsigned short, __bf16(value))) {}
  C10_HOST_DEVICE BFloat16(const __nv_bfloat16 &value);
  C10_HOST_DEVICE operator float() const { return __builtin_bit_cast(float, unsigned(x) << 16); }
  C10_HOST_DEVICE explicit operator __nv_bfloat16() const;
};

#define __GPU_TIDY_FLOAT8(Name)                                                                    \
  struct Name {                                                                                    \
    unsigned char x;                                                                               \
    struct from_bits_t {};                                                                         \
    static constexpr C10_HOST_DEVICE from_bits_t from_bits() { return {}; }                        \
    Name() = default;                                                                              \
    constexpr C10_HOST_DEVICE Name(unsigned char bits, from_bits_t) : x(bits) {}                   \
    C10_HOST_DEVICE Name(float);                                                                   \
    C10_HOST_DEVICE operator float() const;                                                        \
  };
__GPU_TIDY_FLOAT8(Float8_e4m3fn)
__GPU_TIDY_FLOAT8(Float8_e4m3fnuz)
__GPU_TIDY_FLOAT8(Float8_e5m2)
__GPU_TIDY_FLOAT8(Float8_e5m2fnuz)

#define __GPU_TIDY_TORCH_MIXED(T, Other, Result, Step, op)                                         \
  inline C10_HOST_DEVICE Result operator op(T a, Other b) { return Step(float(a)) op Step(b); }    \
  inline C10_HOST_DEVICE Result operator op(Other a, T b) { return Step(a) op Step(float(b)); }
#define __GPU_TIDY_TORCH_OPERATOR(T, op)                                                           \
  inline C10_HOST_DEVICE T operator op(const T &a, const T &b) { return float(a) op float(b); }    \
  inline C10_HOST_DEVICE T &operator op##=(T &a, const T &b) { return a = a op b; }                \
  inline C10_HOST_DEVICE float &operator op##=(float &a, const T &b) { return a op##= float(b); }  \
  __GPU_TIDY_TORCH_MIXED(T, float, float, float, op)                                               \
  __GPU_TIDY_TORCH_MIXED(T, double, double, double, op)                                            \
  __GPU_TIDY_TORCH_MIXED(T, int, T, float, op) __GPU_TIDY_TORCH_MIXED(T, int64_t, T, float, op)
#define __GPU_TIDY_TORCH_ORDER(T, op)                                                              \
  template <class U, typename std::enable_if<std::is_same<U, T>::value, T *>::type = nullptr>     \
  inline C10_HOST_DEVICE bool operator op(const U &a, const U &b) { return float(a) op float(b); }
#define __GPU_TIDY_TORCH_OPERATORS(T)                                                              \
  __GPU_TIDY_TORCH_ORDER(T, <) __GPU_TIDY_TORCH_ORDER(T, <=) __GPU_TIDY_TORCH_ORDER(T, ==)         \
  __GPU_TIDY_TORCH_ORDER(T, >) __GPU_TIDY_TORCH_ORDER(T, >=) __GPU_TIDY_TORCH_ORDER(T, !=)         \
  __GPU_TIDY_TORCH_OPERATOR(T, +) __GPU_TIDY_TORCH_OPERATOR(T, -)                                  \
  __GPU_TIDY_TORCH_OPERATOR(T, *) __GPU_TIDY_TORCH_OPERATOR(T, /)                                  \
  inline C10_HOST_DEVICE T operator-(const T &a) { return -float(a); }
__GPU_TIDY_TORCH_OPERATORS(Half)
__GPU_TIDY_TORCH_OPERATORS(BFloat16)

inline __device__ Half __ldg(const Half *place) { return *place; }
inline __device__ BFloat16 __ldg(const BFloat16 *place) { return *place; }

template <class T> struct alignas(2 * sizeof(T)) complex {
  typedef T value_type;
  T real_ = 0, imag_ = 0;
  complex() = default;
  constexpr C10_HOST_DEVICE complex(const T &real, const T &imaginary = T())
      : real_(real), imag_(imaginary) {}
  constexpr C10_HOST_DEVICE T real() const { return real_; }
  constexpr C10_HOST_DEVICE T imag() const { return imag_; }
#define __GPU_TIDY_TORCH_COMPLEX(op)                                                               \
  C10_HOST_DEVICE complex &operator op##=(const complex &);                                        \
  friend C10_HOST_DEVICE complex operator op(complex a, const complex &b) { return a op##= b; }
  __GPU_TIDY_TORCH_COMPLEX(+)
  __GPU_TIDY_TORCH_COMPLEX(-)
  __GPU_TIDY_TORCH_COMPLEX(*)
  __GPU_TIDY_TORCH_COMPLEX(/)
  C10_HOST_DEVICE complex operator-() const;
};

} // namespace c10

#define __GPU_TIDY_TORCH_LIMITS(T, least, most, step, infinite)                                    \
  template <> struct std::numeric_limits<c10::T> : std::numeric_limits<float> {                    \
    static constexpr c10::T min() { return {least, {}}; }                                          \
    static constexpr c10::T max() { return {most, {}}; }                                           \
    static constexpr c10::T lowest() { return {most | 1 << (8 * sizeof(c10::T) - 1), {}}; }        \
    static constexpr c10::T epsilon() { return {step, {}}; }                                       \
    static constexpr c10::T infinity() { return {infinite, {}}; }                                  \
  };
__GPU_TIDY_TORCH_LIMITS(Half, 0x400, 0x7bff, 0x1400, 0x7c00)
__GPU_TIDY_TORCH_LIMITS(BFloat16, 0x80, 0x7f7f, 0x3c00, 0x7f80)
__GPU_TIDY_TORCH_LIMITS(Float8_e4m3fn, 0x8, 0x7e, 0x20, 0)
__GPU_TIDY_TORCH_LIMITS(Float8_e4m3fnuz, 0x8, 0x7f, 0x28, 0)
