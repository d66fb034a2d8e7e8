#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

/// When a second access touches what a first one does, counted in iterations of one loop while the
/// loops around it stand still.
struct Dependence {
  enum class Kind : std::uint8_t {
    None,
    /// None, unless two different pointers overlap.
    IfOverlapping,
    Known,
    Unknown,
  };
  Kind kind = Kind::Unknown;
  /// For Known: the second access's iteration minus the first one's. A positive distance runs
  /// forward from the first access, and a negative one back to it.
  Interval distances;
  /// For IfOverlapping: whether the optimizer fears it too.
  Overlap overlap = Overlap::Never;
  /// The answer holds only if a 32-bit index does not wrap.
  bool assumesNoWrap = false;
};

/// Two reads never depend on each other.
Dependence dependenceOf(const Access &first, const Access &second, const Loop &loop,
                        FunctionFacts &facts);

/// Within one iteration, or in code outside loops.
Dependence dependenceOf(const Access &first, const Access &second, FunctionFacts &facts);

} // namespace clang::gputidy
