#pragma once

#include "clang/AST/Expr.h"

#include <cstdint>
#include <optional>

namespace clang::gputidy {

struct VectorShape {
  enum class Family : std::uint8_t {
    Clang, ///< `ext_vector_type` or `vector_size`.
    Hip,   ///< `float4` with HIP's operators.
    Cuda,  ///< `float4` as a plain struct.
  };
  Family family = Family::Clang;
  QualType element;
  unsigned components = 0;
};

std::optional<VectorShape> vectorShapeOf(QualType type);

/// A vector, half or bfloat16 class, whose operators act like built-in ones.
bool isSdkValueType(QualType type);

/// The SDK's name for a vector of this element, such as "uchar4", or "" when it has none.
std::string sdkVectorName(QualType element, unsigned components);

/// For `v.x`, `v[i]` or `v.s3`, the vector `v` (a pointer to it for `v->x`); otherwise null.
const Expr *vectorOfComponent(const Expr &component);

} // namespace clang::gputidy
