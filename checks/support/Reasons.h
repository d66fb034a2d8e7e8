#pragma once

#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/patterns/Distribution.h"
#include "gpu-tidy/patterns/Vectorization.h"

namespace clang::gputidy {

// The analyses' reasons, in words.

/// Follows the counter's name: "moves away from it".
std::string describe(Endless endless);
/// "" for a loop with an exact count.
std::string describeInexact(const Loop &loop, const TripCount &trips);
std::string describe(Distribution::Obstacle obstacle);
/// "" for a loop that can use vectors.
std::string describeObstacle(const Vectorization &plan, const CheckContext &context);

} // namespace clang::gputidy
