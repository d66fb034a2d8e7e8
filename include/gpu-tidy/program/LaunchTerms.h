#pragma once

#include "gpu-tidy/analysis/values/Operators.h"
#include "gpu-tidy/program/Program.h"

namespace clang::gputidy {

using ExtentTerms = std::array<Polynomial, 3>;

/// A launch in terms of what the host does not know either, so that it shows how its numbers
/// hang together: the grid is `(n + 63) / 64`, and an argument is that `n`. Any may be unknown.
struct LaunchTerms {
  ExtentTerms grid;
  ExtentTerms block;
  Polynomial dynamicSharedBytes;
  /// An integer's value; for a pointer, the bytes from there to the end of its allocation.
  std::vector<Polynomial> arguments;
  std::vector<Comparison> conditions;
};

/// For a launch that parsed. A variable is taken to keep its value from one use to the next.
LaunchTerms termsOf(const Launch &launch, Symbols &symbols, Program &program);

} // namespace clang::gputidy
