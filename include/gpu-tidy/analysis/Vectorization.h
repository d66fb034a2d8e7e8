#pragma once

#include "gpu-tidy/analysis/Invariance.h"

namespace clang::gputidy {

/// Whether several iterations of a loop could load and store together.
struct Vectorization {
  /// "" when they could.
  std::string whyNot;
  /// The accesses that `whyNot` is about. It refers to them as {0} and {1}.
  SmallVector<const Access *, 2> culprits;

  /// The most lanes that the trip count, the dependences and a 16-byte access allow. May be 1.
  unsigned width = 1;
  /// The accesses that step by one element, grouped by address.
  SmallVector<SmallVector<const Access *, 2>> streams;
  SmallVector<Hazard> hazards;
};

Vectorization vectorizationOf(const Loop &loop, FunctionFacts &facts);

} // namespace clang::gputidy
