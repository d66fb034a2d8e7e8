#pragma once

#include "gpu-tidy/analysis/loops/TripCount.h"

namespace clang::gputidy {

/// How many times in a row one comparison of a loop's condition holds.
struct Passes {
  std::optional<Integer> exact;
  std::optional<Integer> bound;
  std::optional<TripCount::Quotient> symbolic;
  bool assumesNoWrap = false;
  const Induction *counter = nullptr;
  std::optional<Endless> endless;
};

Passes countPasses(const Comparison &test, const Loop &loop, Inductions &inductions,
                   Symbols &symbols);

} // namespace clang::gputidy
