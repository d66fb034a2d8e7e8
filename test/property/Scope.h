#pragma once

#include "Expression.h"

#include <vector>

namespace testing {

/// Holds `n` and `m`, and whatever hides them.
constexpr Range SizeRange{-4, 16};

/// What a random statement may use where it stands.
struct Scope {
  /// In percent, how often a choice falls on an unusual form.
  int oddness = 0;
  /// False in a `__host__ __device__` function.
  bool isDeviceOnly = true;
  /// Whether the type `T` and the constant `N` exist.
  bool isTemplate = false;
  /// False where every thread must go on to a barrier or a shuffle.
  bool mayJump = true;
  std::string returns = "return;";

  /// Besides those that every function has.
  std::vector<Expression> integers;
  std::vector<std::string> reals;
  /// One for each loop around, innermost last.
  std::vector<Expression> counters;
  int depth = 1;

  std::string indent() const { return std::string(2 * static_cast<size_t>(depth), ' '); }
  Scope deeper() const {
    Scope inner = *this;
    ++inner.depth;
    return inner;
  }
};

} // namespace testing
