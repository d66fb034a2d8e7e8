// The `AT_DISPATCH_*` macros, which instantiate their lambda once for each type.
#pragma once

#include "scalars.h"

namespace c10 {

enum class ScalarType : int8_t {
  Byte,
  Char,
  Short,
  Int,
  Long,
  Half,
  Float,
  Double,
  ComplexFloat,
  ComplexDouble,
  Bool,
  BFloat16,
  Float8_e4m3fn,
  Float8_e4m3fnuz,
  Float8_e5m2,
  Float8_e5m2fnuz,
  UInt16,
  UInt32,
  UInt64,
  Undefined
};

namespace impl {
template <ScalarType> struct ScalarTypeToCPPType;
template <ScalarType Type> using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<Type>::type;
} // namespace impl
template <class T> struct CppTypeToScalarType;

#define __GPU_TIDY_SCALAR(Name, T)                                                                 \
  constexpr ScalarType k##Name = ScalarType::Name;                                                 \
  template <> struct impl::ScalarTypeToCPPType<k##Name> { typedef T type; };                       \
  template <> struct CppTypeToScalarType<T> : std::integral_constant<ScalarType, k##Name> {};
__GPU_TIDY_SCALAR(Byte, uint8_t)
__GPU_TIDY_SCALAR(Char, int8_t)
__GPU_TIDY_SCALAR(Short, int16_t)
__GPU_TIDY_SCALAR(Int, int)
__GPU_TIDY_SCALAR(Long, int64_t)
__GPU_TIDY_SCALAR(Half, Half)
__GPU_TIDY_SCALAR(Float, float)
__GPU_TIDY_SCALAR(Double, double)
__GPU_TIDY_SCALAR(ComplexFloat, complex<float>)
__GPU_TIDY_SCALAR(ComplexDouble, complex<double>)
__GPU_TIDY_SCALAR(Bool, bool)
__GPU_TIDY_SCALAR(BFloat16, BFloat16)
__GPU_TIDY_SCALAR(Float8_e4m3fn, Float8_e4m3fn)
__GPU_TIDY_SCALAR(Float8_e4m3fnuz, Float8_e4m3fnuz)
__GPU_TIDY_SCALAR(Float8_e5m2, Float8_e5m2)
__GPU_TIDY_SCALAR(Float8_e5m2fnuz, Float8_e5m2fnuz)
__GPU_TIDY_SCALAR(UInt16, uint16_t)
__GPU_TIDY_SCALAR(UInt32, uint32_t)
__GPU_TIDY_SCALAR(UInt64, uint64_t)
constexpr ScalarType kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong,
                     kFloat16 = kHalf, kFloat32 = kFloat, kFloat64 = kDouble, kU8 = kByte,
                     kI32 = kInt, kI64 = kLong, kF16 = kHalf, kF32 = kFloat, kF64 = kDouble;

} // namespace c10

#define AT_DISPATCH_SWITCH(type, name, ...)                                                        \
  [&] {                                                                                            \
    switch (::at::ScalarType(type)) {                                                              \
      __VA_ARGS__                                                                                  \
    default:                                                                                       \
      __builtin_trap();                                                                            \
    }                                                                                              \
  }()
#define AT_PRIVATE_CASE_TYPE_USING_HINT(type, alias, ...)                                          \
  case type: {                                                                                     \
    using alias [[maybe_unused]] = ::c10::impl::ScalarTypeToCPPTypeT<type>;                        \
    return __VA_ARGS__();                                                                          \
  }
#define AT_DISPATCH_CASE(type, ...) AT_PRIVATE_CASE_TYPE_USING_HINT(type, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...)                                                   \
  AT_DISPATCH_SWITCH(type, name, AT_PRIVATE_CASE_TYPE_USING_HINT(::at::kInt, index_t, __VA_ARGS__) \
                     AT_PRIVATE_CASE_TYPE_USING_HINT(::at::kLong, index_t, __VA_ARGS__))

#define AT_DISPATCH_CASE_FLOATING_TYPES(...)                                                       \
  AT_DISPATCH_CASE(::at::kDouble, __VA_ARGS__)                                                     \
  AT_DISPATCH_CASE(::at::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                                       \
  AT_DISPATCH_CASE(::at::kByte, __VA_ARGS__)                                                       \
  AT_DISPATCH_CASE(::at::kChar, __VA_ARGS__)                                                       \
  AT_DISPATCH_CASE(::at::kInt, __VA_ARGS__)                                                        \
  AT_DISPATCH_CASE(::at::kLong, __VA_ARGS__)                                                       \
  AT_DISPATCH_CASE(::at::kShort, __VA_ARGS__)
#define AT_DISPATCH_CASE_COMPLEX_TYPES(...)                                                        \
  AT_DISPATCH_CASE(::at::kComplexDouble, __VA_ARGS__)                                              \
  AT_DISPATCH_CASE(::at::kComplexFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...)                                               \
  AT_DISPATCH_CASE(::at::kHalf, __VA_ARGS__)                                                       \
  AT_DISPATCH_CASE(::at::kBFloat16, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...)                                                            \
  AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES(...)                                           \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX(...)                                                \
  AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF(...)                                              \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE(::at::kHalf, __VA_ARGS__)

#define __GPU_TIDY_AND0(family, type, name, ...)                                                   \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__))
#define __GPU_TIDY_AND1(family, a, type, name, ...)                                                \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__)                            \
                     AT_DISPATCH_CASE(a, __VA_ARGS__))
#define __GPU_TIDY_AND2(family, a, b, type, name, ...)                                             \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__)                            \
                     AT_DISPATCH_CASE(a, __VA_ARGS__)                                              \
                     AT_DISPATCH_CASE(b, __VA_ARGS__))
#define __GPU_TIDY_AND3(family, a, b, c, type, name, ...)                                          \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__)                            \
                     AT_DISPATCH_CASE(a, __VA_ARGS__)                                              \
                     AT_DISPATCH_CASE(b, __VA_ARGS__)                                              \
                     AT_DISPATCH_CASE(c, __VA_ARGS__))
#define __GPU_TIDY_AND4(family, a, b, c, d, type, name, ...)                                       \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__)                            \
                     AT_DISPATCH_CASE(a, __VA_ARGS__)                                              \
                     AT_DISPATCH_CASE(b, __VA_ARGS__)                                              \
                     AT_DISPATCH_CASE(c, __VA_ARGS__)                                              \
                     AT_DISPATCH_CASE(d, __VA_ARGS__))

#define AT_DISPATCH_FLOATING_TYPES(...) __GPU_TIDY_AND0(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...) __GPU_TIDY_AND1(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...) __GPU_TIDY_AND2(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...) __GPU_TIDY_AND3(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND4(...) __GPU_TIDY_AND4(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) __GPU_TIDY_AND0(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...) __GPU_TIDY_AND1(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(...) __GPU_TIDY_AND0(COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...)                                                    \
  __GPU_TIDY_AND0(REDUCED_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...) __GPU_TIDY_AND0(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) __GPU_TIDY_AND1(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) __GPU_TIDY_AND2(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...) __GPU_TIDY_AND3(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(...)                                                \
  __GPU_TIDY_AND0(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1(...)                                           \
  __GPU_TIDY_AND1(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(...)                                           \
  __GPU_TIDY_AND2(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND3(...)                                           \
  __GPU_TIDY_AND3(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX(...) __GPU_TIDY_AND0(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(...)                                                 \
  __GPU_TIDY_AND1(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(...)                                                \
  __GPU_TIDY_AND2(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3(...)                                                \
  __GPU_TIDY_AND3(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND4(...)                                                \
  __GPU_TIDY_AND4(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...)                                                   \
  __GPU_TIDY_AND0(FLOATING_TYPES_AND_HALF, __VA_ARGS__)

#define AT_WRAP(...) __VA_ARGS__
#define AT_EXPAND(...) __VA_ARGS__
#define AT_FLOATING_TYPES ::at::kDouble, ::at::kFloat
#define AT_INTEGRAL_TYPES ::at::kByte, ::at::kChar, ::at::kInt, ::at::kLong, ::at::kShort
#define AT_BAREBONES_UNSIGNED_TYPES ::at::kUInt16, ::at::kUInt32, ::at::kUInt64
#define AT_INTEGRAL_TYPES_V2 AT_INTEGRAL_TYPES, AT_BAREBONES_UNSIGNED_TYPES
#define AT_COMPLEX_TYPES ::at::kComplexDouble, ::at::kComplexFloat
#define AT_FLOAT8_TYPES ::at::kFloat8_e5m2, ::at::kFloat8_e5m2fnuz, ::at::kFloat8_e4m3fn, ::at::kFloat8_e4m3fnuz
#define AT_ALL_TYPES AT_INTEGRAL_TYPES, AT_FLOATING_TYPES
#define AT_ALL_TYPES_AND_COMPLEX AT_ALL_TYPES, AT_COMPLEX_TYPES
#if __cplusplus >= 201703L
template <::c10::ScalarType... Types, class Body> auto __gpu_tidy_each_type(Body body) {
  return (body(static_cast<::c10::impl::ScalarTypeToCPPTypeT<Types> *>(nullptr)), ...);
}
#define AT_DISPATCH_V2(type, name, body, ...)                                                      \
  __gpu_tidy_each_type<__VA_ARGS__>([&](auto *__gpu_tidy_element) {                                \
    using scalar_t [[maybe_unused]] = std::remove_pointer_t<decltype(__gpu_tidy_element)>;         \
    return body();                                                                                 \
  })
#endif
