// `float4` and its kin: a class template with operators in HIP, plain structs in CUDA.
#pragma once

#define __GPU_TIDY_BOTH __host__ __device__

#ifdef __HIP__
template <class T, unsigned N> struct HIP_vector_base;
template <class T> struct HIP_vector_base<T, 1> {
  T x;
};
template <class T> struct alignas(2 * sizeof(T)) HIP_vector_base<T, 2> {
  T x, y;
};
template <class T> struct HIP_vector_base<T, 3> {
  T x, y, z;
};
template <class T> struct alignas(4 * sizeof(T)) HIP_vector_base<T, 4> {
  T x, y, z, w;
};

#define __GPU_TIDY_OPERATORS(each)                                                                 \
  each(+) each(-) each(*) each(/) each(%) each(&) each(|) each(^) each(<<) each(>>)

template <class T, unsigned N> struct HIP_vector_type : HIP_vector_base<T, N> {
  using value_type = T;
  HIP_vector_type() = default;
  template <class U,
            class = typename std::enable_if<N != 1 && std::is_convertible<U, T>::value>::type,
            class = void>
  __GPU_TIDY_BOTH explicit constexpr HIP_vector_type(U all) : HIP_vector_base<T, N>{T(all)} {}
  template <class... U, class = typename std::enable_if<sizeof...(U) == N>::type>
  __GPU_TIDY_BOTH constexpr HIP_vector_type(U... lanes) : HIP_vector_base<T, N>{T(lanes)...} {}
  template <class U> __GPU_TIDY_BOTH explicit HIP_vector_type(const HIP_vector_type<U, N> &);

#define __GPU_TIDY_COMPOUND(op)                                                                    \
  __GPU_TIDY_BOTH HIP_vector_type &operator op## = (const HIP_vector_type &);                      \
  template <class U, class = typename std::enable_if<std::is_convertible<U, T>::value>::type>      \
  __GPU_TIDY_BOTH HIP_vector_type &operator op## = (U);
  __GPU_TIDY_OPERATORS(__GPU_TIDY_COMPOUND)
  __GPU_TIDY_BOTH HIP_vector_type operator-() const;
  __GPU_TIDY_BOTH HIP_vector_type operator~() const;
  __GPU_TIDY_BOTH HIP_vector_type &operator++();
  __GPU_TIDY_BOTH HIP_vector_type &operator--();
};

#define __GPU_TIDY_BINARY(op)                                                                      \
  template <class T, unsigned N>                                                                   \
  __GPU_TIDY_BOTH HIP_vector_type<T, N> operator op(const HIP_vector_type<T, N> &,                 \
                                                    const HIP_vector_type<T, N> &);                \
  template <class T, unsigned N, class U>                                                          \
  __GPU_TIDY_BOTH HIP_vector_type<T, N> operator op(const HIP_vector_type<T, N> &, U);             \
  template <class T, unsigned N, class U>                                                          \
  __GPU_TIDY_BOTH HIP_vector_type<T, N> operator op(U, const HIP_vector_type<T, N> &);
__GPU_TIDY_OPERATORS(__GPU_TIDY_BINARY)
template <class T, unsigned N>
__GPU_TIDY_BOTH bool operator==(const HIP_vector_type<T, N> &, const HIP_vector_type<T, N> &);
template <class T, unsigned N>
__GPU_TIDY_BOTH bool operator!=(const HIP_vector_type<T, N> &, const HIP_vector_type<T, N> &);

#define __GPU_TIDY_TYPES(name, T)                                                                  \
  using name##1 = HIP_vector_type<T, 1>;                                                           \
  using name##2 = HIP_vector_type<T, 2>;                                                           \
  using name##3 = HIP_vector_type<T, 3>;                                                           \
  using name##4 = HIP_vector_type<T, 4>;
#else
#define __GPU_TIDY_TYPES(name, T)                                                                  \
  struct name##1 { T x; };                                                                         \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                               \
  struct name##3 { T x, y, z; };                                                                   \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };
#endif

#define __GPU_TIDY_VECTORS(name, T)                                                                \
  __GPU_TIDY_TYPES(name, T)                                                                        \
  __GPU_TIDY_BOTH name##1 make_##name##1(T);                                                       \
  __GPU_TIDY_BOTH name##2 make_##name##2(T, T);                                                    \
  __GPU_TIDY_BOTH name##3 make_##name##3(T, T, T);                                                 \
  __GPU_TIDY_BOTH name##4 make_##name##4(T, T, T, T);
#ifdef __HIP__
__GPU_TIDY_VECTORS(char, char)
#else
__GPU_TIDY_VECTORS(char, signed char)
#endif
__GPU_TIDY_VECTORS(uchar, unsigned char)
__GPU_TIDY_VECTORS(short, short)
__GPU_TIDY_VECTORS(ushort, unsigned short)
__GPU_TIDY_VECTORS(int, int)
__GPU_TIDY_VECTORS(uint, unsigned)
__GPU_TIDY_VECTORS(long, long)
__GPU_TIDY_VECTORS(ulong, unsigned long)
__GPU_TIDY_VECTORS(longlong, long long)
__GPU_TIDY_VECTORS(ulonglong, unsigned long long)
__GPU_TIDY_VECTORS(float, float)
__GPU_TIDY_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  __GPU_TIDY_BOTH constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
  __GPU_TIDY_BOTH constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  __GPU_TIDY_BOTH operator uint3() const { return {x, y, z}; }
};
