#pragma once

#include "gpu-tidy/analysis/Inductions.h"

namespace clang::gputidy {

/// How often a loop's body runs each time the loop is reached.
struct TripCount {
  std::optional<Integer> exact;
  /// It runs no more often than this.
  std::optional<Integer> bound;

  /// One test's count: `distance / step`, rounded up and never below 0.
  struct Quotient {
    Polynomial distance;
    Polynomial step;
  };
  /// One for each test. Empty when some test has no such form.
  SmallVector<Quotient, 1> limits;
  /// The count is the least of `limits`. If not, the loop may end earlier, or is a `do`.
  bool isLeastOfLimits = false;

  /// The largest number known to divide the count. 0 when the count is 0.
  Integer divisor = 1;

  /// The figures above hold if unsigned arithmetic in the loop's header does not wrap.
  bool assumesNoWrap = false;
  bool surelyRuns = false;

  const Induction *counter = nullptr;
  /// Set when the counter can never fail the test: why, to follow the counter's name.
  std::string whyEndless;
  /// Why there is no exact count.
  std::string whyNotExact;
};

TripCount countTrips(const Loop &loop, Inductions &inductions, Values &values);

} // namespace clang::gputidy
