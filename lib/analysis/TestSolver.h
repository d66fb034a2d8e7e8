#pragma once

#include "gpu-tidy/analysis/TripCount.h"

namespace clang::gputidy {

/// How many times in a row one comparison of a loop's condition holds.
struct Passes {
  std::optional<Integer> exact;
  std::optional<Integer> bound;
  std::optional<TripCount::Quotient> symbolic;
  bool assumesNoWrap = false;
  const Induction *counter = nullptr;
  std::string whyEndless;
  /// Endless only by the direction of the step, as loops that end by `break` often are.
  bool movesAway = false;
};

Passes solveTest(const Comparison &test, const Loop &loop, Inductions &inductions,
                 Symbols &symbols);

} // namespace clang::gputidy
