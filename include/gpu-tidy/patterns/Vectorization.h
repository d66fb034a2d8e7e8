#pragma once

#include "gpu-tidy/analysis/loops/Invariance.h"

namespace clang::gputidy {

/// Whether several iterations of a loop could load and store together.
struct Vectorization {
  enum class Obstacle : std::uint8_t {
    InnerLoop,
    Branches,
    Wall,
    NotCounted,
    CarriedValue,
    TooManyAccesses,
    NoStream,
    NoStride,
    NotScalar,
    NotContiguous,
    MayDepend,
    AlwaysWritten,
    Depends
  };
  /// Nothing when they could.
  std::optional<Obstacle> whyNot;
  /// The accesses that it is about.
  SmallVector<const Access *, 2> culprits;

  /// The most components that the trip count, the dependences and a 16-byte access allow. May be 1.
  unsigned width = 1;
  /// The accesses that step by one element, grouped by address.
  SmallVector<SmallVector<const Access *, 2>> streams;
  SmallVector<Hazard> hazards;
  bool assumesNoWrap = false;
};

Vectorization vectorizationOf(const Loop &loop, FunctionFacts &facts);

} // namespace clang::gputidy
