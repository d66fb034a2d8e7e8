#pragma once

#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// Adds `#pragma unroll`, if the loop would then have no more than about this many instructions.
std::optional<Fix> unrollPragmaFix(const Loop &loop, unsigned largestSize, CheckContext &context);

std::optional<Fix> hintRemovalFix(const LoopHintAttr &hint, const Loop &loop,
                                  CheckContext &context);

/// Lowers a partial unroll to the largest factor that leaves no remainder.
std::optional<Fix> smallerFactorFix(const Loop &loop, CheckContext &context);

/// The edit that takes one hint out of its pragma, and the pragma's line too if nothing is left.
std::optional<Edit> removalOf(const LoopHintAttr &hint, const Loop &loop, const Source &source);

} // namespace clang::gputidy
