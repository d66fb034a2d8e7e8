#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace clang::gputidy {

enum class Severity : std::uint8_t { Remark, Warning };

enum class Category : std::uint8_t {
  /// The kernel wastes work.
  Performance,
  /// It can compute a wrong result, or fail to launch.
  Correctness,
};

inline llvm::StringRef nameOf(Severity severity) {
  return severity == Severity::Warning ? "warning" : "remark";
}

inline llvm::StringRef nameOf(Category category) {
  return category == Category::Correctness ? "correctness" : "performance";
}

} // namespace clang::gputidy
