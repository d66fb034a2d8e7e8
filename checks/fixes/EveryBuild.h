#pragma once

#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

// The analyses compute with the constants that were parsed. These give their answers where they
// also hold for the constants that `#if`, `-D` or the size of a wave would choose in another build.

bool surelyRunsInEveryBuild(const Loop &loop, CheckContext &context);

std::optional<Preconditions> preconditionsInEveryBuild(const Stmt &node, const Loop &outer,
                                                       CheckContext &context);

bool mayFaultInSomeBuild(const Expr &expr, Position position, CheckContext &context);

/// What is known of its index may come from a chosen constant, in it, a branch or the launch
/// bounds.
bool isBoundedByChosen(const Access &access, CheckContext &context);

/// The accesses that have this one's address have it in every build.
bool hasSameFellowsInEveryBuild(const Access &access, CheckContext &context);

/// Which of the region's accesses to its object this one meets is the same in every build.
bool meetsSameInEveryBuild(const Access &access, Region region, CheckContext &context);
bool allMeetSameInEveryBuild(Region region, CheckContext &context);

/// A copy would leave out a conversion that only this build's value does not need.
bool convertsChosenConstant(const Stmt &code, CheckContext &context);

} // namespace clang::gputidy
