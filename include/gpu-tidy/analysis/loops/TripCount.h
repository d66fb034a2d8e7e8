#pragma once

#include "gpu-tidy/analysis/loops/Inductions.h"

namespace clang::gputidy {

/// Why a counter can never fail its test.
struct Endless {
  enum class Reason : std::uint8_t {
    EveryValuePasses,
    Overflows,
    MovesAway,
    StepsOver,
    StandsStill,
    WrapsAround
  };
  Reason reason;
  /// Where it stands still.
  Integer value = 0;
};

/// Why a loop has no exact count.
enum class Inexact : std::uint8_t {
  None,
  JumpedInto,
  EndsEarly,
  RunTimeBounds,
  IrregularCounter,
  NoCounter
};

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
  std::optional<Endless> endless;
  Inexact whyNotExact = Inexact::None;
};

TripCount countTrips(const Loop &loop, Inductions &inductions, Values &values);

} // namespace clang::gputidy
